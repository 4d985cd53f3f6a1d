/* A declaration's `process` step: a host's kind, or the built-in one. */
#ifndef LADE_FETCH_PROCESS_H
#define LADE_FETCH_PROCESS_H

#include "fetch/task.h"

/* Errors: LADE_BAD_ARGUMENT. */
lade_status lade_processors_check(const lade_processor *const *processors, lade_error *err);

bool lade_process_is_known(const lade_task *task);

/* Makes the output's ID.new/files from the installed download. The kind must be known. */
lade_status lade_process(lade_task *task, lade_error *err);

#endif
