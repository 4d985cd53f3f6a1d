#include "base/text.h"
#include "formats/json/json.h"

#include <stdio.h>

static const char *end_of_plain(const char *at)
{
    for (size_t length; (uint8_t)*at >= ' ' && *at != '"' && *at != '\\' && *at != 0x7F &&
                        (length = lade_utf8_character_length(at));)
        at += length;
    return at;
}

void lade_json_quote(const char *text, lade_json_sink *write, void *user)
{
    write(user, "\"", 1);
    for (;;) {
        const char *end = end_of_plain(text);
        write(user, text, (size_t)(end - text));
        if (!*end)
            break;
        char escape[8];
        if (*end == '"' || *end == '\\')
            snprintf(escape, sizeof escape, "\\%c", *end);
        else
            snprintf(escape, sizeof escape, "\\u%04x",
                     (uint8_t)*end < 0x80 ? (unsigned)*end : 0xFFFDU);
        write(user, escape, strlen(escape));
        text = end + 1;
    }
    write(user, "\"", 1);
}
