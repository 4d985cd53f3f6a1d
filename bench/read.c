/* read PATHS TREE ZIP PACK ENCRYPTED KEY SIGNED
 *
 * Reads whole files into fresh memory from a folder, a zip and three packs of the same files. The
 * readers take turns, and each one's best time is printed in seconds. */
#include "measure.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ROUNDS = 9, SMALL_FILE = 16 * 1024, FILES_A_TURN = 32 };

/* With `owner` NULL, `data` is malloc's. */
typedef lade_bytes read_fn(void *from, const char *path);

typedef struct reader {
    const char *name;
    read_fn *read;
    void *from;
    double all, small;
} reader;

static lade_bytes read_loose(void *folder, const char *path)
{
    struct stat info;
    int fd = openat(*(int *)folder, path, O_RDONLY);
    require(fd >= 0 && fstat(fd, &info) == 0, path);
    lade_bytes bytes = {malloc((size_t)info.st_size + 1), (size_t)info.st_size, NULL};
    require(bytes.data && read(fd, bytes.data, bytes.size) == info.st_size, path);
    close(fd);
    return bytes;
}

static lade_bytes read_physfs(void *unused, const char *path)
{
    (void)unused;
    PHYSFS_File *file = PHYSFS_openRead(path);
    require(file, path);
    PHYSFS_sint64 size = PHYSFS_fileLength(file);
    lade_bytes bytes = {malloc((size_t)size + 1), (size_t)size, NULL};
    require(bytes.data && PHYSFS_readBytes(file, bytes.data, bytes.size) == size, path);
    PHYSFS_close(file);
    return bytes;
}

static lade_bytes read_lade(void *root, const char *path)
{
    lade_bytes bytes;
    lade_error err;
    require(!lade_root_read(&bytes, root, path, &err), err.message);
    return bytes;
}

static void release(lade_bytes bytes)
{
    if (bytes.owner)
        lade_bytes_free(&bytes);
    else
        free(bytes.data);
}

/* Compares every reader's bytes with the first one's, and returns the small files. */
static path_list compare_all(const reader *readers, size_t count, path_list all)
{
    path_list small = {calloc(all.count, sizeof *small.paths), 0};
    require(small.paths, "memory");
    for (size_t i = 0; i < all.count; i++) {
        lade_bytes truth = readers[0].read(readers[0].from, all.paths[i]);
        for (const reader *r = readers + 1; r < readers + count; r++) {
            lade_bytes got = r->read(r->from, all.paths[i]);
            require(got.size == truth.size && memcmp(got.data, truth.data, got.size) == 0,
                    all.paths[i]);
            release(got);
        }
        if (truth.size < SMALL_FILE)
            small.paths[small.count++] = all.paths[i];
        release(truth);
    }
    return small;
}

static double time_reads(const reader *r, path_list list)
{
    double start = cpu_seconds();
    for (size_t i = 0; i < list.count; i++)
        release(r->read(r->from, list.paths[i]));
    return cpu_seconds() - start;
}

typedef struct shared_reads {
    lade_root *root;
    path_list list;
    atomic_size_t next;
} shared_reads;

static void *read_share(void *user)
{
    shared_reads *shared = user;
    for (size_t first;
         (first = atomic_fetch_add(&shared->next, FILES_A_TURN)) < shared->list.count;)
        for (size_t i = first; i < first + FILES_A_TURN && i < shared->list.count; i++)
            release(read_lade(shared->root, shared->list.paths[i]));
    return NULL;
}

static double time_threads(lade_root *root, path_list list, bool two)
{
    shared_reads shared = {root, list, 0};
    pthread_t other;
    double start = seconds(CLOCK_MONOTONIC);
    require(!two || pthread_create(&other, NULL, read_share, &shared) == 0, "a thread");
    read_share(&shared);
    if (two)
        pthread_join(other, NULL);
    return seconds(CLOCK_MONOTONIC) - start;
}

int main(int argc, char **argv)
{
    require(argc == 8, "usage: read PATHS TREE ZIP PACK ENCRYPTED KEY SIGNED");
    path_list all = load_paths(argv[1]);
    int folder = open(argv[2], O_RDONLY | O_DIRECTORY), here = AT_FDCWD;
    start_physfs(argv[0], argv[3]);
    lade_context *context = new_context();
    lade_root *plain = mounted(context, argv[4], NULL);
    lade_bytes key = read_loose(&here, argv[6]);
    lade_mount_options keyed = LADE_MOUNT_OPTIONS_INIT;
    keyed.key = key.data;
    reader readers[] = {
        {"loose", read_loose, &folder, 0, 0},
        {"physfs", read_physfs, NULL, 0, 0},
        {"encrypted", read_lade, mounted(context, argv[5], &keyed), 0, 0},
        {"signed", read_lade, mounted(context, argv[7], NULL), 0, 0},
        {"lade", read_lade, plain, 0, 0},
    };
    const size_t count = sizeof readers / sizeof *readers;
    path_list small = compare_all(readers, count, all);

    double one_thread = 0, two_threads = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (reader *r = readers; r < readers + count; r++) {
            keep_best(&r->all, time_reads(r, all));
            keep_best(&r->small, time_reads(r, small) / (double)small.count);
        }
        keep_best(&one_thread, time_threads(plain, all, false));
        keep_best(&two_threads, time_threads(plain, all, true));
    }
    printf("{\"one_thread\": %g, \"two_threads\": %g", one_thread, two_threads);
    for (const reader *r = readers; r < readers + count; r++)
        printf(", \"%s_all\": %g, \"%s_small\": %g", r->name, r->all, r->name, r->small);
    puts("}");
    free(small.paths);
    release(key);
    lade_context_destroy(context);
    return EXIT_SUCCESS;
}
