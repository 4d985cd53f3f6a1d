# Run as a script, in the folder of the key files. The secret studio.key stays out of the game.
file(STRINGS game.key universal)
file(STRINGS studio.key.pub public)
file(WRITE game_keys.h "#define GAME_KEY \"${universal}\"\n#define STUDIO_KEY \"${public}\"\n")
