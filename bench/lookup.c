/* lookup PATHS ZIP GAME [MOD...]
 *
 * Asks for the size of each path in a zip and in GAME/data.pak, alone and then behind the mods
 * GAME/Mods/MOD.zip. Prints the best time for one lookup, in seconds. */
#include "measure.h"

enum { ROUNDS = 9, PASSES = 3 };

static uint64_t size_in_physfs(const char *path)
{
    PHYSFS_Stat info;
    require(PHYSFS_stat(path, &info), path);
    return (uint64_t)info.filesize;
}

static uint64_t size_in_lade(lade_root *root, const char *path)
{
    uint64_t size;
    lade_error err;
    require(!lade_root_stat(&size, root, path, &err), err.message);
    return size;
}

/* PhysicsFS if `root` is NULL. */
static void time_lookups(double *best, lade_root *root, path_list list)
{
    for (int pass = 0; pass < PASSES; pass++) {
        double start = cpu_seconds();
        for (size_t i = 0; i < list.count; i++)
            (void)(root ? size_in_lade(root, list.paths[i]) : size_in_physfs(list.paths[i]));
        keep_best(best, (cpu_seconds() - start) / (double)list.count);
    }
}

static void compare_sizes(lade_root *root, path_list list)
{
    for (size_t i = 0; i < list.count; i++)
        require(size_in_lade(root, list.paths[i]) == size_in_physfs(list.paths[i]), list.paths[i]);
}

static void set_physfs_mods(const char *game, char **mods, bool active)
{
    for (; *mods; mods++) {
        char zip[4096];
        snprintf(zip, sizeof zip, "%s/Mods/%s.zip", game, *mods);
        require(active ? PHYSFS_mount(zip, NULL, 0) : PHYSFS_unmount(zip), zip);
    }
}

int main(int argc, char **argv)
{
    require(argc >= 4, "usage: lookup PATHS ZIP GAME [MOD...]");
    path_list list = load_paths(argv[1]);
    start_physfs(argv[0], argv[2]);
    lade_context *context = new_context();
    lade_mount_options options = LADE_MOUNT_OPTIONS_INIT;
    options.flags = LADE_MOUNT_RELEASE;
    lade_root *alone = mounted(context, argv[3], &options);
    options.mods = (const char *const *)argv + 4;
    lade_root *modded = mounted(context, argv[3], &options);

    double lade = 0, physfs = 0, modded_lade = 0, modded_physfs = 0;
    for (int round = 0; round < ROUNDS; round++) {
        compare_sizes(alone, list);
        time_lookups(&physfs, NULL, list);
        time_lookups(&lade, alone, list);
        time_lookups(&modded_lade, modded, list);
        if (round % PASSES) /* the rest is slow */
            continue;
        set_physfs_mods(argv[3], argv + 4, true);
        compare_sizes(modded, list);
        time_lookups(&modded_physfs, NULL, list);
        set_physfs_mods(argv[3], argv + 4, false);
    }
    printf("{\"lade\": %g, \"physfs\": %g, \"lade_mods\": %g, \"physfs_mods\": %g}\n", lade, physfs,
           modded_lade, modded_physfs);
    lade_context_destroy(context);
    return EXIT_SUCCESS;
}
