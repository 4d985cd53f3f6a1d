/* Any asset as a seekable SDL_RWops, for SDL_image, SDL_mixer, SDL_ttf and SDL itself. */
#ifndef LADE_SDL_H
#define LADE_SDL_H

#include <SDL_rwops.h>
#include <lade/lade.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NULL on failure, with lade's message in SDL_GetError. It reads in pieces, and stays valid when its
 * root closes or the mods change. Close it with SDL_RWclose, or have its loader do that, before the
 * context is destroyed. */
LADE_API SDL_RWops *lade_sdl_open(lade_context *context, const char *address);
LADE_API SDL_RWops *lade_sdl_root_open(lade_root *root, const char *path);
LADE_API SDL_RWops *lade_sdl_root_open_identity(lade_root *root, const char *path);

#ifdef __cplusplus
}
#endif
#endif
