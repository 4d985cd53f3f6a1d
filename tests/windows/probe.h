/* A Windows program that the tests drive, so that Wine starts once for many of them.
 *
 * Each line of input is a command and its arguments, between tabs. Each answer is a line with a
 * status's name and a size, and then that many bytes: the result, or the error's message. */
#ifndef LADE_TESTS_WINDOWS_PROBE_H
#define LADE_TESTS_WINDOWS_PROBE_H

#include "base/status.h"

typedef struct probe_command {
    const char *name;
    lade_status (*run)(char **args, lade_error *err); /* `args` ends with NULL */
} probe_command;

/* Add to the result. */
void probe_add(const void *data, size_t size);
void probe_add_line(const char *text);

/* `commands` ends with a zeroed one. Standard output must be binary. */
int probe_serve(const probe_command *commands);

#endif
