/* dump_values toml|json: parses each document on standard input, given as its size, a space and its
 * bytes, and prints a line of JSON for it: null if it is malformed, else [type, content]. */
#include "formats/json/json.h"
#include "formats/toml/toml.h"

#include <stdio.h>
#include <stdlib.h>

static void print_string(const char *text, size_t length)
{
    putchar('"');
    for (size_t i = 0; i < length; i++)
        printf((uint8_t)text[i] < ' ' || strchr("\"\\", text[i]) ? "\\u%04x" : "%c", text[i]);
    putchar('"');
}

static void print_value(const lade_value *value)
{
    static const char *const types[] = {"null",   "bool",     "integer", "float",
                                        "string", "datetime", "array",   "table"};
    printf("[\"%s\"", types[value->type]);
    if (value->type == LADE_VALUE_BOOL) {
        printf(",%s", value->boolean ? "true" : "false");
    } else if (value->type == LADE_VALUE_INTEGER) {
        printf(",%" PRId64, value->integer);
    } else if (value->type == LADE_VALUE_REAL) {
        printf(",\"%a\"", value->real);
    } else if (value->type == LADE_VALUE_STRING || value->type == LADE_VALUE_DATETIME) {
        putchar(',');
        print_string(value->string, value->count);
    }
    for (const lade_value *child = lade_value_first(value); child; child = child->next) {
        putchar(',');
        if (child->key) {
            print_string(child->key, child->key_length);
            putchar(',');
        }
        print_value(child);
    }
    putchar(']');
}

int main(int count, char **args)
{
    bool toml = count > 1 && strcmp(args[1], "toml") == 0;
    lade_env env;
    lade_env_init(&env, NULL, NULL, NULL);
    for (size_t size; scanf("%zu%*c", &size) == 1;) {
        char *text = lade_alloc(&env, size); /* with no NUL, so that a sanitizer sees an overrun */
        lade_arena arena = {.env = &env};
        const lade_value *root;
        size_t offset;
        if (!text || fread(text, 1, size, stdin) != size)
            return EXIT_FAILURE;
        lade_status status =
            (toml ? lade_toml_parse : lade_json_parse)(&root, &offset, &arena, text, size, NULL);
        if (!status)
            print_value(root);
        else if (status == LADE_MALFORMED && offset <= size)
            printf("null");
        putchar('\n');
        lade_arena_free(&arena);
        lade_free(&env, text);
    }
    return EXIT_SUCCESS;
}
