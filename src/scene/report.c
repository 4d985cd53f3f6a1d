#include "scene/report.h"

#include "roots/asset.h"

/* A walk that keeps only outlines has let the text go. Without it a diagnostic lacks its line. */
static lade_status find_text(lade_scene_file *file)
{
    const lade_node *node = file->node;
    if (node->bytes) {
        file->text = (lade_locator){.text = node->bytes, .size = (size_t)node->size};
        return LADE_OK;
    }
    lade_status status =
        lade_asset_read_document(&file->document, node->owner->stack, node->path, NULL);
    file->text = (lade_locator){.text = file->document.data, .size = file->document.size};
    return status == LADE_NO_MEMORY ? status : LADE_OK;
}

lade_status lade_scene_report(lade_diagnostics *list, const lade_diagnostic *problem,
                              lade_scene_file *file, size_t offset)
{
    lade_diagnostic placed = *problem;
    placed.file = file->address;
    if (offset != LADE_USD_NO_OFFSET && !file->text.text && find_text(file))
        return LADE_NO_MEMORY;
    return offset == LADE_USD_NO_OFFSET || !file->text.text
               ? lade_diagnostics_add(list, &placed)
               : lade_diagnostics_add_at(list, &placed, &file->text, offset);
}

lade_status lade_scene_warn_left_out(lade_diagnostics *list, lade_status code,
                                     lade_scene_file *writer, const lade_usd_item *item,
                                     const char *cause, const char *fix)
{
    const char *at = *item->asset ? "@" : "";
    bool has_path = *item->path;
    char *message = lade_format(&list->env, "%s%s%s%s%s%s is left out: %s", at, item->asset, at,
                                has_path ? "<" : "", item->path, has_path ? ">" : "", cause);
    lade_diagnostic problem = {
        .severity = LADE_SEVERITY_WARNING,
        .code = code,
        .target = *item->asset ? item->asset : item->path,
        .message = message,
        .fix = fix,
    };
    lade_status status =
        message ? lade_scene_report(list, &problem, writer, item->offset) : LADE_NO_MEMORY;
    lade_free(&list->env, message);
    return status;
}

lade_status lade_scene_warn_no_prim(lade_diagnostics *list, lade_scene_file *writer,
                                    const lade_usd_item *item, const lade_usd_layer *target)
{
    if (!*lade_usd_target_path(item, target))
        return lade_scene_warn_left_out(
            list, LADE_MISSING, writer, item, "it names no prim, and the layer has no defaultPrim",
            "name the prim, as in @file@</Prim>, or give the layer a defaultPrim");
    return lade_scene_warn_left_out(list, LADE_MISSING, writer, item, "there is no such prim",
                                    *item->path ? "check the prim's path"
                                                : "check the layer's defaultPrim");
}
