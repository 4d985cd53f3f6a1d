/* Diagnostics, as a compiler shows them and as JSON. */
#include "cli.h"

#include "roots/near.h"

#include <stdlib.h>

static void paint(const char *colour)
{
    const char *refused = getenv("NO_COLOR");
    if ((!refused || !*refused) && cli_is_terminal(stderr))
        fprintf(stderr, "\033[%sm", colour);
}

static void show_excerpt(const lade_diagnostic *found)
{
    char line[256];
    snprintf(line, sizeof line, "%s", found->excerpt);
    for (char *tab = line; (tab = strchr(tab, '\t'));)
        *tab = ' '; /* one column, as the caret counts it */
    int margin = fprintf(stderr, " %4" PRIu32 " ", found->line);
    fputs("| ", stderr);
    cli_print_text(stderr, line);
    fprintf(stderr, "\n%*s|%*s", margin, "", (int)found->excerpt_column, "");
    paint("1;32");
    fputc('^', stderr);
    paint("0");
    fputc('\n', stderr);
}

static void show(const cli *app, const lade_diagnostic *found)
{
    paint("1");
    cli_print_text(stderr, *found->file ? lade_short_name(app->twin, found->file) : "lade");
    if (found->line)
        fprintf(stderr, ":%" PRIu32 ":%" PRIu32, found->line, found->column);
    fputs(": ", stderr);
    paint(found->severity == LADE_SEVERITY_ERROR ? "1;31" : "1;33");
    fprintf(stderr, "%s[%s]", lade_severity_name(found->severity), lade_status_name(found->code));
    paint("0");
    fputs(": ", stderr);
    cli_print_text(stderr, found->message);
    fputc('\n', stderr);
    if (*found->excerpt)
        show_excerpt(found);
    if (*found->fix) {
        fputs("  fix: ", stderr);
        cli_print_text(stderr, found->fix);
        fputc('\n', stderr);
    }
}

int cli_show_diagnostics(cli *app, const lade_diagnostics *list)
{
    cli_clear_progress(app);
    fflush(stdout);
    for (size_t i = 0; i < lade_diagnostics_count(list); i++)
        show(app, lade_diagnostics_at(list, i));
    return lade_diagnostics_count_of(list, LADE_SEVERITY_ERROR) ? CLI_FAILED : CLI_DONE;
}

static void write_to(void *stream, const char *bytes, size_t size)
{
    fwrite(bytes, 1, size, stream);
}

lade_json cli_begin_json(void)
{
    lade_json json = {.write = write_to, .user = stdout};
    lade_json_open(&json, NULL, '{');
    return json;
}

void cli_end_json(lade_json *json, const cli *app, const lade_diagnostics *list)
{
    lade_json_diagnostics(json, app->twin, list, false);
    lade_json_close(json, '}');
}

/* It makes no list, since the failure may be a want of memory. */
static void print_json_failure(const cli *app, const lade_diagnostic *failure)
{
    lade_json json = cli_begin_json();
    fputs(app->command->json_on_failure, stdout);
    lade_json_open(&json, "diagnostics", '[');
    lade_json_open(&json, NULL, '{');
    lade_json_diagnostic(&json, app->twin, failure);
    lade_json_close(&json, '}');
    lade_json_close(&json, ']');
    lade_json_close(&json, '}');
}

static int fail_about(cli *app, const char *target, lade_status code, const char *message)
{
    lade_diagnostic failure = {
        .code = code, .file = "", .target = target, .message = message, .fix = "", .excerpt = ""};
    cli_clear_progress(app);
    if (app->json)
        print_json_failure(app, &failure);
    fflush(stdout);
    show(app, &failure);
    return CLI_FAILED;
}

int cli_fail(cli *app, const lade_error *err)
{
    return fail_about(app, "", err->status, err->message);
}

int cli_fail_after_result(cli *app)
{
    app->json = false;
    return fail_about(app, "", LADE_NO_MEMORY, "out of memory");
}

int cli_fail_at(cli *app, const cli_target *target, const lade_error *err)
{
    lade_stack *stack;
    uint64_t size;
    if (err->status != LADE_MISSING ||
        lade_root_stat(&size, target->root, target->path, NULL) != LADE_MISSING ||
        lade_root_snapshot(&stack, target->root, NULL))
        return fail_about(app, target->address, err->status, err->message);
    lade_near finder;
    lade_hint hint = {0};
    lade_buffer message = {.env = app->arena.env};
    lade_near_init(&finder, stack, true);
    lade_near_find(&hint, &finder, target->path);
    lade_buffer_add_format(&message, "%s does not exist", target->address);
    lade_add_hint(&message, &hint);
    fail_about(app, target->address,
               hint.kind == LADE_NEAR_CASE ? LADE_CASE_MISMATCH : LADE_MISSING,
               message.failed || !hint.kind ? err->message : message.data);
    lade_buffer_free(&message);
    lade_near_free(&finder);
    lade_stack_release(stack);
    return CLI_FAILED;
}

const char *cli_tally(char out[64], const lade_diagnostics *list)
{
    size_t errors = lade_diagnostics_count_of(list, LADE_SEVERITY_ERROR);
    size_t warnings = lade_diagnostics_count_of(list, LADE_SEVERITY_WARNING);
    snprintf(out, 64, "%zu error%s, %zu warning%s", errors, cli_plural(errors), warnings,
             cli_plural(warnings));
    return out;
}
