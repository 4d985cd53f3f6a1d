local total = 0

return {
    add = function(points)
        total = total + points
        return total
    end,
}
