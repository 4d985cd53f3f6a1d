#include "support/notes.h"

#include "base/hash.h"
#include "datasets/hold.h"

void note(trial *t, const char *format, ...)
{
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    lade_buffer_add_format(&t->notes, "%s\n", line);
}

lade_status note_bytes(trial *t, const char *label, lade_bytes *bytes, lade_status status)
{
    if (status)
        assert_null(bytes->data);
    else if (bytes->size < 80 && bytes->size == strlen(bytes->data))
        note(t, "%s: %s", label, (char *)bytes->data);
    else
        note(t, "%s: %zu bytes %" PRIx64, label, bytes->size,
             lade_hash64(bytes->data, bytes->size));
    lade_bytes_free(bytes);
    return status;
}

lade_status note_names(trial *t, const char *label, lade_names **names, lade_status status)
{
    if (status) {
        assert_null(*names);
        return status;
    }
    lade_buffer_add_format(&t->notes, "%s:", label);
    for (size_t i = 0; i < lade_names_count(*names); i++)
        lade_buffer_add_format(&t->notes, " %s", lade_names_at(*names, i));
    lade_buffer_add_byte(&t->notes, '\n');
    lade_names_free(*names);
    return LADE_OK;
}

lade_status note_diagnostics(trial *t, const lade_diagnostics *list, lade_error *err)
{
    for (size_t i = 0; i < lade_diagnostics_count(list); i++) {
        const lade_diagnostic *d = lade_diagnostics_at(list, i);
        bool is_error = d->severity == LADE_SEVERITY_ERROR;
        if (d->code != LADE_NO_MEMORY && trial_is_fault(t, d->code))
            return lade_fail(err, d->code, "%s", d->message);
        note(t, "%s:%" PRIu32 ":%" PRIu32 " %s[%s] %s", d->file, d->line, d->column,
             is_error ? "error" : "warning", lade_status_name(d->code), d->target);
        /* A disk's fault may cost a diagnostic its near name or its source line. */
        if (t->fault == LADE_NO_MEMORY)
            note(t, "  %s; %s; %s", d->message, d->fix, d->excerpt);
    }
    return LADE_OK;
}

lade_status note_own_diagnostics(trial *t, lade_diagnostics **list, lade_status status,
                                 lade_error *err)
{
    lade_status fault = note_diagnostics(t, *list, err);
    lade_diagnostics_free(*list);
    if (fault && !status)
        fail_msg("failing %s was only a warning: %s", t->spy.failed, err->message);
    return fault ? fault : status;
}

lade_status note_file(trial *t, lade_root *root, const char *path, lade_error *err)
{
    lade_bytes bytes;
    return note_bytes(t, path, &bytes, lade_root_read(&bytes, root, path, err));
}

lade_status note_folder(trial *t, lade_root *root, const char *folder, lade_error *err)
{
    lade_names *names;
    return note_names(t, folder, &names, lade_root_list(&names, root, folder, err));
}

lade_status note_glob(trial *t, lade_root *root, const char *pattern, lade_error *err)
{
    lade_names *names;
    return note_names(t, pattern, &names, lade_root_glob(&names, root, pattern, err));
}

lade_status note_datasets(trial *t, lade_error *err)
{
    lade_datasets *list;
    lade_status status = lade_datasets_list(&list, t->context, err);
    if (status)
        return status;
    for (size_t i = 0; i < lade_datasets_count(list); i++) {
        const lade_dataset *dataset = lade_datasets_at(list, i);
        note(t, "dataset %s: %s, %s%s%s", dataset->key, lade_dataset_state_name(dataset->state),
             lade_dataset_need_name(dataset->need), dataset->holds ? ", holds" : "",
             dataset->has_output ? ", has output" : "");
    }
    status = note_diagnostics(t, lade_datasets_diagnostics(list), err);
    lade_datasets_free(list);
    return status;
}

lade_root *trial_mount(trial *t, const char *relative, const lade_mount_options *options)
{
    lade_root *root;
    TRY(t, lade_mount(&root, t->context, fixture_path(t->fixture, relative), options, &err));
    return root;
}
