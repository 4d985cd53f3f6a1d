/* The `texture` step: a PNG, JPEG or TIFF, resized and written as a PNG. */
#ifndef LADE_FETCH_TEXTURE_TEXTURE_H
#define LADE_FETCH_TEXTURE_TEXTURE_H

#include "fetch/task.h"

/* Both paths are on disk. Errors: LADE_MALFORMED, LADE_UNSUPPORTED, LADE_LIMIT, LADE_CANCELLED. */
lade_status lade_texture_process(lade_task *task, const char *input, const char *output,
                                 lade_error *err);

#endif
