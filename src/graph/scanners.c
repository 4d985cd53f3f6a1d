#include "graph/scanners.h"

#include "base/text.h"

/* The formats that a scene needs, which every program has. */
static const lade_scanner built_in[] = {
    {sizeof(lade_scanner), "usd", "usd usda usdc", lade_scan_usd, NULL},
    {sizeof(lade_scanner), "gltf", "gltf glb", lade_scan_gltf, NULL},
};

const lade_scanner *lade_scanner_for(const lade_scanner_entry *registered, const char *path)
{
    size_t length;
    const char *extension = lade_path_extension(path, &length);
    const lade_scanner *standard = NULL;
    for (const lade_scanner_entry *entry = registered; entry; entry = entry->older) {
        if (!lade_word_in(extension, length, entry->scanner.extensions))
            continue;
        if (entry->from_host)
            return &entry->scanner;
        standard = &entry->scanner;
    }
    for (size_t i = 0; i < LADE_COUNT(built_in) && !standard; i++)
        if (lade_word_in(extension, length, built_in[i].extensions))
            standard = &built_in[i];
    return standard;
}

const lade_scanner *lade_scanner_recall(lade_scanner_memo *memo,
                                        const lade_scanner_entry *registered, const char *path)
{
    size_t length;
    const char *extension = lade_path_extension(path, &length);
    if (length >= sizeof memo->extension)
        return lade_scanner_for(registered, path);
    if (memcmp(memo->extension, extension, length) != 0 || memo->extension[length]) {
        memcpy(memo->extension, extension, length);
        memo->extension[length] = '\0';
        memo->scanner = lade_scanner_for(registered, path);
    }
    return memo->scanner;
}

static bool is_registered(const lade_scanner_entry *entry, const lade_scanner *scanner)
{
    while (entry &&
           (entry->from_host || strcmp(entry->scanner.extensions, scanner->extensions) != 0))
        entry = entry->older;
    return entry != NULL;
}

static bool push(lade_context *context, lade_scanner scanner, bool from_host)
{
    lade_scanner_entry *entry = lade_arena_alloc(&context->arena, 1, sizeof *entry);
    char *extensions = lade_arena_string(&context->arena, scanner.extensions);
    scanner.kind = lade_arena_string(&context->arena, scanner.kind);
    if (!entry || !extensions || !scanner.kind)
        return false;
    scanner.extensions = extensions;
    for (; *extensions; extensions++)
        *extensions = lade_ascii_lower(*extensions);
    *entry = (lade_scanner_entry){scanner, from_host, context->scanners};
    context->scanners = entry;
    return true;
}

static lade_status add(lade_context *context, const lade_scanner *given, bool from_host,
                       lade_error *err)
{
    lade_scanner scanner;
    lade_status status = lade_options_copy(&scanner, sizeof scanner, given, err);
    if (status)
        return status;
    if (!context || !scanner.kind || !scanner.scan || !scanner.extensions ||
        strpbrk(scanner.extensions, ".,"))
        return lade_fail(err, LADE_BAD_ARGUMENT,
                         "a scanner needs a kind, a scan function, and extensions written as \"tmx "
                         "tsx\"");
    lade_mutex_lock(&context->mutex);
    bool added = (!from_host && is_registered(context->scanners, &scanner)) ||
                 push(context, scanner, from_host);
    lade_mutex_unlock(&context->mutex);
    return added ? LADE_OK : lade_fail_memory(err);
}

lade_status lade_scanner_register(lade_context *context, const lade_scanner *scanner,
                                  lade_error *err)
{
    return add(context, scanner, true, err);
}

lade_status lade_scanner_register_standard(lade_context *context, const lade_scanner *scanner,
                                           lade_error *err)
{
    return add(context, scanner, false, err);
}
