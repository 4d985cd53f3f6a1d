#include "serve/json.h"

#include "formats/json/json.h"

static void start_value(lade_buffer *json, const char *name)
{
    if (json->size && !strchr("[{", json->data[json->size - 1]))
        lade_buffer_add_byte(json, ',');
    if (name)
        lade_buffer_add_format(json, "\"%s\":", name);
}

void lade_json_open(lade_buffer *json, const char *name, char bracket)
{
    start_value(json, name);
    lade_buffer_add_byte(json, (uint8_t)bracket);
}

void lade_json_close(lade_buffer *json, char bracket)
{
    lade_buffer_add_byte(json, (uint8_t)bracket);
}

static void add_bytes(void *json, const char *bytes, size_t size)
{
    lade_buffer_add(json, bytes, size);
}

void lade_json_text(lade_buffer *json, const char *name, const char *text)
{
    start_value(json, name);
    lade_json_quote(text ? text : "", add_bytes, json);
}

void lade_json_count(lade_buffer *json, const char *name, uint64_t count)
{
    start_value(json, name);
    lade_buffer_add_format(json, "%" PRIu64, count);
}

void lade_json_flag(lade_buffer *json, const char *name, bool flag)
{
    start_value(json, name);
    lade_buffer_add_string(json, flag ? "true" : "false");
}

void lade_json_texts(lade_buffer *json, const char *name, const char *const *texts)
{
    lade_json_open(json, name, '[');
    for (; *texts; texts++)
        lade_json_text(json, NULL, *texts);
    lade_json_close(json, ']');
}

void lade_json_file(lade_buffer *json, const char *name, const lade_snapshot *snapshot,
                    const lade_root *root, const char *path)
{
    if (root == snapshot->mounts.twin) {
        lade_json_text(json, name, path);
        return;
    }
    char *address = lade_format(json->env, "%s%s", root->prefix, path);
    lade_json_text(json, name, address);
    json->failed = json->failed || !address;
    lade_free(json->env, address);
}

void lade_json_diagnostics(lade_buffer *json, const lade_snapshot *snapshot,
                           const lade_diagnostics *list)
{
    lade_json_open(json, "diagnostics", '[');
    for (size_t i = 0; i < lade_diagnostics_count(list); i++) {
        const lade_diagnostic *found = lade_diagnostics_at(list, i);
        lade_json_open(json, NULL, '{');
        lade_json_text(json, "severity",
                       found->severity == LADE_SEVERITY_ERROR ? "error" : "warning");
        lade_json_text(json, "code", lade_status_name(found->code));
        lade_json_text(json, "file", lade_snapshot_short_name(snapshot, found->file));
        lade_json_count(json, "line", found->line);
        lade_json_count(json, "column", found->column);
        lade_json_text(json, "target", found->target);
        lade_json_text(json, "message", found->message);
        lade_json_text(json, "fix", found->fix);
        lade_json_text(json, "excerpt", found->excerpt);
        lade_json_count(json, "excerptColumn", found->excerpt_column);
        lade_json_close(json, '}');
    }
    lade_json_close(json, ']');
}
