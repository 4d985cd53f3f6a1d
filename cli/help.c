#include "cli.h"

static void print_row(FILE *to, const char *name, const char *rest, const char *help)
{
    int width = fprintf(to, "  %s%s%s", name, rest && *rest ? " " : "", rest ? rest : "");
    fprintf(to, "%*s%s\n", width < 28 ? 30 - width : 2, "", help);
}

static void print_options(FILE *to, const char *title, const cli_option *option)
{
    if (option)
        fprintf(to, "\n%s\n", title);
    for (; option && option->name; option++)
        print_row(to, option->name, option->value, option->help);
}

void cli_print_help(FILE *to, const cli_command *command)
{
    if (command) {
        fprintf(to, "usage: lade %s [OPTION...]%s%s\n\n%s.\n", command->name,
                *command->usage ? " " : "", command->usage, command->summary);
        if (command->details)
            fprintf(to, "\n%s\n", command->details);
        print_options(to, "Options:", command->options);
    } else {
        fputs("usage: lade [-C DIR] COMMAND [OPTION...]\n\n"
              "Finds what a game ships, refuses what is broken, and packs it.\n"
              "A TARGET is an address (twin://NAME/PATH, lunco://PATH) or a path.\n\nCommands:\n",
              to);
        for (const cli_command *const *each = cli_commands; *each; each++)
            print_row(to, (*each)->name, (*each)->usage, (*each)->summary);
    }
    print_options(to, "Options of every command:", cli_shared_options);
    fputs("\nExit status: 0 done, warnings allowed; 1 errors; 2 misuse.\n", to);
}
