local score = require "score"

return {
    level = "Assets/Maps/meadow.tmx",
    on_coin = function() return score.add(1) end,
}
