/* glTF models. */
#include "model.h"

static void put_floats(const char *key, const float *values, size_t count)
{
    begin_list(key);
    for (size_t i = 0; i < count; i++)
        put_number(NULL, values[i]);
    end();
}

static void put_image(const char *key, const lade_model_image *image)
{
    if (!begin_shared(key, image))
        return;
    put_text("name", image->name);
    put_text("address", image->address);
    put_array("data", ELEMENT_U8, image->data, image->size);
    put_text("mimeType", image->mime_type);
    end();
}

static void put_texture(const char *key, const lade_model_texture *texture)
{
    if (!begin_shared(key, texture))
        return;
    put_image("image", texture->image);
    put_number("texcoord", texture->texcoord);
    put_floats("offset", texture->offset, 2);
    put_number("rotation", texture->rotation);
    put_floats("scale", texture->scale, 2);
    put_number("wrapS", texture->wrap_s);
    put_number("wrapT", texture->wrap_t);
    put_number("minFilter", texture->min_filter);
    put_number("magFilter", texture->mag_filter);
    end();
}

static void put_material(const char *key, const lade_model_material *material)
{
    static const char *const alphas[] = {"opaque", "mask", "blend"};
    if (!begin_shared(key, material))
        return;
    put_text("name", material->name);
    put_floats("baseColor", material->base_color, 4);
    put_number("metallic", material->metallic);
    put_number("roughness", material->roughness);
    put_floats("emissive", material->emissive, 3);
    put_number("emissiveStrength", material->emissive_strength);
    put_number("normalScale", material->normal_scale);
    put_number("occlusionStrength", material->occlusion_strength);
    put_text("alpha", alphas[material->alpha]);
    put_number("alphaCutoff", material->alpha_cutoff);
    put_bool("doubleSided", material->double_sided);
    put_bool("unlit", material->unlit);
    put_texture("baseColorTexture", material->base_color_texture);
    put_texture("metallicRoughnessTexture", material->metallic_roughness_texture);
    put_texture("normalTexture", material->normal_texture);
    put_texture("occlusionTexture", material->occlusion_texture);
    put_texture("emissiveTexture", material->emissive_texture);
    end();
}

void lade_web_put_primitive(const char *key, const lade_model_primitive *primitive)
{
    if (!begin_shared(key, primitive))
        return;
    size_t count = primitive->vertex_count;
    put_text("label", primitive->label);
    put_number("mode", primitive->mode);
    put_array("positions", ELEMENT_F32, primitive->positions, 3 * count);
    put_array("normals", ELEMENT_F32, primitive->normals, 3 * count);
    put_array("tangents", ELEMENT_F32, primitive->tangents, 4 * count);
    begin_list("texcoords");
    put_array(NULL, ELEMENT_F32, primitive->texcoords[0], 2 * count);
    put_array(NULL, ELEMENT_F32, primitive->texcoords[1], 2 * count);
    end();
    put_array("colors", ELEMENT_F32, primitive->colors, 4 * count);
    put_array("indices", ELEMENT_U32, primitive->indices, primitive->index_count);
    put_floats("min", primitive->min, 3);
    put_floats("max", primitive->max, 3);
    put_material("material", primitive->material);
    end();
}

static void put_mesh(const char *key, const lade_model_mesh *mesh)
{
    if (!begin_shared(key, mesh))
        return;
    put_text("name", mesh->name);
    begin_list("primitives");
    for (size_t i = 0; i < mesh->primitive_count; i++)
        lade_web_put_primitive(NULL, mesh->primitives[i]);
    end();
    end();
}

static void put_light(const char *key, const lade_model_light *light)
{
    static const char *const types[] = {"directional", "point", "spot"};
    if (!begin_shared(key, light))
        return;
    put_text("name", light->name);
    put_text("type", types[light->type]);
    put_floats("color", light->color, 3);
    put_number("intensity", light->intensity);
    put_number("range", light->range);
    put_number("innerCone", light->inner_cone);
    put_number("outerCone", light->outer_cone);
    end();
}

static void put_node_numbers(const char *key, const lade_model_node *const *nodes, size_t count)
{
    begin_list(key);
    for (size_t i = 0; i < count; i++)
        put_index(NULL, nodes[i]);
    end();
}

static void put_node(const lade_model_node *node)
{
    begin_object(NULL);
    put_text("name", node->name);
    put_index("parent", node->parent);
    put_node_numbers("children", node->children, node->child_count);
    put_floats("local", node->local, 16);
    put_floats("world", node->world, 16);
    put_mesh("mesh", node->mesh);
    put_light("light", node->light);
    end();
}

void lade_web_put_model_scene(const char *key, const lade_model_scene *scene)
{
    if (!begin_shared(key, scene))
        return;
    put_text("name", scene->name);
    put_text("label", scene->label);
    put_node_numbers("roots", scene->roots, scene->root_count);
    end();
}

void lade_web_put_model(const char *key, const lade_model *model)
{
    if (!begin_shared(key, model))
        return;
    for (size_t i = 0; i < lade_model_node_count(model); i++)
        set_index(lade_model_node_at(model, i), i);
    begin_list("nodes");
    for (size_t i = 0; i < lade_model_node_count(model); i++)
        put_node(lade_model_node_at(model, i));
    end();
    begin_list("meshes");
    for (size_t i = 0; i < lade_model_mesh_count(model); i++)
        put_mesh(NULL, lade_model_mesh_at(model, i));
    end();
    begin_list("scenes");
    for (size_t i = 0; i < lade_model_scene_count(model); i++)
        lade_web_put_model_scene(NULL, lade_model_scene_at(model, i));
    end();
    const lade_model_scene *scene;
    lade_web_put_model_scene("scene",
                             lade_model_pick_scene(&scene, model, "", NULL) ? NULL : scene);
    end();
}

EXPORT(loadModel, lade_context *context, const char *address)
{
    lade_model *model;
    lade_error err;
    if (!lade_web_check(lade_model_load(&model, context, address, &err), &err))
        return;
    lade_web_put_model(NULL, model);
    lade_model_free(model);
}
