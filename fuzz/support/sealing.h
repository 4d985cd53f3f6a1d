/* Makes a pack's checks right, since a fuzzer could never get past them. */
#ifndef LADE_FUZZ_SUPPORT_SEALING_H
#define LADE_FUZZ_SUPPORT_SEALING_H

#include "formats/pak/pak.h"
#include "support/fuzz.h"

extern const uint8_t fuzz_pack_key[LADE_PAK_KEY_SIZE];

/* `pack` is laid out as docs/pack-format.md says, but not encrypted, and with anything in place of
 * its checks and its size. This fills them in, as far as the layout can be followed, and encrypts
 * it with fuzz_pack_key if its header says so. It signs nothing. */
void fuzz_seal_pack(uint8_t *pack, size_t size);

#endif
