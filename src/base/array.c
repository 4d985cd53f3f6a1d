#include "base/array.h"

#include <stdlib.h>

void *lade_array_grown(const lade_env *env, void *items, size_t *capacity, size_t needed,
                       size_t item_size)
{
    if (needed > SIZE_MAX / 2 / item_size)
        return items;
    size_t larger = *capacity < 8 ? 8 : *capacity + *capacity / 2;
    if (larger < needed)
        larger = needed;
    void *moved = lade_realloc(env, items, larger * item_size);
    if (!moved)
        return items;
    *capacity = larger;
    return moved;
}

void lade_sort(void *items, size_t count, size_t item_size,
               int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, item_size, compare);
}
