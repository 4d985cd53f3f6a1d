/* TOML manifests: any string may name a file. */
#include "formats/toml/toml.h"
#include "project/scanners/manifest.h"
#include "roots/mod.h"
#include "sources/folder.h"

typedef enum manifest_role {
    GAME_DATA,
    SPRITE_SHEETS,
    DATASETS,
    MOD,
    TWIN,
    SETTINGS
} manifest_role;

static manifest_role role_of(const char *path)
{
    const char *name = lade_path_name(path);
    if (strcmp(path, "twin.toml") == 0)
        return TWIN;
    /* In a folder, these are another Twin's; but among the assets they are data like any other. */
    if (strcmp(name, "twin.toml") == 0 || strcmp(name, "Assets.toml") == 0)
        return strstr(path, "Assets/") ? GAME_DATA : SETTINGS;
    if (lade_path_in_mod(path) == name && strcmp(name, LADE_MOD_MANIFEST) == 0)
        return MOD;
    if (lade_path_below(path, "manifests") == name)
        return DATASETS;
    return strcmp(name, "spritesheets.toml") == 0 ? SPRITE_SHEETS : GAME_DATA;
}

static lade_status scan_string(lade_scan *scan, manifest_role role, const char *key,
                               const lade_value *string)
{
    if (role == SPRITE_SHEETS && strcmp(key, "output_dir") == 0)
        return LADE_OK;
    if (role == TWIN)
        return lade_refer_value(scan, string, key,
                                LADE_REFERENCE_FROM_ROOT | LADE_REFERENCE_ANY_STRING |
                                    LADE_REFERENCE_GUESS);
    if (role != MOD)
        return lade_refer_manifest_string(scan, key, string);
    if (lade_word_in(key, strlen(key), "id name version dependencies"))
        return LADE_OK;
    return lade_refer_value(scan, string, key,
                            LADE_REFERENCE_FROM_ROOT | LADE_REFERENCE_ANY_STRING |
                                LADE_REFERENCE_GUESS | LADE_REFERENCE_OPTIONAL);
}

/* The reader has bounded the depth. */
static lade_status scan_value(lade_scan *scan, manifest_role role, const char *key,
                              const lade_value *value)
{
    if (value->type == LADE_VALUE_STRING)
        return scan_string(scan, role, key, value);
    if (role == DATASETS && lade_value_string(lade_value_get(value, "url")))
        return LADE_OK;
    lade_status status = LADE_OK;
    for (const lade_value *item = lade_value_first(value); item && !status; item = item->next)
        status = scan_value(scan, role, item->key ? item->key : key, item);
    return status;
}

/* lade's own settings hold patterns and names; the rest of twin.toml is the game's data. */
static lade_status scan_twin(lade_scan *scan, const lade_value *document)
{
    lade_status status = LADE_OK;
    for (const lade_value *item = lade_value_first(document); item && !status; item = item->next)
        if (!lade_word_in(item->key, strlen(item->key), "name pack identity check usd ids"))
            status = scan_value(scan, TWIN, item->key, item);
    return status;
}

lade_status lade_scan_toml(lade_scan *scan, const char *text, size_t size)
{
    const lade_value *document;
    size_t bad_offset;
    lade_error cause;
    if (lade_toml_parse(&document, &bad_offset, lade_scan_arena(scan), text, size, &cause))
        return lade_scan_parse_failed(scan, bad_offset, &cause);
    manifest_role role = role_of(lade_scan_path(scan));
    if (role == TWIN)
        return scan_twin(scan, document);
    return role == SETTINGS ? LADE_OK : scan_value(scan, role, "", document);
}
