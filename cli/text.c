#include "cli.h"

#include "base/display.h"

void cli_write(void *stream, const char *bytes, size_t size)
{
    fwrite(bytes, 1, size, stream);
}

void cli_print_text(FILE *to, const char *text)
{
    lade_display_text(&(lade_display){.write = cli_write, .user = to}, text);
}

void cli_print_line(const char *text)
{
    cli_print_text(stdout, text);
    putchar('\n');
}

void cli_print_field(const char *before, const char *text)
{
    fputs(*text ? before : "", stdout);
    cli_print_text(stdout, text);
}

void cli_note(cli *app, const char *format, ...)
{
    lade_error words;
    va_list arguments;
    va_start(arguments, format);
    lade_error_vset(&words, LADE_OK, format, arguments);
    va_end(arguments);
    cli_clear_progress(app);
    fflush(stdout);
    cli_print_text(stderr, words.message);
    fputc('\n', stderr);
}

const char *cli_size(char out[16], uint64_t bytes)
{
    static const char *const units[] = {"kB", "MB", "GB", "TB", "PB", "EB"};
    double amount = (double)bytes / 1000;
    size_t unit = 0;
    while (amount >= 999.95) {
        amount /= 1000;
        unit++;
    }
    if (bytes < 1000)
        snprintf(out, 16, "%u byte%s", (unsigned)bytes, cli_plural(bytes));
    else
        snprintf(out, 16, "%.1f %s", amount, units[unit]);
    return out;
}
