/* What a released game asks of lade as it starts, with a line of text in place of each picture and
 * sound. examples/play draws and plays them, through SDL.
 *
 *     startup RELEASE [MOD...]
 *
 * RELEASE is a folder with the two packs that examples/build_script writes, and perhaps Mods/. */
#include "game_ids.h"
#include "game_keys.h"

#include <inttypes.h>
#include <lade/lade.h>
#include <stdio.h>
#include <string.h>

static lade_status mount_release(lade_root **game, lade_context *assets, const char *folder,
                                 lade_error *err)
{
    uint8_t key[LADE_KEY_SIZE], public_key[LADE_KEY_SIZE];
    if (lade_key_parse(key, LADE_KEY_UNIVERSAL, GAME_KEY, strlen(GAME_KEY), err) ||
        lade_key_parse(public_key, LADE_KEY_PUBLIC, STUDIO_KEY, strlen(STUDIO_KEY), err))
        return err->status;
    lade_mount_options options = LADE_MOUNT_OPTIONS_INIT;
    options.flags = LADE_MOUNT_RELEASE | LADE_MOUNT_UNSIGNED_MODS;
    options.key = options.identity_key = key;
    options.public_key = options.identity_public_key = public_key;
    return lade_mount(game, assets, folder, &options, err);
}

/* A decoder takes a piece at a time, so a file of any length needs little memory. */
static lade_status play_and_close(lade_stream *stream, const char *what, lade_error *err)
{
    char piece[16384];
    size_t done = sizeof piece;
    lade_status status = LADE_OK;
    while (!status && done == sizeof piece)
        status = lade_stream_read(&done, piece, sizeof piece, stream, err);
    if (!status)
        printf("%s: streamed %" PRIu64 " bytes\n", what, lade_stream_position(stream));
    lade_stream_close(stream);
    return status;
}

static lade_status show_studio(lade_root *game, lade_error *err)
{
    lade_bytes logo;
    if (lade_root_read_identity(&logo, game, "Assets/Identity/logo.png", err))
        return err->status;
    printf("logo: %zu bytes\n", logo.size);
    lade_bytes_free(&logo);

    lade_stream *intro;
    if (lade_root_stream_open_identity(&intro, game, "Assets/Identity/intro.webm", err))
        return err->status == LADE_MISSING ? LADE_OK : err->status; /* a studio may have none */
    return play_and_close(intro, "intro", err);
}

static lade_status choose_mods(lade_root *game, const char *const *chosen, lade_error *err)
{
    lade_mods *mods;
    if (lade_root_set_mods(game, chosen, err) || lade_root_mods(&mods, game, err))
        return err->status;
    for (size_t i = 0; i < lade_mods_count(mods); i++) {
        const lade_mod *mod = lade_mods_at(mods, i);
        printf("mod %s: %s\n", mod->id, mod->status ? mod->problem : mod->position ? "on" : "off");
    }
    lade_mods_free(mods);
    return LADE_OK;
}

static lade_status load_tileset(lade_root *game, lade_error *err)
{
    lade_ids *ids;
    lade_bytes png = {0};
    bool failed = lade_ids_load(&ids, NULL, game, err) ||
                  lade_ids_read(&png, ids, LADE_ID_SPRITES_TILESET, err);
    if (!failed)
        printf("tileset: %zu bytes\n", png.size);
    lade_bytes_free(&png);
    lade_ids_free(ids);
    return failed ? err->status : LADE_OK;
}

static lade_status load_sprites(lade_root *game, lade_error *err)
{
    lade_sheets *sheets;
    if (lade_sheets_load(&sheets, NULL, game, "Assets/Metadata/player.toml", err))
        return err->status;
    const lade_sprite *stand = lade_sheet_sprite(lade_sheets_at(sheets, 0), "stand");
    const lade_animation *walk = lade_sheet_animation(lade_sheets_at(sheets, 0), "walk");
    if (stand && walk)
        printf("player: %" PRId32 " pixels tall, walks in %zu frames\n", stand->rect.h,
               walk->frame_count);
    lade_sheets_free(sheets);
    return LADE_OK;
}

static lade_status load_map(lade_root *game, const char *path, lade_error *err)
{
    lade_pending *pending;
    if (lade_root_read_start(&pending, game, path, err))
        return err->status;
    uint64_t done, total;
    while (!lade_pending_poll(pending, &done, &total))
        continue; /* a game draws a frame of its loading screen here */
    lade_bytes map;
    if (lade_pending_finish(&map, pending, err))
        return err->status;
    printf("map %s: %zu bytes\n", path, map.size);
    lade_bytes_free(&map);
    return LADE_OK;
}

/* The list has the maps that mods add too. */
static lade_status load_maps(lade_root *game, lade_error *err)
{
    lade_names *maps;
    lade_status status = lade_root_glob(&maps, game, "Assets/Maps/*.tmx", err);
    for (size_t i = 0; !status && i < lade_names_count(maps); i++)
        status = load_map(game, lade_names_at(maps, i), err);
    lade_names_free(maps);
    return status;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: startup RELEASE [MOD...]\n", stderr);
        return 2;
    }
    lade_context *assets = NULL;
    lade_root *game = NULL;
    lade_stream *music;
    lade_error err;

    bool failed =
        lade_context_create(&assets, NULL, &err) || mount_release(&game, assets, argv[1], &err) ||
        choose_mods(game, (const char *const *)argv + 2, &err) || show_studio(game, &err) ||
        load_tileset(game, &err) || load_sprites(game, &err) || load_maps(game, &err) ||
        lade_root_stream_open(&music, game, "Assets/Audio/theme.wav", &err) ||
        play_and_close(music, "music", &err);
    if (failed)
        fprintf(stderr, "%s\n", err.message);
    lade_context_destroy(assets);
    return failed;
}
