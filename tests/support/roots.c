#include "support/roots.h"

lade_status fixture_context(lade_context **out, fixture *f)
{
    lade_context_options options = LADE_CONTEXT_OPTIONS_INIT;
    options.allocate = test_allocate;
    options.allocate_user = &f->heap;
    return lade_context_create(out, &options, NULL);
}

lade_root *fixture_mount(fixture *f, lade_context *context, const char *relative, size_t flags)
{
    lade_mount_options options = LADE_MOUNT_OPTIONS_INIT;
    options.flags = flags;
    lade_root *root;
    assert_ok(lade_mount(&root, context, fixture_path(f, relative), &options, &err));
    return root;
}

void assert_bytes(lade_bytes *bytes, const char *text)
{
    assert_string_equal(bytes->data, text);
    assert_int_equal(bytes->size, strlen(text));
    lade_bytes_free(bytes);
}

void assert_names(lade_names *names, const char *text)
{
    char joined[1024] = "";
    size_t length = 0;
    for (size_t i = 0; i < lade_names_count(names) && length < sizeof joined; i++)
        length += (size_t)snprintf(joined + length, sizeof joined - length, "%s%s", i ? " " : "",
                                   lade_names_at(names, i));
    lade_names_free(names);
    assert_string_equal(joined, text);
}

void assert_root_reads(lade_root *root, const char *path, const char *text)
{
    lade_bytes bytes;
    assert_ok(lade_root_read(&bytes, root, path, &err));
    assert_bytes(&bytes, text);
}
