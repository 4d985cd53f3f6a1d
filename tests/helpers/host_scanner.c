/* A studio's build tool with a format of its own: in a `.level` file, each `use NAME` line names a
 * file. It also takes `.lua` over from lade. Usage: host_scanner check|pack FOLDER */
#include <lade/tools.h>

#include <stdio.h>
#include <string.h>

static lade_status scan_level(void *user, lade_scan *scan, const void *data, size_t size)
{
    (void)user;
    const char *text = data;
    lade_status status = LADE_OK;
    for (size_t at = 0; at < size && !status; at += strcspn(text + at, "\n") + 1) {
        char name[256];
        if (sscanf(text + at, "use %255[^\n]", name) != 1)
            return lade_scan_report(scan, LADE_SEVERITY_ERROR, LADE_MALFORMED, at,
                                    "expected `use NAME`", NULL);
        lade_reference reference = LADE_REFERENCE_INIT;
        reference.path = name;
        reference.kind = "use";
        reference.offset = at + strlen("use ");
        reference.length = strlen(name);
        status = lade_scan_add(scan, &reference);
    }
    return status;
}

int main(int count, char **arguments)
{
    if (count != 3)
        return 2;
    lade_scanner scanner = LADE_SCANNER_INIT;
    scanner.kind = "level";
    scanner.extensions = "level lua";
    scanner.scan = scan_level;
    lade_pack_options options = LADE_PACK_OPTIONS_INIT;
    options.flags = LADE_PACK_VERIFY;

    lade_context *context;
    lade_root *root;
    lade_diagnostics *found = NULL;
    lade_error err;
    bool failed = lade_context_create(&context, NULL, &err) ||
                  lade_scanner_register(context, &scanner, &err) ||
                  lade_mount(&root, context, arguments[2], NULL, &err) ||
                  (strcmp(arguments[1], "pack") == 0 ? lade_pack(NULL, &found, root, &options, &err)
                                                     : lade_check(&found, root, NULL, NULL, &err));
    for (size_t i = 0; i < lade_diagnostics_count(found); i++) {
        const lade_diagnostic *each = lade_diagnostics_at(found, i);
        printf("%s:%u:%u: %s\n", each->file, (unsigned)each->line, (unsigned)each->column,
               lade_status_name(each->code));
    }
    if (failed)
        fprintf(stderr, "%s\n", err.message);
    lade_diagnostics_free(found);
    lade_context_destroy(context);
    return failed;
}
