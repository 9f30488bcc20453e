/* What becomes of each extension. surftool-models(7) has the same as a table. One that is not
 * listed here is kept, unless the file requires it. */
#include "codec/gltf/file.h"

#include "base/text.h"

typedef enum treatment {
    KEPT,         /* it is read, or makes no difference to a result */
    UNREAD,       /* it changes what a renderer shows, so every job warns */
    UNREAD_LIGHT, /* likewise, for jobs that use the model's lights */
    COMPRESSED    /* only a plain copy beside it can be read */
} treatment;

/* By the start of the name; the first that fits counts. */
static const struct {
    const char *start;
    treatment treatment;
} extensions[] = {{"KHR_materials_displacement", UNREAD},
                  {"KHR_materials_common", UNREAD},
                  {"KHR_texture_procedurals", UNREAD},
                  {"EXT_texture_procedurals", UNREAD},
                  {"KHR_techniques_webgl", UNREAD},
                  {"KHR_gaussian_splatting", UNREAD},
                  {"NV_materials_mdl", UNREAD},
                  {"NV_displacement_micromap", UNREAD},
                  {"EXT_lights_", UNREAD_LIGHT},
                  {"KHR_lights_area", UNREAD_LIGHT},
                  {"KHR_draco_mesh_compression", COMPRESSED},
                  {"EXT_meshopt_compression", COMPRESSED},
                  {"KHR_meshopt_compression", COMPRESSED},
                  {"KHR_materials_", KEPT},
                  {"KHR_texture_", KEPT},
                  {"EXT_texture_", KEPT},
                  {"MSFT_texture_", KEPT},
                  {"KHR_lights_punctual", KEPT},
                  {"KHR_mesh_quantization", KEPT},
                  {"EXT_mesh_gpu_instancing", KEPT},
                  {"KHR_node_", KEPT},
                  {"KHR_animation_pointer", KEPT},
                  {"KHR_interactivity", KEPT},
                  {"KHR_xmp", KEPT},
                  {"KHR_audio", KEPT},
                  {"KHR_physics_rigid_bodies", KEPT},
                  {"KHR_implicit_shapes", KEPT},
                  {"EXT_mesh_manifold", KEPT},
                  {"EXT_mesh_features", KEPT},
                  {"EXT_instance_features", KEPT},
                  {"EXT_structural_metadata", KEPT},
                  {"MSFT_lod", KEPT},
                  {"MSFT_packing_", KEPT},
                  {GLTF_LIGHTMAP, KEPT}};

/* -1 for one that is not known. */
static int treatment_of(const char *name) {
    for (size_t i = 0; name && i < SURF_COUNT(extensions); i++)
        if (surf_starts_with(name, extensions[i].start)) return (int)extensions[i].treatment;
    return -1;
}

void gltf_refuse_compression(gltf_item where, const char *extension) {
    gltf_fail(where,
              "it requires the extension %.80s, which is not supported; export it without Draco or "
              "meshopt compression",
              extension);
}

void gltf_check_extensions(gltf_file *file, gltf_notes *notes) {
    gltf_item root = gltf_root(file);
    json_t *required = gltf_array(root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        int found = treatment_of(name);
        if (found == COMPRESSED)
            gltf_refuse_compression(root, name);
        else if (found < 0)
            gltf_fail(root,
                      "it requires the extension %.80s, which is not supported; export it without "
                      "that extension",
                      name ? name : "?");
    }
    json_t *used = json_object_get(file->root, "extensionsUsed");
    for (size_t i = json_array_size(used); i--;) {
        const char *name = json_string_value(json_array_get(used, i));
        if (treatment_of(name) == UNREAD) notes->unread = name;
        if (treatment_of(name) == UNREAD_LIGHT) notes->unread_lights = name;
    }
}
