#include "base/names.h"

#include <string.h>

lade_names *lade_names_create(const lade_env *env)
{
    lade_names *names = lade_alloc(env, sizeof *names);
    if (names)
        *names = (lade_names){.env = *env, .text = {.env = &names->env}};
    return names;
}

bool lade_names_add(lade_names *names, const char *name, size_t length)
{
    const char *copy = lade_arena_text(&names->text, name, length);
    return copy && lade_array_push(&names->env, &names->list, copy);
}

int lade_compare_strings(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void lade_names_sort(lade_names *names)
{
    lade_array_sort(&names->list, lade_compare_strings);
    const char **items = names->list.items;
    size_t kept = 0;
    for (size_t i = 0; i < names->list.count; i++)
        if (!kept || strcmp(items[kept - 1], items[i]) != 0)
            items[kept++] = items[i];
    names->list.count = kept;
}

size_t lade_names_count(const lade_names *names)
{
    return names ? names->list.count : 0;
}

const char *lade_names_at(const lade_names *names, size_t index)
{
    return index < lade_names_count(names) ? names->list.items[index] : NULL;
}

void lade_names_free(lade_names *names)
{
    if (!names)
        return;
    lade_env env = names->env;
    lade_arena_free(&names->text);
    lade_array_free(&env, &names->list);
    lade_free(&env, names);
}
