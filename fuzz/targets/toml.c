/* The TOML reader. */
#include "formats/toml/toml.h"
#include "support/values.h"

static void require_unique_keys(const lade_value *parent)
{
    for (const lade_value *child = lade_value_first(parent); child; child = child->next) {
        if (parent->type == LADE_VALUE_TABLE && strlen(child->key) == child->key_length)
            REQUIRE(lade_value_get(parent, child->key) == child);
        require_unique_keys(child);
    }
}

void fuzz_one(const lade_env *env, const char *data, size_t size)
{
    lade_arena arena = {.env = env};
    const lade_value *root = fuzz_parse_values(lade_toml_parse, &arena, data, size);
    REQUIRE(!root || root->type == LADE_VALUE_TABLE);
    require_unique_keys(root);
    lade_arena_free(&arena);
}
