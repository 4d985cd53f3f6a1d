#include "sources/backing.h"

static lade_status read_shared(void *user, void *out, uint64_t offset, size_t size, lade_error *err)
{
    lade_backing *backing = user;
    return lade_file_read_at(out, &backing->file, offset, size, err);
}

static lade_status read_in_turn(void *user, void *out, uint64_t offset, size_t size,
                                lade_error *err)
{
    lade_backing *backing = user;
    lade_mutex_lock(&backing->mutex);
    lade_status status = read_shared(user, out, offset, size, err);
    lade_mutex_unlock(&backing->mutex);
    return status;
}

void lade_backing_start(lade_backing *backing, lade_file *file)
{
    backing->file = *file;
    backing->reader = (lade_reader){file->source->ops->shares_files ? read_shared : read_in_turn,
                                    backing, file->size};
    lade_mutex_init(&backing->mutex);
    lade_source_retain(file->source);
    *file = (lade_file){0};
}

void lade_backing_end(lade_backing *backing)
{
    lade_source *source = backing->file.source;
    if (!source)
        return;
    lade_file_close(&backing->file);
    lade_source_release(source);
    lade_mutex_destroy(&backing->mutex);
}
