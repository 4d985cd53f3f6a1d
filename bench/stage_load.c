/* stage_load FOLDER: times the library's load of FOLDER/scene.usda, and counts its prims. */
#include "measure.h"

int main(int argc, char **argv)
{
    require(argc == 2, "usage: stage_load FOLDER");
    lade_context *context = new_context();
    lade_bytes address;
    lade_stage *stage;
    lade_error err;
    require(!lade_root_address(&address, mounted(context, argv[1], NULL), "scene.usda", &err),
            err.message);

    double wall = seconds(CLOCK_MONOTONIC), cpu = cpu_seconds();
    require(!lade_stage_load(&stage, NULL, context, address.data, NULL, &err), err.message);
    wall = seconds(CLOCK_MONOTONIC) - wall;
    cpu = cpu_seconds() - cpu;

    size_t prims = 0;
    for (const lade_prim *prim = lade_stage_find(stage, "/"); (prim = lade_prim_next(prim));)
        prims++;
    printf("{\"wall\": %f, \"cpu\": %f, \"prims\": %zu}\n", wall, cpu, prims);
    lade_stage_free(stage);
    lade_bytes_free(&address);
    lade_context_destroy(context);
    return 0;
}
