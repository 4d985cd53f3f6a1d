/* A studio's release step, for a game with a format that lade does not know: in a `.level` file,
 * each line is `use NAME`. It checks the game, writes its two packs, encrypted and signed, and
 * lists what shipped.
 *
 *     build_script GAME RELEASE KEY_FILE SIGNING_KEY_FILE */
#include "../problems.h"

#include <lade/tools.h>
#include <string.h>

static lade_status scan_level(void *user, lade_scan *scan, const void *data, size_t size)
{
    (void)user;
    const char *text = data;
    lade_status status = LADE_OK;
    for (size_t at = 0; at < size && !status; at += strcspn(text + at, "\n") + 1) {
        char name[256];
        if (sscanf(text + at, "use %255[^\r\n]", name) != 1)
            return lade_scan_report(scan, LADE_SEVERITY_ERROR, LADE_MALFORMED, at,
                                    "expected `use NAME`", NULL);
        lade_reference reference = LADE_REFERENCE_INIT;
        reference.path = name;
        reference.kind = "use";
        reference.offset = at + strlen("use ");
        reference.length = strlen(name);
        status = lade_scan_add(scan, &reference);
    }
    return status;
}

static lade_status open_game(lade_root **game, lade_context *context, const char *folder,
                             lade_error *err)
{
    lade_scanner scanner = LADE_SCANNER_INIT;
    scanner.kind = "level";
    scanner.extensions = "level";
    scanner.scan = scan_level;
    lade_mount_options options = LADE_MOUNT_OPTIONS_INIT;
    options.flags = LADE_MOUNT_AUTHORING;
    lade_status status = lade_scanner_register(context, &scanner, err);
    return status ? status : lade_mount(game, context, folder, &options, err);
}

/* One check covers both packs, so that neither is written if the other would be refused. */
static lade_status check(lade_root *game, lade_error *err)
{
    lade_diagnostics *problems;
    lade_status status = lade_check(&problems, game, NULL, NULL, err);
    show_problems(problems);
    lade_diagnostics_free(problems);
    return status;
}

static bool show_progress(void *user, lade_pack_stage stage, uint64_t done, uint64_t total)
{
    lade_pack_stage *shown = user;
    if (stage != *shown && done == total) {
        *shown = stage;
        fputs(stage == LADE_PACK_STAGE_WRITING ? "written\n" : "", stderr);
        fputs(stage == LADE_PACK_STAGE_VERIFYING ? "verified\n" : "", stderr);
    }
    return true;
}

static lade_status pack(lade_root *game, lade_pack_options options, const char *release,
                        bool identity, lade_error *err)
{
    const char *name = identity ? "identity.pak" : "data.pak";
    char out[4096];
    snprintf(out, sizeof out, "%s/%s", release, name);
    lade_pack_stage shown = LADE_PACK_STAGE_SCANNING;
    options.out = out;
    options.flags = LADE_PACK_VERIFY | (identity ? LADE_PACK_IDENTITY : 0);
    options.progress = show_progress;
    options.progress_user = &shown;

    lade_names *shipped;
    lade_status status = lade_pack(&shipped, NULL, game, &options, err);
    for (size_t i = 0; i < lade_names_count(shipped); i++)
        printf("%s: %s\n", name, lade_names_at(shipped, i));
    lade_names_free(shipped);
    return status;
}

int main(int argc, char **argv)
{
    if (argc != 5) {
        fputs("usage: build_script GAME RELEASE KEY_FILE SIGNING_KEY_FILE\n", stderr);
        return 2;
    }
    uint8_t key[LADE_KEY_SIZE], signing_key[LADE_KEY_SIZE];
    lade_pack_options options = LADE_PACK_OPTIONS_INIT;
    options.key = key;
    options.signing_key = signing_key;
    lade_context *context = NULL;
    lade_root *game = NULL;
    lade_error err;

    bool failed = lade_context_create(&context, NULL, &err) ||
                  lade_key_load(key, context, LADE_KEY_UNIVERSAL, argv[3], &err) ||
                  lade_key_load(signing_key, context, LADE_KEY_SIGNING, argv[4], &err) ||
                  open_game(&game, context, argv[1], &err) || check(game, &err) ||
                  pack(game, options, argv[2], false, &err) ||
                  pack(game, options, argv[2], true, &err);
    if (failed)
        fprintf(stderr, "no release: %s\n", err.message);
    lade_context_destroy(context);
    return failed;
}
