/* sdl_loader ROOT image|music|font|tail ADDRESS: loads an asset through SDL, and describes it. */
#include <SDL.h>
#include <SDL_image.h>
#include <SDL_mixer.h>
#include <SDL_ttf.h>
#include <lade/sdl.h>
#include <stdio.h>

static bool describe_image(SDL_Surface *image)
{
    if (!image)
        return false;
    printf("%dx%d\n", image->w, image->h);
    SDL_FreeSurface(image);
    return true;
}

static bool describe_music(SDL_RWops *file)
{
    Mix_Music *music =
        Mix_OpenAudio(22050, AUDIO_S16SYS, 2, 1024) ? NULL : Mix_LoadMUS_RW(file, SDL_TRUE);
    if (!music)
        return false;
    printf("%.1f s\n", Mix_MusicDuration(music));
    Mix_FreeMusic(music);
    return true;
}

static bool describe_font(SDL_RWops *file)
{
    TTF_Font *font = TTF_Init() ? NULL : TTF_OpenFontRW(file, SDL_TRUE, 16);
    if (!font)
        return false;
    printf("%s ", TTF_FontFaceFamilyName(font));
    bool drawn = describe_image(TTF_RenderUTF8_Solid(font, "lade", (SDL_Color){0, 0, 0, 255}));
    TTF_CloseFont(font);
    return drawn;
}

static bool describe_tail(SDL_RWops *file)
{
    char tail[8] = "";
    long before_start = (long)SDL_RWseek(file, -1, RW_SEEK_SET);
    long written = (long)SDL_RWwrite(file, "x", 1, 1);
    long place = (long)SDL_RWseek(file, -4, RW_SEEK_END);
    long pairs = (long)SDL_RWread(file, tail, 2, 3);
    printf("%ld %ld %ld %ld %s\n", before_start, written, place, pairs, tail);
    return SDL_RWclose(file) == 0 && pairs;
}

int main(int argc, char **argv)
{
    lade_context *context;
    lade_root *root;
    if (argc != 4 || lade_context_create(&context, NULL, NULL) ||
        lade_mount(&root, context, argv[1], NULL, NULL))
        return 2;
    SDL_RWops *file = lade_sdl_open(context, argv[3]);
    lade_root_close(root);
    char kind = argv[2][0];
    bool fine = file && (kind == 'i'   ? describe_image(IMG_Load_RW(file, SDL_TRUE))
                         : kind == 'm' ? describe_music(file)
                         : kind == 'f' ? describe_font(file)
                                       : describe_tail(file));
    if (!fine)
        fprintf(stderr, "%s\n", SDL_GetError());
    lade_context_destroy(context);
    return !fine;
}
