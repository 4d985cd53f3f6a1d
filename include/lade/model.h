/* A glTF 2.0 model (`.gltf` or `.glb`), decoded into plain arrays.
 *
 * A loaded model never changes, so any thread may read it. All that it hands out is valid until it
 * is freed. Only the library makes these structs, and fields may be appended to them, so they come
 * one at a time, by pointer. No name is NULL; an absent one is "". */
#ifndef LADE_MODEL_H
#define LADE_MODEL_H

#include <lade/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lade_model lade_model;

/* lade does not decode images. Each is a file, or bytes inside the model. */
typedef struct lade_model_image {
    const char *name;
    const char *address; /* bound and kept within its root, but not yet read; NULL if embedded */
    const void *data;    /* NULL unless embedded */
    size_t size;
    const char *mime_type; /* "" if the model does not say */
} lade_model_image;

/* One use of an image by a material. */
typedef struct lade_model_texture {
    const lade_model_image *image;
    uint32_t texcoord;                   /* which of a primitive's `texcoords` */
    float offset[2], rotation, scale[2]; /* of those coordinates; the angle is in radians */
    uint32_t wrap_s, wrap_t;             /* OpenGL's numbers */
    uint32_t min_filter, mag_filter;     /* the same; 0: the renderer's choice */
} lade_model_texture;

typedef enum lade_model_alpha {
    LADE_MODEL_ALPHA_OPAQUE = 0,
    LADE_MODEL_ALPHA_MASK = 1,
    LADE_MODEL_ALPHA_BLEND = 2
} lade_model_alpha;

typedef struct lade_model_material {
    const char *name;
    float base_color[4], metallic, roughness;
    float emissive[3], emissive_strength;
    float normal_scale, occlusion_strength;
    lade_model_alpha alpha;
    float alpha_cutoff;
    bool double_sided, unlit;
    /* Each is NULL if the material has none. */
    const lade_model_texture *base_color_texture, *metallic_roughness_texture, *normal_texture,
        *occlusion_texture, *emissive_texture;
} lade_model_material;

typedef enum lade_model_mode {
    LADE_MODEL_POINTS = 0,
    LADE_MODEL_LINES = 1,
    LADE_MODEL_LINE_LOOP = 2,
    LADE_MODEL_LINE_STRIP = 3,
    LADE_MODEL_TRIANGLES = 4,
    LADE_MODEL_TRIANGLE_STRIP = 5,
    LADE_MODEL_TRIANGLE_FAN = 6
} lade_model_mode;

/* The arrays have no gaps, and are NULL when the model lacks them. Primitives may share them. */
typedef struct lade_model_primitive {
    const char *label; /* "Mesh0/Primitive0" */
    lade_model_mode mode;
    size_t vertex_count;
    const float *positions;    /* x y z */
    const float *normals;      /* x y z */
    const float *tangents;     /* x y z w */
    const float *texcoords[2]; /* u v */
    const float *colors;       /* r g b a */
    size_t index_count;
    const uint32_t *indices;             /* each is below `vertex_count` */
    float min[3], max[3];                /* of the positions, before any node's transform */
    const lade_model_material *material; /* NULL: the default one */
} lade_model_primitive;

typedef struct lade_model_mesh {
    const char *name;
    size_t primitive_count;
    const lade_model_primitive *const *primitives;
} lade_model_mesh;

typedef enum lade_model_light_type {
    LADE_MODEL_LIGHT_DIRECTIONAL = 0,
    LADE_MODEL_LIGHT_POINT = 1,
    LADE_MODEL_LIGHT_SPOT = 2
} lade_model_light_type;

/* It shines along its node's -z. */
typedef struct lade_model_light {
    const char *name;
    lade_model_light_type type;
    float color[3], intensity;
    float range;                  /* 0: no end */
    float inner_cone, outer_cone; /* a spot's, in radians */
} lade_model_light;

typedef struct lade_model_node {
    const char *name;
    const struct lade_model_node *parent; /* NULL at the top */
    size_t child_count;
    const struct lade_model_node *const *children;
    float local[16], world[16];    /* column by column: to the parent's space, and the scene's */
    const lade_model_mesh *mesh;   /* or NULL */
    const lade_model_light *light; /* or NULL */
} lade_model_node;

typedef struct lade_model_scene {
    const char *name;
    const char *label; /* "Scene0" */
    size_t root_count;
    const lade_model_node *const *roots;
    size_t node_count; /* the roots and all below them */
} lade_model_scene;

/* Reads the model at `address` and the buffers that it names.
 * Ownership: free `*out` with lade_model_free. It may outlive its root and its context.
 * Threads:   any.
 * Errors:    those of a read, for the model and for each buffer; LADE_MALFORMED; LADE_UNSUPPORTED
 *            for a required extension; LADE_ESCAPES_ROOT or LADE_NOT_PORTABLE for the URI of a
 *            buffer or an image; LADE_LIMIT. */
LADE_API lade_status lade_model_load(lade_model **out, lade_context *context, const char *address,
                                     lade_error *err);

/* Accepts NULL. */
LADE_API void lade_model_free(lade_model *model);

/* The scene that `label` names ("Scene1"). With "" or NULL, the default scene, else the first.
 * Errors: LADE_MISSING, with a message that says which labels the model has. */
LADE_API lade_status lade_model_pick_scene(const lade_model_scene **out, const lade_model *model,
                                           const char *label, lade_error *err);

/* The same for a primitive ("Mesh0/Primitive1"). With "" or NULL, the first. */
LADE_API lade_status lade_model_pick_primitive(const lade_model_primitive **out,
                                               const lade_model *model, const char *label,
                                               lade_error *err);

/* In the order of the file; NULL past the end. Materials, images and lights hang from these. */
LADE_API size_t lade_model_scene_count(const lade_model *model);
LADE_API const lade_model_scene *lade_model_scene_at(const lade_model *model, size_t index);
LADE_API size_t lade_model_node_count(const lade_model *model);
LADE_API const lade_model_node *lade_model_node_at(const lade_model *model, size_t index);
LADE_API size_t lade_model_mesh_count(const lade_model *model);
LADE_API const lade_model_mesh *lade_model_mesh_at(const lade_model *model, size_t index);

#ifdef __cplusplus
}
#endif
#endif
