/* How a container format reaches its bytes without doing I/O itself. */
#ifndef LADE_FORMATS_READER_H
#define LADE_FORMATS_READER_H

#include "base/status.h"

typedef struct lade_reader {
    /* Fills all `size` bytes or fails. Safe from any thread. The range is within `size` below. */
    lade_status (*read_at)(void *user, void *out, uint64_t offset, size_t size, lade_error *err);
    void *user;
    uint64_t size;
} lade_reader;

#endif
