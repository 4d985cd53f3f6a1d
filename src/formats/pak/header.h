/* A pack's fixed header: the root of its tree of hashes. */
#ifndef LADE_FORMATS_PAK_HEADER_H
#define LADE_FORMATS_PAK_HEADER_H

#include "formats/pak/layout.h"
#include "formats/pak/seal.h"

typedef struct lade_pak_header {
    lade_pak_info info;
    /* The four parts that follow the header, in order and with no gaps. */
    uint64_t data_size, records_size, leaves_size, root_size;
    uint8_t records_check[LADE_PAK_CHECK_MAX], root_check[LADE_PAK_CHECK_MAX];
} lade_pak_header;

/* `signing_key` is given exactly when the sealer is a signed pack's. */
void lade_pak_header_encode(uint8_t out[LADE_PAK_HEADER_SIZE], const lade_pak_header *header,
                            const lade_pak_sealer *sealer, const uint8_t *signing_key);

/* `bytes` start a file of `file_size` bytes, and are zero past its end. They are decrypted in
 * place. `name` is for messages. */
lade_status lade_pak_header_decode(lade_pak_header *out, lade_pak_sealer *sealer,
                                   uint8_t bytes[LADE_PAK_HEADER_SIZE], uint64_t file_size,
                                   const lade_pak_keys *keys, const char *name, lade_error *err);

/* The public half of a signing key. Cryptography must have been started. */
void lade_pak_public_key(uint8_t out[LADE_PAK_KEY_SIZE], const uint8_t *signing_key);

#endif
