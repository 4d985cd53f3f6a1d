#include "support/support.h"

#include <ftw.h>
#include <unistd.h>

void *test_allocate(void *user, void *block, size_t size)
{
    test_heap *heap = user;
    if (!size) {
        heap->live -= block != NULL;
        free(block);
        return NULL;
    }
    long call = ++heap->calls;
    if (heap->fail_at && (call == heap->fail_at || (heap->keep_failing && call > heap->fail_at)))
        return NULL;
    heap->live += block == NULL;
    return realloc(block, size);
}

int fixture_set_up(void **state)
{
    fixture *f = calloc(1, sizeof *f);
    assert_non_null(f);
    *state = f;
    lade_env_init(&f->env, test_allocate, &f->heap, NULL);
    const char *temporary = getenv("TMPDIR");
    snprintf(f->folder, sizeof f->folder, "%s/lade-XXXXXX", temporary ? temporary : "/tmp");
    return !mkdtemp(f->folder) || lade_os_init(&f->os, &f->env, 0, NULL);
}

static int remove_one(const char *path, const struct stat *info, int type, struct FTW *place)
{
    (void)info, (void)type, (void)place;
    return remove(path);
}

int fixture_tear_down(void **state)
{
    fixture *f = *state;
    lade_os_destroy(&f->os);
    nftw(f->folder, remove_one, 16, FTW_DEPTH | FTW_PHYS);
    long live = f->heap.live;
    free(f);
    if (live)
        print_error("%ld blocks leaked\n", live);
    return live != 0;
}

static const char *joined(fixture *f, const char *folder, const char *relative)
{
    char *path = f->paths[f->next_path++ % LADE_COUNT(f->paths)];
    char text[sizeof f->paths[0]];
    snprintf(text, sizeof text, "%s%s%s", folder, *relative ? "/" : "", relative);
    return memcpy(path, text, sizeof text);
}

const char *fixture_path(fixture *f, const char *relative)
{
    return joined(f, f->folder, relative);
}

void fixture_write(fixture *f, const char *relative, const void *data, size_t size)
{
    char path[sizeof f->paths[0]];
    snprintf(path, sizeof path, "%s/%s", f->folder, relative);
    char *slash = strrchr(path, '/');
    *slash = '\0';
    assert_int_equal(lade_os_make_folders(&f->os, path), 0);
    *slash = '/';
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void fixture_write_text(fixture *f, const char *relative, const char *text)
{
    fixture_write(f, relative, text, strlen(text));
}

/* Returns whether the failure was reached. */
static bool run_starved(fixture *f, lade_status (*scenario)(fixture *f), long call, bool keep)
{
    long before = f->heap.live;
    f->heap.calls = 0;
    f->heap.fail_at = call;
    f->heap.keep_failing = keep;
    lade_status status = scenario(f);
    f->heap.fail_at = 0;
    bool reached = f->heap.calls >= call;
    if (status && (status != LADE_NO_MEMORY || !reached))
        fail_msg("failing allocation %ld gave %s", call, lade_status_name(status));
    if (f->heap.live != before)
        fail_msg("failing allocation %ld leaked %ld blocks", call, f->heap.live - before);
    return reached;
}

void sweep_allocations(fixture *f, lade_status (*scenario)(fixture *f))
{
    for (int keep = 0; keep < 2; keep++) {
        long call = 1;
        while (run_starved(f, scenario, call, keep))
            call++;
        assert_true(call > 1);
    }
}

uint64_t test_random(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    uint64_t mixed = (*seed ^ *seed >> 32) * 0xD6E8FEB86659FD93U;
    return mixed ^ mixed >> 32;
}

const char *corpus_path(fixture *f, const char *relative)
{
    const char *corpus = getenv("LADE_CORPUS");
    if (!corpus)
        corpus = LADE_SOURCE_DIR "/../shared/corpus";
    if (access(corpus, R_OK) != 0) {
        print_message("skipped: no corpus at %s; set LADE_CORPUS\n", corpus);
        skip();
    }
    return joined(f, corpus, relative);
}
