/* The public calls that both methods answer. */
#include "ops/wetsim/canvas.h"

const surf_option surf_wet_ground_options[] = {
    {SURF_TAG(surf_wet_ground)},
    {"base_color", SURF_VALUE(surf_wet_ground, base_color), .max = 1,
     .inits = SURF_INITS(0.78, 0.66, 0.60, 1),
     .help = "The colour under the liquid, where `input` gives no albedo."},
    {"base_roughness", SURF_VALUE(surf_wet_ground, base_roughness), .init = 0.55, .max = 1,
     .help = "The roughness under the liquid, where `input` gives none."},
    {"base_metallic", SURF_VALUE(surf_wet_ground, base_metallic), .max = 1,
     .help = "How metallic the ground is, where `input` does not say."},
    {"meters_per_uv", SURF_VALUE(surf_wet_ground, meters_per_uv), .init = 1, .min = 0.001,
     .max = 1000, .help = "The metres across the picture's width."},
    {0},
};

static const surf_option sized_ground_options[] = {
    {SURF_SPLICE(surf_wet_ground, struct_size, surf_wet_ground_options)},
    {"width", SURF_VALUE(surf_wet_ground, width), .init = 128, .min = 1, .max = SURF_MAX_SIDE},
    {"height", SURF_VALUE(surf_wet_ground, height), .init = 128, .min = 1, .max = SURF_MAX_SIDE},
    {0},
};

void surf_wet_ground_init(surf_wet_ground *ground, size_t size) {
    SURF_PARAMS_INIT(sized_ground_options, surf_wet_ground, ground, size);
}

static surf_status check_picture(const surf_wet_ground *ground, const surf_image *image,
                                 surf_format format, const char *name, surf_error *err) {
    if (!image || (image->width == ground->width && image->height == ground->height &&
                   image->format == format))
        return SURF_OK;
    const char *wanted = format == SURF_RGBA8 ? "RGBA8" : format == SURF_GREY8 ? "GREY8" : "GREY16";
    return surf_fail(err, SURF_E_ARGUMENT, "%s must be a %u x %u picture in the format %s", name,
                     ground->width, ground->height, wanted);
}

surf_status surf_wet_begin(surf_wet *canvas, const surf_wet_method *method, surf_context *ctx,
                           const surf_wet_ground *ground, surf_error *err) {
    *canvas = (surf_wet){.method = method, .ctx = ctx};
    canvas->world_to_model[0] = canvas->world_to_model[5] = canvas->world_to_model[10] = 1;
    if (!ctx) return surf_fail(err, SURF_E_ARGUMENT, "a canvas needs a context");
    surf_wet_ground *own = &canvas->ground;
    SURF_TRY(surf_params_adopt(sized_ground_options, ground, own, sizeof *own, err));
    SURF_TRY(check_picture(own, own->albedo, SURF_RGBA8, "the ground's albedo", err));
    SURF_TRY(check_picture(own, own->orm, SURF_RGBA8, "the ground's orm", err));
    SURF_TRY(check_picture(own, own->normal, SURF_RGBA8, "the ground's normal", err));
    return check_picture(own, own->height_map, SURF_GREY16, "the ground's height_map", err);
}

void surf_wet_destroy(surf_wet *canvas) {
    if (canvas) canvas->method->destroy(canvas);
}

/* ---- Time and state -------------------------------------------------------------------------- */

surf_status surf_wet_tick(surf_wet *canvas, uint32_t count, surf_error *err) {
    if (count > 0 && !surf_wet_is_dry(canvas)) SURF_TRY(canvas->method->tick(canvas, count, err));
    canvas->tick += count;
    return SURF_OK;
}

uint64_t surf_wet_ticks_run(const surf_wet *canvas) {
    return canvas->tick;
}

bool surf_wet_is_dry(const surf_wet *canvas) {
    return canvas->method->is_dry(canvas);
}

