#include "project/keyfile.h"

#include "base/text.h"
#include "formats/pak/header.h"

#include <errno.h>
#include <sodium.h>

enum { DIGITS = 2 * LADE_PAK_KEY_SIZE };

/* The labels keep a secret from being given, or shipped, in place of its public half. */
static const struct {
    const char *label, *title, *fix;
} kinds[] = {
    [LADE_KEY_UNIVERSAL] =
        {"", "a universal key",
         "that is 64 hex digits or 32 raw bytes, and `lade keygen FILE` makes one"},
    [LADE_KEY_SIGNING] = {"lade-signing-key ", "a secret signing key",
                          "`lade keygen --sign FILE` writes one to FILE"},
    [LADE_KEY_PUBLIC] = {"lade-public-key ", "a public key",
                         "`lade keygen --sign FILE` writes one to FILE.pub"},
};

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static bool parse_digits(uint8_t *out, const char *digits)
{
    for (size_t i = 0; i < LADE_PAK_KEY_SIZE; i++) {
        int high = lade_hex_digit(digits[2 * i]), low = lade_hex_digit(digits[2 * i + 1]);
        if (high < 0 || low < 0)
            return false;
        out[i] = (uint8_t)(high << 4 | low);
    }
    return true;
}

static bool parse_text(uint8_t *out, lade_key_kind *kind, const char *text, size_t size)
{
    if (size < DIGITS || size > LADE_KEYFILE_MAX)
        return false;
    const char *start = text + lade_text_bom_size(text, size), *end = text + size;
    while (start < end && is_space(*start))
        start++;
    while (start < end && is_space(end[-1]))
        end--;
    for (size_t i = 0; i < LADE_COUNT(kinds); i++) {
        size_t label = strlen(kinds[i].label);
        *kind = (lade_key_kind)i;
        if ((size_t)(end - start) == label + DIGITS && memcmp(start, kinds[i].label, label) == 0)
            return parse_digits(out, start + label);
    }
    return false;
}

bool lade_keyfile_sniff(const void *data, size_t size)
{
    uint8_t key[LADE_PAK_KEY_SIZE];
    lade_key_kind kind;
    return parse_text(key, &kind, data, size);
}

static lade_status parse(uint8_t *out, const lade_bytes *file, const char *path,
                         lade_key_kind wanted, lade_error *err)
{
    lade_key_kind found = LADE_KEY_UNIVERSAL;
    if (file->size == LADE_PAK_KEY_SIZE) {
        memcpy(out, file->data, LADE_PAK_KEY_SIZE);
    } else if (!parse_text(out, &found, file->data, file->size)) {
        const char *encoding = lade_text_wide_encoding(file->data, file->size);
        if (encoding)
            return lade_fail(err, LADE_MALFORMED, "%s is %s; save it as UTF-8", path, encoding);
        return lade_fail(err, LADE_MALFORMED, "%s is not %s; %s", path, kinds[wanted].title,
                         kinds[wanted].fix);
    }
    /* A bare key may be another tool's public key. It is never taken for a signing key, since a
     * universal key ships in the game. */
    if (found == wanted || (found == LADE_KEY_UNIVERSAL && wanted == LADE_KEY_PUBLIC))
        return LADE_OK;
    return lade_fail(err, LADE_MALFORMED, "%s is %s, not %s; %s", path, kinds[found].title,
                     kinds[wanted].title, kinds[wanted].fix);
}

lade_status lade_keyfile_load(uint8_t out[LADE_PAK_KEY_SIZE], const lade_os *os, const char *path,
                              lade_key_kind kind, lade_error *err)
{
    lade_bytes file;
    lade_status status = lade_os_read_file(&file, os, path, LADE_KEYFILE_MAX, err);
    if (status == LADE_LIMIT)
        return lade_fail(err, LADE_MALFORMED, "%s is too large to be %s; %s", path,
                         kinds[kind].title, kinds[kind].fix);
    if (status)
        return status;
    status = parse(out, &file, path, kind, err);
    if (status)
        sodium_memzero(out, LADE_PAK_KEY_SIZE);
    sodium_memzero(file.data, file.size);
    lade_bytes_free(&file);
    return status;
}

static lade_status write_new(const lade_os *os, const char *path, lade_key_kind kind,
                             const uint8_t *key, lade_error *err)
{
    lade_fd fd;
    int error = os->calls->open(os, &fd, LADE_NO_BASE, path,
                                LADE_OPEN_NEW | (kind == LADE_KEY_PUBLIC ? 0 : LADE_OPEN_PRIVATE));
    if (error == EEXIST)
        return lade_fail(err, LADE_EXISTS,
                         "%s already exists, and a key is never overwritten; choose another name",
                         path);
    if (error)
        return lade_os_fail(err, error, "write", path);
    char text[LADE_KEYFILE_MAX];
    size_t label = strlen(kinds[kind].label);
    memcpy(text, kinds[kind].label, label);
    sodium_bin2hex(text + label, DIGITS + 1, key, LADE_PAK_KEY_SIZE);
    text[label + DIGITS] = '\n';
    error = lade_os_write(os, fd, 0, text, label + DIGITS + 1);
    sodium_memzero(text, sizeof text);
    if (!error)
        error = os->calls->sync(os, fd);
    lade_os_close(os, fd);
    if (error)
        os->calls->remove(os, LADE_NO_BASE, path);
    return error ? lade_os_fail(err, error, "write", path) : LADE_OK;
}

static lade_status write_public_half(const lade_os *os, const char *path, const uint8_t *secret,
                                     lade_error *err)
{
    uint8_t public_key[LADE_PAK_KEY_SIZE];
    lade_pak_public_key(public_key, secret);
    char *public_path = lade_format(os->env, "%s.pub", path);
    lade_status status = public_path ? write_new(os, public_path, LADE_KEY_PUBLIC, public_key, err)
                                     : lade_fail_memory(err);
    lade_free(os->env, public_path);
    if (status)
        os->calls->remove(os, LADE_NO_BASE, path);
    return status;
}

lade_status lade_keyfile_generate(const lade_os *os, const char *path, bool signing,
                                  lade_error *err)
{
    lade_status status = lade_pak_start_cryptography(err);
    if (status)
        return status;
    uint8_t key[LADE_PAK_KEY_SIZE];
    randombytes_buf(key, sizeof key);
    status = write_new(os, path, signing ? LADE_KEY_SIGNING : LADE_KEY_UNIVERSAL, key, err);
    if (!status && signing)
        status = write_public_half(os, path, key, err);
    sodium_memzero(key, sizeof key);
    return status;
}
