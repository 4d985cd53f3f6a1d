#include "graph/patterns.h"

#include "address/glob.h"
#include "address/path.h"
#include "base/array.h"

#include <stdlib.h>

lade_pattern lade_pattern_of(const char *text)
{
    size_t start = strcspn(text, "*?[");
    if (text[start] || (start && text[start - 1] == '/'))
        while (start && text[--start] != '/')
            continue;
    return (lade_pattern){text, start};
}

static int compare_starts(lade_pattern a, lade_pattern b)
{
    return a.start != b.start ? (a.start < b.start ? -1 : 1) : memcmp(a.text, b.text, a.start);
}

static int compare(const void *left, const void *right)
{
    const lade_pattern *a = left, *b = right;
    int order = compare_starts(*a, *b);
    return order ? order : strcmp(a->text, b->text);
}

bool lade_patterns_read(lade_patterns *out, lade_arena *arena, const lade_value *list,
                        lade_pattern_form form)
{
    *out = (lade_patterns){0};
    if (!lade_value_first(list))
        return true;
    lade_pattern *items = lade_arena_alloc(arena, list->count, sizeof *items);
    if (!items)
        return false;
    size_t count = 0;
    for (const lade_value *item = list->first; item; item = item->next) {
        const char *text = lade_value_string(item);
        lade_path normal;
        if (!text || !*text)
            continue;
        if (form == LADE_PATTERNS_OF_PATHS) {
            if (lade_path_normalize(&normal, text, LADE_BACKSLASH_SEPARATES, NULL))
                continue;
            text = lade_arena_string(arena, normal.text);
            if (!text)
                return false;
        }
        items[count++] = lade_pattern_of(text);
    }
    lade_sort(items, count, sizeof *items, compare);
    *out = (lade_patterns){items, count};
    return true;
}

bool lade_patterns_have(lade_patterns patterns, const char *text)
{
    if (!patterns.count)
        return false;
    lade_pattern wanted = lade_pattern_of(text);
    return bsearch(&wanted, patterns.items, patterns.count, sizeof wanted, compare);
}

typedef bool test_fn(const char *pattern, const char *path);

/* Tries those whose start is the same as `path`'s. */
static bool any_from(lade_patterns patterns, lade_pattern path, test_fn *test)
{
    size_t low = 0;
    for (size_t high = patterns.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_starts(patterns.items[middle], path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < patterns.count && compare_starts(patterns.items[low], path) == 0; low++)
        if (test(patterns.items[low].text, path.text))
            return true;
    return false;
}

static bool any(lade_patterns patterns, const char *path, test_fn *test)
{
    for (size_t start = 0; patterns.count; start += 1 + strcspn(path + start + 1, "/")) {
        if (any_from(patterns, (lade_pattern){path, start}, test))
            return true;
        if (!path[start])
            break;
    }
    return false;
}

bool lade_patterns_match(lade_patterns patterns, const char *text)
{
    return lade_patterns_have(patterns, text) || any(patterns, text, lade_glob_matches);
}

bool lade_patterns_cover(lade_patterns patterns, const char *path)
{
    return any(patterns, path, lade_glob_covers);
}

bool lade_patterns_may_reach(lade_patterns patterns, const char *folder)
{
    for (size_t i = 0; i < patterns.count; i++)
        if (lade_glob_may_reach(patterns.items[i].text, folder))
            return true;
    return false;
}
