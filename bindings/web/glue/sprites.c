/* Sprite sheets and stable ids. */
#include "reply.h"

static void put_rect(const char *key, lade_rect rect)
{
    begin_object(key);
    put_number("x", rect.x);
    put_number("y", rect.y);
    put_number("w", rect.w);
    put_number("h", rect.h);
    end();
}

static void put_sprite(const lade_sprite *sprite)
{
    if (!begin_shared(NULL, sprite))
        return;
    put_text("name", sprite->name);
    put_rect("rect", sprite->rect);
    put_number("pivotX", sprite->pivot_x);
    put_number("pivotY", sprite->pivot_y);
    put_bool("trimmed", sprite->trimmed);
    lade_web_put_strings("tags", sprite->tags);
    end();
}

static void put_sprites(const lade_sprite *const *sprites, size_t count)
{
    begin_list("sprites");
    for (size_t i = 0; sprites && i < count; i++)
        put_sprite(sprites[i]);
    end();
}

static void put_animation(const lade_animation *animation)
{
    begin_object(NULL);
    put_text("name", animation->name);
    begin_list("frames");
    for (size_t i = 0; i < animation->frame_count; i++)
        put_rect(NULL, animation->frames[i]);
    end();
    put_sprites(animation->sprites, animation->frame_count);
    put_number("fps", animation->fps);
    put_number("frameDurationMs", animation->frame_duration_ms);
    put_bool("flipX", animation->flip_x);
    end();
}

static void put_sheet(const lade_sheet *sheet)
{
    begin_object(NULL);
    put_text("id", sheet->id);
    put_text("kind", sheet->kind);
    put_bool("isTileset", sheet->is_tileset);
    put_text("image", sheet->image);
    put_number("imageWidth", sheet->image_width);
    put_number("imageHeight", sheet->image_height);
    put_number("tileWidth", sheet->tile_width);
    put_number("tileHeight", sheet->tile_height);
    put_number("columns", sheet->columns);
    put_number("rows", sheet->rows);
    put_number("originX", sheet->origin_x);
    put_number("originY", sheet->origin_y);
    put_number("paddingX", sheet->padding_x);
    put_number("paddingY", sheet->padding_y);
    put_sprites(sheet->sprites, sheet->sprite_count);
    begin_list("animations");
    for (size_t i = 0; i < sheet->animation_count; i++)
        put_animation(sheet->animations[i]);
    end();
    end();
}

EXPORT(sheets, lade_root *root, const char *path)
{
    lade_sheets *sheets;
    lade_diagnostics *found;
    lade_error err;
    lade_status status = lade_sheets_load(&sheets, &found, root, path, &err);
    if (!lade_web_check_document(status, &err, found))
        return;
    begin_list(NULL);
    for (size_t i = 0; lade_sheets_at(sheets, i); i++)
        put_sheet(lade_sheets_at(sheets, i));
    end();
    lade_sheets_free(sheets);
}

EXPORT(ids, lade_root *root)
{
    lade_ids *ids;
    lade_diagnostics *found;
    lade_error err;
    lade_status status = lade_ids_load(&ids, &found, root, &err);
    if (!lade_web_check_document(status, &err, found))
        return;
    begin_list(NULL);
    for (size_t i = 0; lade_ids_at(ids, i); i++) {
        const lade_id *id = lade_ids_at(ids, i);
        begin_object(NULL);
        put_number("number", id->number);
        put_text("name", id->name);
        put_text("address", id->address);
        end();
    }
    end();
    lade_ids_free(ids);
}
