/* A file's closure is the file, all that it refers to, and so on: for a scene, every layer in every
 * variant, and every texture, model and buffer. Nothing is composed. The runtime follows
 * USD and glTF, and any format that has a scanner; lade_tools_add_scanners adds MaterialX and more.
 *
 * A closure never changes, so threads may share it. It may outlive its context. Only the library
 * makes the structs here, so fields may be appended. */
#ifndef LADE_CLOSURE_H
#define LADE_CLOSURE_H

#include <lade/context.h>
#include <lade/diagnostics.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lade_closure lade_closure;
typedef struct lade_closure_file lade_closure_file;

/* One reference. A pattern, such as a set of tiles, has one for each file that it matches. */
typedef struct lade_closure_edge {
    const lade_closure_file *from;
    const lade_closure_file *to; /* NULL if it is broken, or `[pack] external` names it */
    const char *authored;
    const char *kind;      /* "sublayer", "payload", "asset", "image", ... */
    uint32_t line, column; /* 0 in a binary file */
    lade_status status;    /* why it is broken; LADE_OK if it is not */
} lade_closure_edge;

struct lade_closure_file {
    const char *address;
    const lade_closure_edge *via; /* the end of its shortest chain; NULL for the file asked for */
    size_t edge_count;
    bool is_layer; /* a USD layer or package */
};

/* Finds the closure of the file at `address`, reading documents in parallel. What is wrong inside
 * it goes to its diagnostics, and the call still succeeds: an absent target is a warning, and a
 * refused reference or an unreadable document is an error.
 * Ownership: free `*out` with lade_closure_free.
 * Threads:   any.
 * Errors:    those of reading `address` itself; LADE_RETIRED if a root is closed meanwhile;
 *            LADE_LIMIT (files). */
LADE_API lade_status lade_closure_find(lade_closure **out, lade_context *context,
                                       const char *address, lade_error *err);

/* The files, each once, in byte order of address. NULL past the end. */
LADE_API size_t lade_closure_count(const lade_closure *closure);
LADE_API const lade_closure_file *lade_closure_at(const lade_closure *closure, size_t index);

/* A file's references. NULL past the end. */
LADE_API const lade_closure_edge *lade_closure_edge_at(const lade_closure_file *file, size_t index);

/* The closure owns the list. */
LADE_API const lade_diagnostics *lade_closure_diagnostics(const lade_closure *closure);

/* Frees the closure and all that it gave out. Accepts NULL. */
LADE_API void lade_closure_free(lade_closure *closure);

#ifdef __cplusplus
}
#endif
#endif
