- speaker: Walker
  sprite: Assets/Graphics/sprites/player.png
  text: Someone has dropped coins all over the meadow.
