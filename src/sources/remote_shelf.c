#include "sources/remote_shelf.h"

/* Each file counts as at least this large, which keeps the list short enough to search. */
enum { LEAST_COST = 8 << 10 };

void lade_shelf_init(lade_shelf *shelf, const lade_env *env, size_t capacity)
{
    *shelf = (lade_shelf){.env = env, .capacity = capacity};
    lade_mutex_init(&shelf->mutex);
}

static uint64_t cost_of(const lade_remote_file *file)
{
    uint64_t size = lade_remote_file_size(file);
    return size < LEAST_COST ? LEAST_COST : size;
}

static lade_shelved take_out(lade_shelf *shelf, size_t index)
{
    lade_shelved *at = &shelf->entries.items[index], taken = *at;
    memmove(at, at + 1, (--shelf->entries.count - index) * sizeof *at);
    return taken;
}

static void drop(lade_shelf *shelf, size_t index)
{
    lade_shelved entry = take_out(shelf, index);
    shelf->used -= (size_t)cost_of(entry.file);
    lade_free(shelf->env, (void *)entry.path.text);
    lade_remote_file_release(entry.file);
}

void lade_shelf_free(lade_shelf *shelf)
{
    while (shelf->entries.count)
        drop(shelf, shelf->entries.count - 1);
    lade_array_free(shelf->env, &shelf->entries);
    lade_mutex_destroy(&shelf->mutex);
}

/* The count of entries if it is not there. */
static size_t index_of(const lade_shelf *shelf, lade_key path)
{
    const lade_shelved *entries = shelf->entries.items;
    size_t i = 0;
    while (i < shelf->entries.count &&
           (entries[i].path.hash != path.hash || strcmp(entries[i].path.text, path.text) != 0))
        i++;
    return i;
}

lade_remote_file *lade_shelf_find(lade_shelf *shelf, lade_key path)
{
    lade_remote_file *found = NULL;
    lade_mutex_lock(&shelf->mutex);
    size_t index = index_of(shelf, path);
    if (index < shelf->entries.count) {
        lade_shelved entry = take_out(shelf, index);
        shelf->entries.items[shelf->entries.count++] = entry;
        found = lade_remote_file_retain(entry.file);
    }
    lade_mutex_unlock(&shelf->mutex);
    return found;
}

void lade_shelf_add(lade_shelf *shelf, lade_key path, lade_remote_file *file)
{
    if (cost_of(file) > shelf->capacity)
        return;
    char *copy = lade_copy_text(shelf->env, path.text, path.length);
    lade_shelved entry = {{copy, path.length, path.hash}, file};
    lade_mutex_lock(&shelf->mutex);
    bool added = copy && index_of(shelf, path) == shelf->entries.count &&
                 lade_array_push(shelf->env, &shelf->entries, entry);
    if (added) {
        while (cost_of(file) > shelf->capacity - shelf->used)
            drop(shelf, 0);
        shelf->used += (size_t)cost_of(lade_remote_file_retain(file));
    }
    lade_mutex_unlock(&shelf->mutex);
    if (!added)
        lade_free(shelf->env, copy);
}

void lade_shelf_remove(lade_shelf *shelf, const lade_remote_file *file)
{
    lade_mutex_lock(&shelf->mutex);
    for (size_t i = shelf->entries.count; i--;)
        if (shelf->entries.items[i].file == file)
            drop(shelf, i);
    lade_mutex_unlock(&shelf->mutex);
}
