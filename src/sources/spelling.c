#include "sources/spelling.h"

#include "base/text.h"

#include <errno.h>

/* Ends a listing early. No errno value is negative. */
enum { FOUND = -1 };

static int list_folder(const lade_os *os, lade_fd base, const char *path, lade_os_visit_fn *visit,
                       void *user)
{
    lade_fd folder;
    int error = os->calls->open(os, &folder, base, *path ? path : ".", LADE_OPEN_FOLDER);
    if (error)
        return error;
    error = os->calls->list(os, folder, visit, user);
    lade_os_close(os, folder);
    return error;
}

static int take_name_with_letter(void *user, const char *name, lade_node_type type)
{
    (void)type;
    for (const char *c = name; *c; c++)
        if (lade_is_letter(*c) && lade_path_child(user, "", name))
            return FOUND;
    return 0;
}

bool lade_disk_ignores_case(const lade_os *os, lade_fd folder)
{
    if (os->calls->find_exact)
        return true; /* there it can differ from folder to folder, and asking is cheap */
    lade_path name;
    lade_path_cut(&name, 0);
    lade_node_info info;
    if (list_folder(os, folder, "", take_name_with_letter, &name) != FOUND)
        return true; /* nothing to tell by, and the careful way is right on any disk */
    for (char *c = name.text; *c; c++)
        if (lade_is_letter(*c))
            *c ^= 'a' ^ 'A';
    return os->calls->inspect(os, &info, folder, name.text) != ENOENT;
}

typedef struct search {
    const char *wanted;
    size_t length;
    lade_path *path; /* gets the name that is found */
} search;

static int take_same_name(void *user, const char *name, lade_node_type type)
{
    (void)type;
    search *s = user;
    lade_path composed;
    size_t length = strlen(name);
    if (lade_path_compose(&composed, name, length, false, NULL) || composed.length != s->length ||
        memcmp(composed.text, s->wanted, s->length) != 0)
        return 0;
    return lade_path_push(s->path, name, length) ? FOUND : ENAMETOOLONG;
}

int lade_disk_find(const lade_os *os, lade_fd folder, const char *path)
{
    lade_node_info info;
    return os->calls->find_exact ? os->calls->find_exact(os, folder, path)
                                 : os->calls->inspect(os, &info, folder, path);
}

/* Adds `name` to `path` if the disk has it. */
static int try_name(lade_path *path, const lade_os *os, lade_fd folder, const char *name,
                    size_t length)
{
    size_t before = path->length;
    int error =
        lade_path_push(path, name, length) ? lade_disk_find(os, folder, path->text) : ENAMETOOLONG;
    if (error)
        lade_path_cut(path, before);
    return error;
}

static int add_name(lade_path *path, const lade_os *os, lade_fd folder, const char *name,
                    size_t length, bool ignores_case)
{
    size_t before = path->length;
    bool ascii = lade_is_ascii(name, length);
    int error = try_name(path, os, folder, name, length);
    lade_path decomposed;
    if (error == ENOENT && !ascii && !lade_path_decompose(&decomposed, name, length, NULL))
        error = try_name(path, os, folder, decomposed.text, decomposed.length);
    bool settled = error ? error != ENOENT || ascii : lade_disk_finds_exactly(os, ignores_case);
    if (settled)
        return error;

    lade_path_cut(path, before);
    error = list_folder(os, folder, path->text, take_same_name, &(search){name, length, path});
    return error == FOUND ? 0 : error ? error : ENOENT;
}

int lade_disk_spelling(lade_path *out, const lade_os *os, lade_fd folder, const char *path,
                       bool ignores_case)
{
    lade_path_cut(out, 0);
    int error = 0;
    while (*path && !error) {
        size_t length = strcspn(path, "/");
        error = add_name(out, os, folder, path, length, ignores_case);
        path += length + (path[length] == '/');
    }
    return error;
}
