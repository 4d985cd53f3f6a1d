#include "probe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char result[4 << 20];
static size_t result_size;

void probe_add(const void *data, size_t size)
{
    if (size > sizeof result - result_size)
        abort();
    memcpy(result + result_size, data, size);
    result_size += size;
}

void probe_add_line(const char *text)
{
    probe_add(text, strlen(text));
    probe_add("\n", 1);
}

static void answer(const probe_command *command, char **words)
{
    while (command->name && strcmp(command->name, words[0]) != 0)
        command++;
    if (!command->name)
        abort();
    lade_error err = {0};
    result_size = 0;
    lade_status status = command->run(words + 1, &err);
    if (status) {
        result_size = 0;
        probe_add_line(err.message);
    }
    printf("%s %zu\n", status ? lade_status_name(status) : "ok", result_size);
    fwrite(result, 1, result_size, stdout);
    fflush(stdout);
}

int probe_serve(const probe_command *commands)
{
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\n")] = '\0';
        char *words[64] = {line};
        size_t count = 1;
        for (char *tab = line; count + 1 < LADE_COUNT(words) && (tab = strchr(tab, '\t'));) {
            *tab++ = '\0';
            words[count++] = tab;
        }
        answer(commands, words);
    }
    return 0;
}
