/* Loading a glTF model through its root. */
#include "formats/gltf/gltf.h"
#include "roots/request.h"
#include "roots/resolve.h"
#include "roots/root.h"

static lade_status resolve(lade_root **root, lade_path *path, const lade_request *model,
                           const char *reference, lade_error *err)
{
    lade_root *origin = model->stack->root;
    lade_resolve_rules rules = {.backslash = LADE_BACKSLASH_SEPARATES, .authored = true};
    lade_status status =
        lade_resolve(root, path, origin->context, origin, model->path.text, reference, rules, err);
    if (status == LADE_ESCAPES_ROOT && err)
        lade_error_set(err, status, "%s; " LADE_ESCAPE_FIX, err->message);
    return status;
}

static lade_status read_document(lade_bytes *out, const lade_request *request, lade_error *err)
{
    lade_status status = lade_asset_read_document(out, request->stack, request->path.text, err);
    if (status == LADE_MISSING)
        return lade_request_missed(request, true, err);
    return status ? lade_request_failed(request, status, err) : LADE_OK;
}

static lade_status read_buffer(lade_bytes *out, void *user, const char *reference, lade_error *err)
{
    const lade_request *model = user;
    lade_request buffer;
    lade_root *root;
    lade_status status = resolve(&root, &buffer.spelled, model, reference, err);
    if (status)
        return status;
    buffer.path = lade_path_key(&buffer.spelled);
    if (root == model->stack->root) /* the same mods as the model came from */
        buffer.stack = lade_stack_retain(model->stack);
    else
        status = lade_root_snapshot(&buffer.stack, root, err);
    return status ? status : lade_request_end(&buffer, read_document(out, &buffer, err));
}

static lade_status bind_image(const char **out, void *user, lade_arena *arena,
                              const char *reference, lade_error *err)
{
    lade_root *root;
    lade_path path;
    lade_status status = resolve(&root, &path, user, reference, err);
    if (status)
        return status;
    *out = lade_arena_format(arena, "%s%s", root->prefix, path.text);
    return *out ? LADE_OK : lade_fail_memory(err);
}

static void blame(lade_error *err, const lade_request *request, lade_bytes file, size_t offset)
{
    const char *prefix = request->stack->root->prefix, *path = request->path.text;
    if (offset == LADE_GLTF_NONE) {
        lade_error_set(err, err->status, "%s%s: %s", prefix, path, err->message);
        return;
    }
    lade_place place = lade_locate(&(lade_locator){.text = file.data, .size = file.size}, offset);
    lade_error_set(err, err->status, "%s%s:%" PRIu32 ":%" PRIu32 ": %s", prefix, path, place.line,
                   place.column, err->message);
}

lade_status lade_model_load(lade_model **out, lade_context *context, const char *address,
                            lade_error *err)
{
    *out = NULL;
    lade_request request;
    lade_status status = lade_request_at(&request, context, address, err);
    if (status)
        return status;
    lade_bytes file;
    status = read_document(&file, &request, err);
    if (status)
        return lade_request_end(&request, status);

    lade_gltf_files files = {read_buffer, bind_image, &request};
    size_t offset;
    status = lade_gltf_import(out, &offset, &context->env, file.data, file.size, &files, err);
    if (status && err)
        blame(err, &request, file, offset);
    lade_bytes_free(&file);
    return lade_request_end(&request, status);
}
