#include "support/spy.h"

#include <errno.h>
#include <unistd.h>

static const lade_file_calls *const native = &lade_native_file_calls;

static int fault(const lade_os *os)
{
    spy *s = os->user;
    if (++s->calls != s->fail_at)
        return 0;
    if (s->crashes)
        _exit(1);
    return s->error;
}

static void note(const lade_os *os, char change)
{
    spy *s = os->user;
    size_t length = strlen(s->changes);
    if (length + 1 < sizeof s->changes && (!length || s->changes[length - 1] != change))
        s->changes[length] = change;
}

static int transfer_fault(const lade_os *os, size_t *size)
{
    const spy *s = os->user;
    int error = fault(os);
    if (!s->stutters || error)
        return error;
    *size -= *size / 2;
    return s->calls % 3 ? 0 : EINTR;
}

static int open_file(const lade_os *os, lade_fd *out, lade_fd base, const char *path, int mode)
{
    spy *s = os->user;
    *out = LADE_NO_FD;
    int error = fault(os);
    if (!error)
        error = native->open(os, out, base, path, mode);
    long open_files = error ? 0 : ++s->open_files;
    if (open_files > s->most_open_files)
        s->most_open_files = open_files;
    return error;
}

static int close_file(const lade_os *os, lade_fd fd)
{
    ((spy *)os->user)->open_files--;
    int error = native->close(os, fd);
    return error ? error : fault(os);
}

static int read_at(const lade_os *os, size_t *done, void *out, lade_fd fd, uint64_t offset,
                   size_t size)
{
    spy *s = os->user;
    int error = transfer_fault(os, &size);
    s->reads++;
    s->bytes_read += (long)size;
    return error ? error : native->read_at(os, done, out, fd, offset, size);
}

static int write_at(const lade_os *os, size_t *done, lade_fd fd, uint64_t offset, const void *data,
                    size_t size)
{
    int error = transfer_fault(os, &size);
    note(os, 'W');
    return error ? error : native->write_at(os, done, fd, offset, data, size);
}

static int describe(const lade_os *os, lade_node_info *out, lade_fd fd)
{
    int error = fault(os);
    return error ? error : native->describe(os, out, fd);
}

static int inspect(const lade_os *os, lade_node_info *out, lade_fd base, const char *path)
{
    int error = fault(os);
    return error ? error : native->inspect(os, out, base, path);
}

static int make_folder(const lade_os *os, lade_fd base, const char *path)
{
    int error = fault(os);
    return error ? error : native->make_folder(os, base, path);
}

static int rename_node(const lade_os *os, lade_fd base, const char *from, const char *to)
{
    int error = fault(os);
    note(os, 'R');
    return error ? error : native->rename(os, base, from, to);
}

static int resize(const lade_os *os, lade_fd fd, uint64_t size)
{
    int error = fault(os);
    return error ? error : native->resize(os, fd, size);
}

/* Only noted, since no test outlives a power cut and a real sync is slow. */
static int sync_file(const lade_os *os, lade_fd fd)
{
    lade_node_info info = {0};
    native->describe(os, &info, fd);
    note(os, info.type == LADE_NODE_FOLDER ? 'F' : 'S');
    return fault(os);
}

static int lock(const lade_os *os, lade_fd fd, bool wait)
{
    int error = fault(os);
    return error ? error : native->lock(os, fd, wait);
}

void spy_on(fixture *f, spy *s)
{
    static lade_file_calls calls;
    calls = *native;
    calls.open = open_file;
    calls.close = close_file;
    calls.read_at = read_at;
    calls.write_at = write_at;
    calls.describe = describe;
    calls.inspect = inspect;
    calls.make_folder = make_folder;
    calls.rename = rename_node;
    calls.resize = resize;
    calls.sync = sync_file;
    calls.lock = lock;
    f->os.calls = s ? &calls : native;
    f->os.user = s;
}

void sweep_file_calls(fixture *f, int error, lade_status (*scenario)(fixture *f),
                      void (*check)(fixture *f, lade_status outcome))
{
    for (long call = 1;; call++) {
        spy s = {.fail_at = call, .error = error};
        spy_on(f, &s);
        lade_status status = scenario(f);
        spy_on(f, NULL);
        bool reached = s.calls >= call;
        if (status == LADE_MISSING || (status && !reached) || s.open_files)
            fail_msg("failing call %ld gave %s, with %ld files left open", call,
                     lade_status_name(status), (long)s.open_files);
        check(f, status);
        if (!reached)
            return;
    }
}
