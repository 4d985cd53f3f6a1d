/* Shows diagnostics as the command does. */
#ifndef PROBLEMS_H
#define PROBLEMS_H

#include <lade/diagnostics.h>
#include <stdio.h>

static inline void show_problems(const lade_diagnostics *problems)
{
    char text[4096];
    for (size_t i = 0; i < lade_diagnostics_count(problems); i++) {
        lade_diagnostic_format(text, sizeof text, lade_diagnostics_at(problems, i));
        fputs(text, stderr);
    }
}

#endif
