#include "support/values.h"

static void check_text(const char *text, size_t length)
{
    REQUIRE(lade_utf8_valid_prefix(text, length) == length && !text[length]);
}

static void check_value(const lade_value *value, size_t document_size)
{
    REQUIRE(value->offset <= document_size && value->length <= document_size - value->offset);
    if (value->key)
        check_text(value->key, value->key_length);
    if (value->type == LADE_VALUE_STRING)
        check_text(value->string, value->count);
    if (value->type != LADE_VALUE_ARRAY && value->type != LADE_VALUE_TABLE)
        return;
    size_t count = 0;
    for (const lade_value *child = value->first; child; child = child->next, count++) {
        REQUIRE((child->key != NULL) == (value->type == LADE_VALUE_TABLE));
        REQUIRE(child->place.line && child->place.column);
        check_value(child, document_size);
    }
    REQUIRE(count == value->count);
}

const lade_value *fuzz_parse_values(fuzz_parse_fn *parse, lade_arena *arena, const char *text,
                                    size_t size)
{
    /* With no NUL after it, and gone before the tree is read. */
    char *exact = lade_alloc(arena->env, size);
    memcpy(exact, text, size);
    const lade_value *root;
    size_t bad_offset;
    lade_error err = {0};
    bool parsed = fuzz_succeeded(parse(&root, &bad_offset, arena, exact, size, &err), &err);
    lade_free(arena->env, exact);
    if (!parsed) {
        REQUIRE(bad_offset <= size);
        return NULL;
    }
    check_value(root, size);
    return root;
}
