/* What the programs that measure reading share. Any failure ends the program. */
#ifndef LADE_BENCH_MEASURE_H
#define LADE_BENCH_MEASURE_H

#include <lade/lade.h>

#include <physfs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct path_list {
    char **paths;
    size_t count;
} path_list;

static inline void require(bool condition, const char *what)
{
    if (condition)
        return;
    fprintf(stderr, "failed: %s\n", what);
    exit(EXIT_FAILURE);
}

static inline double seconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static inline double cpu_seconds(void)
{
    return seconds(CLOCK_PROCESS_CPUTIME_ID);
}

/* `*best` starts at 0. */
static inline void keep_best(double *best, double time)
{
    if (*best == 0 || time < *best)
        *best = time;
}

/* One path a line. */
static inline path_list load_paths(const char *name)
{
    FILE *file = fopen(name, "r");
    require(file, name);
    path_list list = {0};
    for (char line[4096]; fgets(line, sizeof line, file); list.count++) {
        list.paths = realloc(list.paths, (list.count + 1) * sizeof *list.paths);
        require(list.paths, "memory");
        list.paths[list.count] = strndup(line, strcspn(line, "\n"));
    }
    fclose(file);
    require(list.count, name);
    return list;
}

static inline lade_context *new_context(void)
{
    lade_context *context;
    lade_error err;
    require(!lade_context_create(&context, NULL, &err), err.message);
    return context;
}

static inline lade_root *mounted(lade_context *context, const char *location,
                                 const lade_mount_options *options)
{
    lade_root *root;
    lade_error err;
    require(!lade_mount(&root, context, location, options, &err), err.message);
    return root;
}

/* With links permitted, which is PhysicsFS at its fastest. */
static inline void start_physfs(const char *program, const char *zip)
{
    require(PHYSFS_init(program) && PHYSFS_mount(zip, NULL, 1), zip);
    PHYSFS_permitSymbolicLinks(1);
}

#endif
