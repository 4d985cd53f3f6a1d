/* Identity media, which no mod or loose file can replace. */
#include "roots/request.h"
#include "roots/root.h"

#include <lade/read.h>

static lade_status read_from_pack(lade_bytes *out, lade_root *root, lade_key path, lade_error *err)
{
    if (root->identity_fault)
        return lade_fail_with(err, root->identity_fault);
    lade_mutex_lock(&root->mutex);
    lade_source *pack = root->identity ? lade_source_retain(root->identity) : NULL;
    lade_mutex_unlock(&root->mutex);
    if (!pack && lade_root_is_closed(root))
        return lade_root_fail_retired(root, err);
    if (!pack)
        return lade_fail(err, LADE_MISSING,
                         "the root has no " LADE_IDENTITY_PACK
                         "; write it with `lade pack --identity`");
    lade_status status = lade_source_read(out, pack, path, err);
    if (status == LADE_MISSING)
        lade_error_set(err, status, "it is not in %s", pack->name);
    lade_source_release(pack);
    return status;
}

lade_status lade_root_read_identity(lade_bytes *out, lade_root *root, const char *path,
                                    lade_error *err)
{
    *out = (lade_bytes){0};
    lade_request request;
    lade_status status = lade_request_in_root(&request, root, path, err);
    if (status)
        return status;
    lade_source *loose = root->flags & LADE_MOUNT_LOOSE_IDENTITY ? request.stack->base : NULL;
    status = loose ? lade_source_read(out, loose, request.path, err) : LADE_MISSING;
    if (status == LADE_MISSING)
        status = read_from_pack(out, root, request.path, err);
    return lade_request_end(&request, lade_request_failed(&request, status, err));
}
