/* Diagnostics about a project's own files and settings. */
#include "project/steps.h"

static lade_status report(lade_project *project, const char *path, const lade_value *setting,
                          lade_diagnostic diagnostic, const char *format, va_list arguments)
    LADE_PRINTF(5, 0);

static lade_status report(lade_project *project, const char *path, const lade_value *setting,
                          lade_diagnostic diagnostic, const char *format, va_list arguments)
{
    lade_error words;
    lade_error_vset(&words, diagnostic.code, format, arguments);
    diagnostic.message = words.message;
    const lade_bytes *settings = &project->twin->settings.text;
    lade_locator *text = &project->settings_text;
    if (!text->text)
        *text = (lade_locator){
            .text = settings->data, .size = settings->size, .arena = &project->arena};
    return lade_graph_report(project->graph->diagnostics, project->twin, path, diagnostic,
                             setting ? text : NULL, setting ? setting->offset : 0);
}

lade_status lade_project_report(lade_project *project, const char *path, lade_diagnostic diagnostic,
                                const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    lade_status status = report(project, path, NULL, diagnostic, format, arguments);
    va_end(arguments);
    return status;
}

lade_status lade_project_report_setting(lade_project *project, const lade_value *value,
                                        lade_diagnostic diagnostic, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnostic.target = lade_value_string(value);
    lade_status status = report(project, LADE_TWIN_MANIFEST, value, diagnostic, format, arguments);
    va_end(arguments);
    return status;
}
