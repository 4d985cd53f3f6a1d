#include "cli.h"

/* Controls, and the marks that reverse the direction of what follows. */
static bool acts_on_terminal(const uint8_t *at)
{
    return at[0] < ' ' || at[0] == 0x7F || (at[0] == 0xC2 && at[1] < 0xA0) ||
           (at[0] == 0xE2 && at[1] == 0x80 && at[2] >= 0xAA && at[2] <= 0xAE) ||
           (at[0] == 0xE2 && at[1] == 0x81 && at[2] >= 0xA6 && at[2] <= 0xA9);
}

void cli_print_text(FILE *to, const char *text)
{
    while (*text) {
        const char *end = text;
        for (size_t length;
             (length = lade_utf8_character_length(end)) && !acts_on_terminal((const uint8_t *)end);)
            end += length;
        fwrite(text, 1, (size_t)(end - text), to);
        if (*end)
            fprintf(to, "\\x%02X", (uint8_t)*end++);
        text = end;
    }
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