surf_status surf_wet_read(surf_wet *canvas, uint32_t left, uint32_t top, uint32_t width,
                          uint32_t height, uint8_t *amounts, uint16_t *ages, surf_error *err) {
    const surf_wet_ground *ground = &canvas->ground;
    if ((uint64_t)left + width > ground->width || (uint64_t)top + height > ground->height)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "%u x %u texels from (%u, %u) do not lie within the %u x %u canvas", width,
                         height, left, top, ground->width, ground->height);
    if (width == 0 || height == 0) return SURF_OK;
    surf_wet_rect rect = {left, top, width, height};
    return canvas->method->read(canvas, rect, amounts, ages, err);
}

uint64_t surf_wet_digest(const surf_wet *canvas) {
    return canvas->method->digest(canvas);
}

double surf_wet_area(const surf_wet *canvas) {
    return canvas->method->area(canvas);
}

/* ---- Pictures -------------------------------------------------------------------------------- */

surf_status surf_wet_draw(surf_wet *canvas, const surf_wet_target *targets, size_t count,
                          surf_error *err) {
    surf_image *layers[SURF_WET_LAYERS] = {0};
    for (size_t i = 0; i < count; i++) {
        uint32_t layer = targets[i].layer;
        if (layer >= canvas->method->layer_count)
            return surf_fail(err, SURF_E_ARGUMENT, "the %s method does not draw layer %u",
                             canvas->method->name, layer);
        if (!targets[i].image || layers[layer])
            return surf_fail(err, SURF_E_ARGUMENT, "layer %u needs exactly one picture", layer);
        layers[layer] = targets[i].image;
        SURF_TRY(check_picture(&canvas->ground, layers[layer], surf_wet_layer_format(layer),
                               "a target", err));
    }
    return count > 0 ? canvas->method->draw(canvas, layers, err) : SURF_OK;
}

surf_status surf_wet_flush(surf_wet *canvas, const surf_wet_target *targets, size_t count,
                           uint64_t *since, surf_error *err) {
    if (since) *since = SURF_WET_UNCHANGED;
    if (canvas->changed_since == SURF_WET_UNCHANGED) return SURF_OK;
    SURF_TRY(surf_wet_draw(canvas, targets, count, err));
    if (since) *since = canvas->changed_since;
    canvas->changed_since = SURF_WET_UNCHANGED;
    return SURF_OK;
}

/* Canvases are made at different times, so each is judged by its own clock. */
static bool waited_longer(surf_wet *const *canvases, size_t a, size_t b) {
    uint64_t first = canvases[a]->tick - canvases[a]->changed_since;
    uint64_t second = canvases[b]->tick - canvases[b]->changed_since;
    return first != second ? first > second : a < b;
}

static void sift_down(surf_wet *const *canvases, size_t *heap, size_t count, size_t at) {
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        if (child + 1 < count && waited_longer(canvases, heap[child], heap[child + 1])) child++;
        if (!waited_longer(canvases, heap[at], heap[child])) return;
        size_t swapped = heap[at];
        heap[at] = heap[child];
        heap[child] = swapped;
    }
}

size_t surf_wet_pick_flushes(surf_wet *const *canvases, size_t count, uint64_t texel_budget,
                             size_t *chosen) {
    size_t waiting = 0;
    for (size_t i = 0; i < count; i++)
        if (canvases[i] && canvases[i]->changed_since != SURF_WET_UNCHANGED) chosen[waiting++] = i;
    /* A heap sort, since a game calls this every frame and it must not allocate. */
    for (size_t i = waiting / 2; i-- > 0;) sift_down(canvases, chosen, waiting, i);
    for (size_t end = waiting; end-- > 1;) {
        size_t latest = chosen[0];
        chosen[0] = chosen[end];
        chosen[end] = latest;
        sift_down(canvases, chosen, end, 0);
    }
    uint64_t texels = 0;
    for (size_t taken = 0; taken < waiting; taken++) {
        const surf_wet_ground *ground = &canvases[chosen[taken]]->ground;
        texels += (uint64_t)ground->width * ground->height;
        if (taken > 0 && texels > texel_budget) return taken;
    }
    return waiting;
}
