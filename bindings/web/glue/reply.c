#include "reply.h"

bool lade_web_check(lade_status status, const lade_error *err)
{
    if (status)
        fail(lade_status_name(status), err->message);
    return !status;
}

bool lade_web_check_document(lade_status status, const lade_error *err, lade_diagnostics *found)
{
    if (!lade_web_check(status, err))
        lade_web_put_diagnostics(NULL, found);
    lade_diagnostics_free(found);
    return !status;
}

void lade_web_put_handle(const char *key, const void *handle)
{
    put_number(key, (uintptr_t)handle);
}

void lade_web_put_strings(const char *key, const char *const *strings)
{
    begin_list(key);
    while (*strings)
        put_text(NULL, *strings++);
    end();
}

void lade_web_put_diagnostics(const char *key, const lade_diagnostics *list)
{
    begin_list(key);
    for (size_t i = 0; i < lade_diagnostics_count(list); i++) {
        const lade_diagnostic *diagnostic = lade_diagnostics_at(list, i);
        begin_object(NULL);
        put_text("severity", diagnostic->severity == LADE_SEVERITY_ERROR ? "error" : "warning");
        put_text("code", lade_status_name(diagnostic->code));
        put_text("file", diagnostic->file);
        put_number("line", diagnostic->line);
        put_number("column", diagnostic->column);
        put_text("target", diagnostic->target);
        put_text("message", diagnostic->message);
        put_text("fix", diagnostic->fix);
        end();
    }
    end();
}

void lade_web_give_bytes(lade_status status, lade_bytes *bytes, const lade_error *err)
{
    if (!lade_web_check(status, err))
        return;
    put_array(NULL, ELEMENT_U8, bytes->data, bytes->size);
    lade_bytes_free(bytes);
}

void lade_web_give_text(lade_status status, lade_bytes *text, const lade_error *err)
{
    if (!lade_web_check(status, err))
        return;
    put_text(NULL, text->data);
    lade_bytes_free(text);
}

void lade_web_give_names(lade_status status, lade_names **names, const lade_error *err)
{
    if (!lade_web_check(status, err))
        return;
    begin_list(NULL);
    for (size_t i = 0; i < lade_names_count(*names); i++)
        put_text(NULL, lade_names_at(*names, i));
    end();
    lade_names_free(*names);
}
