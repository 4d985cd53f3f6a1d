/* Paths, addresses, `file:` URIs and URLs. The input is one, a line break and a relative path. */
#include "address/portable.h"
#include "address/uri.h"
#include "address/url.h"
#include "support/fuzz.h"

/* A normal path cannot leave its root or its package, and normalising it again changes nothing. */
static void require_normal(const lade_path *path, lade_backslash backslash)
{
    lade_path again, package, member;
    REQUIRE(path->length == strlen(path->text) && fuzz_is_utf8(path->text));
    REQUIRE(lade_path_normalize(&again, path->text, backslash, NULL) == LADE_OK);
    REQUIRE(strcmp(again.text, path->text) == 0);
    REQUIRE(!path->length || lade_path_is_normal(path->text, path->length));
    const char *outer = path->text;
    if (lade_path_split_package(&package, &member, path->text)) {
        outer = package.text;
        REQUIRE(lade_path_member(&again, package.text, member.text, NULL) == LADE_OK);
        REQUIRE(strcmp(again.text, path->text) == 0);
    }
    REQUIRE(outer[0] != '/' && strcmp(outer, "..") != 0 && !lade_starts_with(outer, "../") &&
            !strstr(outer, "/../") && !lade_ends_with(outer, "/.."));
}

static void check_path(const char *text, const char *relative, lade_backslash backslash)
{
    lade_path path, other, member;
    lade_error err = {0};
    bool plain = lade_path_is_plain(text, strlen(text));
    if (!fuzz_succeeded(lade_path_normalize(&path, text, backslash, &err), &err)) {
        REQUIRE(!plain);
        return;
    }
    REQUIRE(!plain || strcmp(path.text, text) == 0);
    require_normal(&path, backslash);
    if (fuzz_succeeded(lade_path_join(&other, path.text, relative, backslash, &err), &err))
        require_normal(&other, backslash);
    fuzz_succeeded(lade_path_compose(&other, path.text, path.length, true, &err), &err);
    fuzz_succeeded(lade_path_decompose(&other, path.text, path.length, &err), &err);
    lade_path_split_innermost(&other, &member, path.text);
    size_t length;
    const char *extension = lade_path_extension(path.text, &length);
    REQUIRE(length <= strlen(extension));
    const char *fault = lade_path_portability_fault(path.text);
    REQUIRE(!fault || fault[0]);
}

static void check_address(const lade_env *env, const char *text)
{
    lade_address address;
    lade_error err = {0};
    if (fuzz_succeeded(lade_address_parse(&address, text, &err), &err))
        REQUIRE(lade_ends_with(text, address.path) &&
                address.in_library == !address.authority.length);
    if (fuzz_succeeded(lade_reference_check(text, &err), &err))
        REQUIRE(!lade_is_absolute_path(text));
    lade_buffer path = {.env = env};
    if (lade_scheme_of(text) == LADE_SCHEME_FILE &&
        fuzz_succeeded(lade_file_uri_to_path(&path, text, &err), &err))
        REQUIRE(strlen(path.data) == path.size && lade_is_absolute_path(path.data));
    lade_buffer_free(&path);
}

static void check_url(const lade_env *env, const char *text)
{
    lade_buffer encoded = {.env = env}, decoded = {.env = env};
    lade_url_add_encoded(&encoded, text);
    lade_url_add_decoded(&decoded, lade_buffer_text(&encoded));
    REQUIRE(strcmp(lade_buffer_text(&decoded), text) == 0);
    lade_buffer_free(&encoded);
    lade_buffer_free(&decoded);
    if (!lade_is_url(text))
        return;
    lade_url url, again;
    lade_error err = {0};
    if (fuzz_succeeded(lade_url_parse(&url, env, text, &err), &err)) {
        REQUIRE(!strpbrk(url.shown.data, "?#"));
        REQUIRE(lade_url_parse(&again, env, url.target.data, NULL) == LADE_OK);
        REQUIRE(strcmp(again.target.data, url.target.data) == 0);
        lade_url_free(&again);
    }
    lade_url_free(&url);
}

void fuzz_one(const lade_env *env, const char *data, size_t size)
{
    (void)size;
    size_t length = strcspn(data, "\n");
    char *text = lade_copy_text(env, data, length);
    const char *relative = data + length + (data[length] != '\0');
    check_path(text, relative, LADE_BACKSLASH_SEPARATES);
    check_path(text, relative, LADE_BACKSLASH_LITERAL);
    check_address(env, text);
    check_url(env, text);
    lade_free(env, text);
}
