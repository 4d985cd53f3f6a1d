/* Packs made from files in memory, for the tests of the format and of what reads it. */
#ifndef LADE_TESTS_PACKS_H
#define LADE_TESTS_PACKS_H

#include "packer/writer.h"
#include "support/support.h"

/* Start zeroed. Its memory is not the fixture's, so it is untouched by a sweep. */
typedef struct test_pack {
    lade_pack_contents contents;
    size_t capacity;
} test_pack;

typedef enum test_filling { FILL_TEXT, FILL_NOISE } test_filling;

/* Plain, encrypted, signed, and both. */
enum { PACK_FLAVOURS = 4, FLAVOUR_ENCRYPTED = 1, FLAVOUR_SIGNED = 2 };

/* Adds a file whose bytes follow from `seed`, and returns them to be changed at will. */
uint8_t *test_pack_add(test_pack *pack, const char *path, size_t size, test_filling filling,
                       uint64_t seed);
void test_pack_add_text(test_pack *pack, const char *path, const char *text);
void test_pack_free(test_pack *pack);

/* Gives the contents that flavour's keys, and returns those that open it. */
lade_pak_keys test_pack_flavour(test_pack *pack, int flavour);

/* Sorts the inputs and writes them to `relative` in the fixture's folder, with no sync. */
void test_pack_write(fixture *f, test_pack *pack, const char *relative);

lade_status test_pack_open(lade_source **out, fixture *f, const char *relative,
                           const lade_pak_keys *keys, lade_error *err);

/* Reads a file whole, and fails the test if that succeeds with other bytes than the input's. */
lade_status test_pack_compare(lade_source *source, const lade_pack_input *input, lade_error *err);

/* A file of the fixture's. Free it with lade_bytes_free. */
lade_bytes fixture_read(fixture *f, const char *relative);

/* Makes every hash true again in a plain pack of one leaf, as a forger would. */
void test_pack_repair(uint8_t *bytes, size_t size);

#endif
