/* The man page and the shells' completions, written at build time from the command table. */
#ifndef LADE_CLI_MANUAL_MANUAL_H
#define LADE_CLI_MANUAL_MANUAL_H

#include "../cli.h"

void manual_write_page(FILE *to);
void manual_write_bash(FILE *to);
void manual_write_zsh(FILE *to);
void manual_write_fish(FILE *to);

#endif
