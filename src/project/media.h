/* What a file is, going by its extension, and whether it starts like one. */
#ifndef LADE_PROJECT_MEDIA_H
#define LADE_PROJECT_MEDIA_H

#include <stddef.h>

enum { LADE_MEDIA_HEAD_SIZE = 256 };

/* NULL, or a static sentence if `path` names an image or sound that does not start as its extension
 * says. `head` is the first LADE_MEDIA_HEAD_SIZE bytes, or all of a shorter file. */
const char *lade_media_header_fault(const char *path, const void *head, size_t head_size);

/* One static word: "image", "sound", "video", "font", "shader", "script", "model", "material",
 * "scene", "map", "text", "archive", or "data" for anything else. */
const char *lade_file_kind(const char *path);

#endif
