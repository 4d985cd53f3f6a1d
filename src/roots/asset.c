#include "roots/asset.h"

#include "sources/zip.h"

/* Each level costs stack space, and real packages nest once or twice. */
enum { DEEPEST_PACKAGE = 16 };

void lade_package_cache_clear(lade_package_cache *cache)
{
    lade_source_release(cache->package);
    cache->package = NULL;
}

/* Replaces `*package` with the one at `member` in it, through as many levels as that names. */
static lade_status descend(lade_source **package, lade_path *member, const char *path,
                           lade_error *err)
{
    for (int depth = 1; depth < DEEPEST_PACKAGE; depth++) {
        lade_path name, rest;
        bool deeper = lade_path_split_package(&name, &rest, member->text);
        lade_source *outer = *package;
        lade_file file = {0};
        *package = NULL;
        lade_status status =
            outer->ops->open(&file, outer, lade_path_key(deeper ? &name : member), err);
        if (!status)
            status = lade_zip_source_open(package, &file, path, NULL, err);
        lade_source_release(outer);
        if (status || !deeper)
            return status;
        *member = rest;
    }
    lade_source_release(*package);
    *package = NULL;
    return lade_fail(err, LADE_LIMIT, "packages nest over %d deep in %s", DEEPEST_PACKAGE, path);
}

lade_status lade_package_open(lade_source **out, const lade_stack *stack, const char *path,
                              lade_package_cache *cache, lade_error *err)
{
    *out = NULL;
    if (cache && cache->package && cache->stack == stack && strcmp(cache->path.text, path) == 0) {
        *out = lade_source_retain(cache->package);
        return LADE_OK;
    }
    lade_path outermost, member;
    bool nested = lade_path_split_package(&outermost, &member, path);
    const char *first = nested ? outermost.text : path;
    lade_file file;
    lade_status status = lade_stack_open(&file, stack, lade_key_of_string(first), err);
    if (!status)
        status = lade_zip_source_open(out, &file, first, NULL, err);
    if (!status && nested)
        status = descend(out, &member, path, err);
    if (!status && cache) {
        lade_package_cache_clear(cache);
        cache->stack = stack;
        cache->package = lade_source_retain(*out);
        lade_path_child(&cache->path, "", path);
    }
    return status;
}

static lade_status open_member(lade_asset *out, const lade_stack *stack, const char *path,
                               lade_package_cache *cache, lade_error *err)
{
    lade_path package, member;
    lade_path_split_innermost(&package, &member, path);
    lade_status status = lade_package_open(&out->package, stack, package.text, cache, err);
    if (!status)
        status = out->package->ops->open(&out->file, out->package, lade_path_key(&member), err);
    if (status)
        lade_asset_close(out);
    return status;
}

static bool is_member(lade_key path)
{
    return path.length && path.text[path.length - 1] == ']' &&
           lade_path_split_package(NULL, NULL, path.text);
}

lade_status lade_asset_open(lade_asset *out, const lade_stack *stack, lade_key path,
                            lade_package_cache *cache, lade_error *err)
{
    *out = (lade_asset){0};
    return is_member(path) ? open_member(out, stack, path.text, cache, err)
                           : lade_stack_open(&out->file, stack, path, err);
}

lade_status lade_asset_stat(uint64_t *size, const lade_stack *stack, lade_key path,
                            lade_package_cache *cache, lade_error *err)
{
    if (!is_member(path))
        return lade_stack_stat(size, stack, path, err);
    lade_asset asset;
    lade_status status = lade_asset_open(&asset, stack, path, cache, err);
    *size = asset.file.size;
    lade_asset_close(&asset);
    return status;
}

void lade_asset_close(lade_asset *asset)
{
    lade_file_close(&asset->file);
    lade_source_release(asset->package);
    asset->package = NULL;
}

lade_status lade_asset_read_document(lade_bytes *out, const lade_stack *stack, const char *path,
                                     lade_error *err)
{
    *out = (lade_bytes){0};
    lade_asset asset;
    lade_status status = lade_asset_open(&asset, stack, lade_key_of_string(path), NULL, err);
    if (!status)
        status = lade_file_read_all(out, &asset.file, path, stack->arena.env->limits.document_bytes,
                                    "document_bytes", err);
    lade_asset_close(&asset);
    return status;
}
