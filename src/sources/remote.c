#include "sources/remote.h"

#include "formats/pak/layout.h"
#include "sources/remote_file.h"

enum {
    OPEN_BYTES = 1 << 20, /* most files come whole with the request that opens them */
    STAT_BYTES = 256      /* enough to tell an HTML page */
};

typedef struct remote {
    lade_source base;
    lade_transport transport;
    char *target, *query;
} remote;

/* `path` is empty for the URL itself. */
static lade_status open_at(lade_file *out, lade_source *source, const char *path,
                           lade_remote_opening opening, lade_error *err)
{
    const remote *server = (remote *)source;
    const lade_env *env = source->os->env;
    lade_buffer url = {.env = env};
    lade_buffer_add_string(&url, server->target);
    lade_url_add_encoded(&url, path);
    lade_buffer_add_string(&url, server->query);
    char *name = lade_format(env, "%s%s%s", source->name, *path ? "/" : "", path);
    lade_remote_target target = {source->os, server->transport, url.data, name};
    lade_remote_file *file = NULL;
    lade_status status = name && !url.failed ? lade_remote_file_open(&file, &target, opening, err)
                                             : lade_fail_memory(err);
    lade_free(env, name);
    lade_buffer_free(&url);
    *out = file ? (lade_file){source, lade_remote_file_size(file), LADE_NO_FD, NULL, file}
                : (lade_file){0};
    return status;
}

static lade_status open_loose(lade_file *out, lade_source *source, lade_key path, size_t head_size,
                              lade_error *err)
{
    lade_error cause;
    lade_status status =
        path.length
            ? open_at(out, source, path.text, (lade_remote_opening){.head_size = head_size}, &cause)
            : LADE_MISSING;
    if (status && status != LADE_MISSING)
        lade_fail_with(err, &cause);
    return status;
}

static lade_status open_file(lade_file *out, lade_source *source, lade_key path, lade_error *err)
{
    return open_loose(out, source, path, OPEN_BYTES, err);
}

static lade_status stat_file(uint64_t *size, lade_source *source, lade_key path, lade_error *err)
{
    lade_file file = {0};
    lade_status status = open_loose(&file, source, path, STAT_BYTES, err);
    *size = file.size;
    lade_file_close(&file);
    return status;
}

static lade_status read_at(void *out, lade_file *file, uint64_t offset, size_t size,
                           lade_error *err)
{
    return lade_remote_file_read(out, file->state, offset, size, err);
}

static void close_file(lade_file *file)
{
    lade_remote_file_close(file->state);
}

static void close_pack(lade_file *file)
{
    close_file(file);
    lade_source_release(file->source);
}

static lade_status list(lade_source *source, const char *folder, lade_visit_fn *visit, void *user,
                        lade_error *err)
{
    (void)folder, (void)visit, (void)user;
    return lade_fail(err, LADE_UNSUPPORTED,
                     "%s/ is loose files on a server, which cannot be listed; serve a pack instead",
                     source->name);
}

static void destroy(lade_source *source)
{
    lade_free(source->os->env, ((remote *)source)->target);
    lade_free(source->os->env, ((remote *)source)->query);
}

static const lade_source_ops folder_ops = {.stat = stat_file,
                                           .open = open_file,
                                           .read_at = read_at,
                                           .close = close_file,
                                           .list = list,
                                           .destroy = destroy,
                                           .shares_files = true};

static const lade_source_ops pack_ops = {
    .read_at = read_at, .close = close_pack, .destroy = destroy, .shares_files = true};

static lade_status create(lade_source **out, const lade_source_ops *ops, const lade_os *os,
                          const lade_transport *given, const lade_url *url, lade_error *err)
{
    *out = NULL;
    lade_transport transport;
    lade_status status = lade_options_copy(&transport, sizeof transport, given, err);
    if (status)
        return status;
    if (!transport.get)
        return lade_fail(err, LADE_UNSUPPORTED,
                         "cannot mount %s: a URL needs a transport in the mount options, such as "
                         "lade_fetch_transport gives",
                         url->shown.data);
    remote *server = lade_source_create(sizeof *server, ops, os, url->shown.data);
    if (!server)
        return lade_fail_memory(err);
    server->transport = transport;
    server->target = lade_copy_text(os->env, url->target.data, url->target.size);
    server->query = lade_copy_text(os->env, lade_buffer_text(&url->query), url->query.size);
    if (!server->target || !server->query) {
        lade_source_release(&server->base);
        return lade_fail_memory(err);
    }
    *out = &server->base;
    return LADE_OK;
}

lade_status lade_remote_folder_open(lade_source **out, const lade_os *os,
                                    const lade_transport *transport, const lade_url *url,
                                    lade_error *err)
{
    return create(out, &folder_ops, os, transport, url, err);
}

lade_status lade_remote_pack_open(lade_file *out, const lade_os *os,
                                  const lade_transport *transport, const char *url, lade_error *err)
{
    *out = (lade_file){0};
    lade_source *source = NULL;
    lade_url parsed;
    lade_status status = lade_url_parse(&parsed, os->env, url, err);
    if (!status && parsed.is_folder)
        status = lade_fail(err, LADE_UNSUPPORTED,
                           "%s/ is loose files on a server, which cannot be listed; name a pack",
                           parsed.shown.data);
    if (!status)
        status = create(&source, &pack_ops, os, transport, &parsed, err);
    lade_url_free(&parsed);
    if (!status)
        status = open_at(out, source, "", (lade_remote_opening){LADE_PAK_HEADER_SIZE, true}, err);
    if (status)
        lade_source_release(source);
    return status;
}

bool lade_source_is_remote_folder(const lade_source *source)
{
    return source && source->ops == &folder_ops;
}
