/* The JSON reader, and the quoting that it must undo. */
#include "formats/json/json.h"
#include "formats/json/writer.h"
#include "support/values.h"

void fuzz_one(const lade_env *env, const char *data, size_t size)
{
    lade_arena arena = {.env = env};
    fuzz_parse_values(lade_json_parse, &arena, data, size);

    lade_buffer quoted = {.env = env};
    lade_json writer = lade_json_into(&quoted);
    lade_json_text(&writer, NULL, data);
    const char *unquoted =
        lade_value_string(fuzz_parse_values(lade_json_parse, &arena, quoted.data, quoted.size));
    REQUIRE(unquoted && (strcmp(unquoted, data) == 0) == fuzz_is_utf8(data));
    lade_buffer_free(&quoted);
    lade_arena_free(&arena);
}
