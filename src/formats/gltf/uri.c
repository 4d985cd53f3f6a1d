#include "formats/gltf/gltf.h"

#include "address/url.h"

#include <sodium.h>

/* Returns how many bytes it wrote, which is at most the length of `text`. */
static size_t unescape(char *out, const char *text)
{
    size_t size = 0;
    for (; *text; text++) {
        int byte = lade_percent_escape(text);
        out[size++] = (char)(byte >= 0 ? byte : *text);
        text += byte >= 0 ? 2 : 0;
    }
    return size;
}

lade_status lade_gltf_uri_path(const char **out, lade_arena *arena, const char *uri,
                               lade_error *err)
{
    char *path = lade_arena_alloc(arena, strlen(uri) + 1, 1);
    *out = path;
    if (!path)
        return lade_fail_memory(err);
    size_t length = unescape(path, uri);
    if (strlen(path) != length)
        return lade_fail(err, LADE_MALFORMED, "%s holds %%00, which no file's name can", uri);
    return LADE_OK;
}

static lade_status decode_base64(lade_bytes *out, const lade_env *env, const char *text,
                                 size_t length, lade_error *err)
{
    while (length && strchr("= \r\n", text[length - 1]))
        length--;
    lade_status status = lade_bytes_alloc(out, env, length / 4 * 3 + 2, err);
    if (!status && sodium_base642bin(out->data, out->size, text, length, " \r\n", &out->size, NULL,
                                     sodium_base64_VARIANT_ORIGINAL_NO_PADDING) != 0) {
        lade_bytes_free(out);
        return lade_fail(err, LADE_MALFORMED, "its data URI is not valid base64");
    }
    return status;
}

lade_status lade_gltf_uri_data(lade_bytes *out, const char **media_type, lade_arena *arena,
                               const char *uri, lade_error *err)
{
    *out = (lade_bytes){0};
    const char *type = uri + strlen("data:"), *comma = strchr(type, ',');
    if (!comma)
        return lade_fail(err, LADE_MALFORMED, "its data URI has no comma");
    *media_type = lade_arena_text(arena, type, strcspn(type, ";,"));
    if (!*media_type)
        return lade_fail_memory(err);

    lade_bytes plain;
    lade_status status = lade_bytes_alloc(&plain, arena->env, strlen(comma), err);
    if (status)
        return status;
    plain.size = unescape(plain.data, comma + 1);
    size_t marker = strlen(";base64");
    if ((size_t)(comma - type) < marker || !lade_starts_with_any_case(comma - marker, ";base64")) {
        *out = plain;
        return LADE_OK;
    }
    status = decode_base64(out, arena->env, plain.data, plain.size, err);
    lade_bytes_free(&plain);
    return status;
}
