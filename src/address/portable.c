#include "address/portable.h"

#include "base/text.h"

static const char *name_fault(const char *name, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)name[i] < ' ' || strchr("<>:\"\\|?*", name[i]))
            return "has a character that Windows forbids in names";
    if (length && (name[length - 1] == '.' || name[length - 1] == ' '))
        return "has a name that ends in a dot or a space, which Windows drops";
    size_t stem = strcspn(name, "./");
    while (stem && name[stem - 1] == ' ')
        stem--;
    bool numbered = stem == 4 && lade_word_in(name, 3, "com lpt") && lade_is_digit(name[3]);
    if ((numbered && name[3] != '0') || lade_word_in(name, stem, "con prn aux nul"))
        return "has a name that Windows keeps for a device";
    return NULL;
}

const char *lade_path_portability_fault(const char *path)
{
    for (;;) {
        size_t length = strcspn(path, "/");
        const char *fault = name_fault(path, length);
        if (fault || !path[length])
            return fault;
        path += length + 1;
    }
}
