#include "sources/indexed.h"

#include "sources/table.h"
#include "sources/tree.h"

typedef struct indexed_source {
    lade_source source;
    lade_source *live;
    lade_table table;
    bool any_refused;
} indexed_source;

/* The entry for `path`, or for a refused link above it, whose error a read must give. */
static const lade_table_entry *find(const indexed_source *index, lade_key path)
{
    const lade_table_entry *entry = lade_table_find(&index->table, path);
    if (entry || !index->any_refused)
        return entry;
    for (size_t length = 0; !entry && length < path.length; length++)
        if (path.text[length] == '/')
            entry = lade_table_find(&index->table, lade_key_of(path.text, length));
    return entry && entry->type == LADE_ENTRY_REFUSED ? entry : NULL;
}

static lade_status stat_file(uint64_t *size, lade_source *source, lade_key path, lade_error *err)
{
    const indexed_source *index = (indexed_source *)source;
    const lade_table_entry *entry = find(index, path);
    if (!entry)
        return LADE_MISSING;
    if (entry->type == LADE_ENTRY_REFUSED) /* for its reason */
        return index->live->ops->stat(size, index->live, path, err);
    *size = entry->size;
    return LADE_OK;
}

static lade_status open_file(lade_file *out, lade_source *source, lade_key path, lade_error *err)
{
    const indexed_source *index = (indexed_source *)source;
    const lade_table_entry *entry = find(index, path);
    if (!entry)
        return LADE_MISSING;
    lade_status status = index->live->ops->open(out, index->live, path, err);
    if (status == LADE_MISSING && entry->type == LADE_ENTRY_FILE)
        return lade_fail(err, LADE_CHANGED, "%s/%s was removed after its root was mounted",
                         source->name, path.text);
    return status;
}

static lade_status list(lade_source *source, const char *folder, lade_visit_fn *visit, void *user,
                        lade_error *err)
{
    return lade_table_list(&((indexed_source *)source)->table, folder, visit, user, err);
}

static void destroy(lade_source *source)
{
    indexed_source *index = (indexed_source *)source;
    lade_table_free(&index->table);
    lade_source_release(index->live);
}

static const lade_source_ops ops = {
    .stat = stat_file, .open = open_file, .list = list, .destroy = destroy};

static bool enters(void *user, const char *folder)
{
    (void)user;
    return strcmp(folder, ".git") != 0 && strcmp(folder, ".cache") != 0;
}

static lade_status add_entry(void *user, const char *path, lade_entry_type type, lade_error *err)
{
    indexed_source *index = user;
    if (type == LADE_ENTRY_FOLDER || type == LADE_ENTRY_DUPLICATE)
        return LADE_OK;
    uint64_t size = 0;
    lade_status status = index->live->ops->stat(&size, index->live, lade_key_of_string(path), err);
    if (status == LADE_MISSING || status == LADE_NO_MEMORY || status == LADE_IO)
        return status == LADE_MISSING ? LADE_OK : status;
    lade_table_entry *entry = lade_table_add(&index->table, path);
    if (!entry)
        return lade_fail_memory(err);
    entry->type = status ? LADE_ENTRY_REFUSED : LADE_ENTRY_FILE;
    entry->size = size;
    index->any_refused = index->any_refused || status;
    return LADE_OK;
}

lade_status lade_indexed_source_open(lade_source **out, lade_source *live, lade_error *err)
{
    *out = NULL;
    indexed_source *index = lade_source_create(sizeof *index, &ops, live->os, live->name);
    if (!index)
        return lade_fail_memory(err);
    index->live = lade_source_retain(live);
    lade_table_init(&index->table, live->os->env);
    lade_tree_visitor visitor = {
        .enters = enters, .visit = add_entry, .user = index, .passes_denied = true};
    lade_status status = lade_tree_walk(live->os->env, &live, 1, "", &visitor, err);
    if (status)
        lade_source_release(&index->source);
    else
        *out = &index->source;
    return status;
}
