/* The files that hold keys. docs/keys.md describes their forms. */
#ifndef LADE_PROJECT_KEYFILE_H
#define LADE_PROJECT_KEYFILE_H

#include "formats/pak/pak.h"
#include "os/os.h"

/* No file in a form that keygen writes is larger. */
enum { LADE_KEYFILE_MAX = 256 };

typedef enum lade_key_kind {
    LADE_KEY_UNIVERSAL, /* encrypts and decrypts */
    LADE_KEY_SIGNING,   /* the secret half of a pair */
    LADE_KEY_PUBLIC
} lade_key_kind;

/* LADE_MALFORMED if the file holds no key, or one of another kind. */
lade_status lade_keyfile_load(uint8_t out[LADE_PAK_KEY_SIZE], const lade_os *os, const char *path,
                              lade_key_kind kind, lade_error *err);

/* Writes a new universal key that only its owner can read; with `signing`, a signing key and
 * "`path`.pub". LADE_EXISTS, with nothing written, if either name is taken. */
lade_status lade_keyfile_generate(const lade_os *os, const char *path, bool signing,
                                  lade_error *err);

/* Whether this whole file is a key in a form that keygen writes, a public one included. */
bool lade_keyfile_sniff(const void *data, size_t size);

#endif
