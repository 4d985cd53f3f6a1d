#include "cli.h"

#include <lade/sprites.h>

/* Prints the entries of one list, as lines of text or as the members of a JSON object. */
typedef struct printer {
    bool json;
    size_t count;
    lade_buffer name;
} printer;

static void print_name(printer *p, const char *kind, const lade_sheet *sheet, const char *name)
{
    lade_buffer_cut(&p->name, 0);
    lade_buffer_add_format(&p->name, "%s%s%s", sheet->id, *sheet->id ? "/" : "", name);
    if (p->json) {
        fputs(p->count++ ? ",\n  " : "\n  ", stdout);
        cli_print_json_string(lade_buffer_text(&p->name));
        fputs(": ", stdout);
    } else {
        printf("%-10s", kind);
        cli_print_text(stdout, lade_buffer_text(&p->name));
        fputs("  ", stdout);
    }
}

static void print_rect(const printer *p, lade_rect r)
{
    printf(p->json ? "[%ld, %ld, %ld, %ld]" : "%ld %ld %ld %ld", (long)r.x, (long)r.y, (long)r.w,
           (long)r.h);
}

static void print_sprites(printer *p, const lade_sheet *sheet)
{
    for (size_t i = 0; i < sheet->sprite_count; i++) {
        print_name(p, "sprite", sheet, sheet->sprites[i]->name);
        print_rect(p, sheet->sprites[i]->rect);
        fputs(p->json ? "" : "\n", stdout);
    }
}

static void print_animations(printer *p, const lade_sheet *sheet)
{
    for (size_t i = 0; i < sheet->animation_count; i++) {
        const lade_animation *animation = sheet->animations[i];
        print_name(p, "animation", sheet, animation->name);
        for (size_t frame = 0; frame < animation->frame_count; frame++) {
            fputs(frame ? ", " : p->json ? "[" : "", stdout);
            print_rect(p, animation->frames[frame]);
        }
        putchar(p->json ? ']' : '\n');
    }
}

static void print_json(printer *p, const lade_sheets *sheets)
{
    const lade_sheet *sheet;
    fputs("{\"sprites\": {", stdout);
    for (size_t i = 0; (sheet = lade_sheets_at(sheets, i)); i++)
        print_sprites(p, sheet);
    fputs("},\n\"animations\": {", stdout);
    p->count = 0;
    for (size_t i = 0; (sheet = lade_sheets_at(sheets, i)); i++)
        print_animations(p, sheet);
    fputs("},\n", stdout);
}

static void print_lines(printer *p, const cli *app, const lade_sheets *sheets)
{
    const lade_sheet *sheet;
    for (size_t i = 0; (sheet = lade_sheets_at(sheets, i)); i++) {
        printf("%-10s", sheet->is_tileset ? "tileset" : "sheet");
        cli_print_text(stdout, sheet->id);
        fputs(*sheet->id ? "  " : "", stdout);
        cli_print_text(stdout, cli_short_name(app, sheet->image));
        if (sheet->columns)
            printf("  %ld by %ld cells of %ld by %ld", (long)sheet->columns, (long)sheet->rows,
                   (long)sheet->tile_width, (long)sheet->tile_height);
        putchar('\n');
        print_sprites(p, sheet);
        print_animations(p, sheet);
    }
}

static int show(cli *app, const lade_sheets *sheets, const lade_diagnostics *found)
{
    printer p = {.json = app->json, .name = {.env = app->arena.env}};
    if (app->json) {
        print_json(&p, sheets);
        cli_print_json_diagnostics(app, found);
        puts("}");
    } else {
        print_lines(&p, app, sheets);
    }
    bool failed = p.name.failed;
    lade_buffer_free(&p.name);
    if (failed)
        cli_note(app, "out of memory");
    return failed ? CLI_FAILED : cli_show_diagnostics(app, found);
}

static int run(cli *app, char **args)
{
    cli_target target;
    lade_sheets *sheets;
    lade_diagnostics *found;
    lade_error err;
    if (cli_find_target(&target, app, args[0], &err))
        return cli_fail(app, &err);
    bool unread = lade_sheets_load(&sheets, &found, target.root, target.path, &err) &&
                  !lade_diagnostics_count_of(found, LADE_SEVERITY_ERROR);
    int result = unread ? cli_fail_at(app, &target, &err) : show(app, sheets, found);
    lade_diagnostics_free(found);
    lade_sheets_free(sheets);
    return result;
}

const cli_command cli_sprites = {
    .name = "sprites",
    .usage = "FILE",
    .summary = "Print the rectangles of a sprite descriptor or of spritesheets.toml",
    .details = "A rectangle is x, y, width and height, in pixels from the top left.",
    .min_args = 1,
    .max_args = 1,
    .json_on_failure = "\"sprites\": {}, \"animations\": {}, ",
    .run = run,
};
