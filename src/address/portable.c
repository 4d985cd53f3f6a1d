#include "address/portable.h"

#include "base/text.h"

const char *lade_name_portability_fault(const char *name, size_t length)
{
    static const char reserved[] =
        "con prn aux nul conin$ conout$ com1 com2 com3 com4 com5 com6 com7 "
        "com8 com9 lpt1 lpt2 lpt3 lpt4 lpt5 lpt6 lpt7 lpt8 lpt9";
    for (size_t i = 0; i < length; i++) {
        char c = name[i];
        if ((uint8_t)c < ' ')
            return "has a control character, which Windows refuses";
        if (c == '<' || c == '>' || c == ':' || c == '"' || c == '\\' || c == '|' || c == '?' ||
            c == '*')
            return "has one of < > : \" \\ | ? *, which Windows refuses";
    }
    if (name[length - 1] == '.' || name[length - 1] == ' ')
        return "ends in a dot or a space, which Windows drops";
    size_t stem = strcspn(name, "./");
    while (stem && name[stem - 1] == ' ')
        stem--;
    bool device = stem >= 3 && stem <= 7 && lade_word_in(name, stem, reserved);
    return device ? "is a device's name on Windows" : NULL;
}

const char *lade_path_portability_fault(const char *path)
{
    for (;;) {
        size_t length = strcspn(path, "/");
        const char *fault = length ? lade_name_portability_fault(path, length) : NULL;
        if (fault || !path[length])
            return fault;
        path += length + 1;
    }
}
