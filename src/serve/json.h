/* Writing the routes' answers. Commas look after themselves; `name` is NULL inside an array. */
#ifndef LADE_SERVE_JSON_H
#define LADE_SERVE_JSON_H

#include "serve/snapshot.h"

/* `bracket` is one of `[]{}`. */
void lade_json_open(lade_buffer *json, const char *name, char bracket);
void lade_json_close(lade_buffer *json, char bracket);

/* NULL is written as "". */
void lade_json_text(lade_buffer *json, const char *name, const char *text);
void lade_json_count(lade_buffer *json, const char *name, uint64_t count);
void lade_json_flag(lade_buffer *json, const char *name, bool flag);
/* `texts` ends with NULL. */
void lade_json_texts(lade_buffer *json, const char *name, const char *const *texts);

/* The short name of a path in a root. */
void lade_json_file(lade_buffer *json, const char *name, const lade_snapshot *snapshot,
                    const lade_root *root, const char *path);

/* The member "diagnostics". `list` may be NULL. */
void lade_json_diagnostics(lade_buffer *json, const lade_snapshot *snapshot,
                           const lade_diagnostics *list);

#endif
