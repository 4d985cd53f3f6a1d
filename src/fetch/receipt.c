#include "fetch/receipt.h"

#include "datasets/install.h"
#include "fetch/disk.h"

#include <errno.h>
#include <stdio.h>

typedef struct sealer {
    lade_task *task;
    lade_store_name files;
    const lade_sha256 *known;
    lade_buffer records;
    uint64_t count;
    lade_tally tally;
    lade_error failure;
} sealer;

static int add_size(void *user, const char *path, const lade_node_info *info)
{
    (void)path;
    ((lade_tally *)user)->total += info->type == LADE_NODE_FILE ? info->size : 0;
    return 0;
}

static lade_status record_file(sealer *s, lade_fd fd, const char *path, uint64_t size)
{
    const char *name = lade_path_below(path, s->files.text);
    if (!name || lade_utf8_valid_prefix(name, strlen(name)) != strlen(name))
        return lade_fail(&s->failure, LADE_MALFORMED, "the step made a name that is not UTF-8");
    lade_sha256 hash;
    lade_status status =
        s->known ? LADE_OK : lade_hash_file(&hash, s->task, fd, path, &s->tally, &s->failure);
    if (status)
        return status;
    lade_buffer_add_format(&s->records, "%s %" PRIu64 " %s", s->known ? s->known->hex : hash.hex,
                           size, name);
    lade_buffer_add_byte(&s->records, 0);
    s->count++;
    return LADE_OK;
}

static int record_node(void *user, const char *path, const lade_node_info *info)
{
    sealer *s = user;
    const lade_os *os = s->task->os;
    if (info->type == LADE_NODE_FOLDER)
        return 0;
    if (info->type != LADE_NODE_FILE) {
        lade_error_set(&s->failure, LADE_UNSUPPORTED, "the step made %s, which is no regular file",
                       lade_path_name(path));
        return ECANCELED;
    }
    lade_fd fd;
    int error = os->calls->open(os, &fd, s->task->folder, path, LADE_OPEN_READ);
    if (!error && record_file(s, fd, path, info->size))
        error = ECANCELED;
    lade_os_close(os, fd);
    return error;
}

static int write_receipt(sealer *s, const char *id, const lade_sha256 *source)
{
    lade_buffer receipt = {.env = s->records.env};
    lade_buffer_add_format(&receipt, LADE_RECEIPT_MARK "%s %" PRIu64, source->hex, s->count);
    lade_buffer_add_byte(&receipt, 0);
    lade_buffer_add(&receipt, lade_buffer_text(&s->records), s->records.size);
    int error = receipt.failed || s->records.failed
                    ? ENOMEM
                    : lade_disk_write(s->task->os, s->task->folder,
                                      lade_store_name_of(id, ".new/receipt").text, receipt.data,
                                      receipt.size);
    lade_buffer_free(&receipt);
    return error;
}

lade_status lade_receipt_seal(lade_task *task, const lade_placement *placement,
                              const lade_sha256 *source, bool is_source, lade_error *err)
{
    const lade_os *os = task->os;
    lade_store_name staged = lade_store_name_of(placement->id, ".new");
    sealer s = {.task = task,
                .files = lade_store_name_of(placement->id, ".new/files"),
                .known = is_source ? source : NULL,
                .records = {.env = os->env}};
    int error = lade_disk_walk(os, task->folder, s.files.text, add_size, &s.tally);
    if (!error)
        error = lade_disk_walk(os, task->folder, s.files.text, record_node, &s);
    if (!error)
        error = write_receipt(&s, placement->id, source);
    if (!error)
        error = lade_disk_sync(os, task->folder, staged.text);
    if (!error)
        error = os->calls->rename(os, task->folder, staged.text, placement->id);
    if (!error)
        error = os->calls->sync(os, task->folder);
    lade_buffer_free(&s.records);
    if (s.failure.status)
        return lade_fail_with(err, &s.failure);
    return error ? lade_task_fail(task, err, error, "install", staged.text) : LADE_OK;
}

typedef struct checker {
    lade_task *task;
    const lade_install *install;
    int64_t trusted_until; /* a file that was last written by then is not hashed */
    lade_tally tally;
} checker;

static lade_status check_file(checker *c, const lade_table_entry *entry, lade_error *err)
{
    lade_fd fd;
    lade_node_info info;
    lade_status status = lade_install_open_file(&fd, &info, c->task->os, c->install, entry, err);
    if (!status && info.modified > c->trusted_until) {
        lade_sha256 hash;
        status = lade_hash_file(&hash, c->task, fd, entry->path, &c->tally, err);
        if (!status && strcmp(hash.hex, ((const lade_installed_file *)entry->data)->sha256) != 0)
            status = lade_fail(err, LADE_CORRUPT, "%s has changed in the cache", entry->path);
    }
    lade_os_close(c->task->os, fd);
    return status;
}

static lade_status check_files(checker *c, lade_error *err)
{
    const lade_map *files = &c->install->files.files;
    for (size_t i = 0; i < files->capacity; i++)
        if (files->slots[i].text)
            c->tally.total += ((const lade_table_entry *)files->slots[i].value)->size;
    lade_status status = LADE_OK;
    for (size_t i = 0; i < files->capacity && !status; i++)
        if (files->slots[i].text)
            status = check_file(c, files->slots[i].value, err);
    return status;
}

lade_status lade_receipt_check(lade_sha256 *source, lade_task *task,
                               const lade_placement *placement, bool thorough, lade_error *err)
{
    lade_install *install;
    lade_status status = lade_install_open(&install, task->os, task->store, placement, err);
    if (status)
        return status;
    snprintf(source->hex, sizeof source->hex, "%s", install->sha256);
    checker c = {.task = task, .install = install, .trusted_until = INT64_MIN};
    lade_node_info receipt;
    if (!thorough && !lade_store_inspect(&receipt, task->os, task->store,
                                         lade_store_name_of(placement->id, "/receipt").text))
        c.trusted_until = receipt.modified;
    status = check_files(&c, err);
    lade_install_close(install);
    return status;
}
