#include "ops/wetsim/film/sheet.h"

#include "base/parallel.h"
#include "geom/asset/model.h"
#include "geom/uv/texel_map.h"
#include "ops/wetsim/film/cut.h"

#include <stdlib.h>

/* A texel takes samples this close, in cells, so that a small picture is a large one scaled down.
 */
#define SAMPLE_SPACING 0.7F
#define FINEST_SPACING 0.02F
#define MOST_FLAT_SAMPLES 32 /* each way */
#define MOST_MODEL_SAMPLES 8
#define FULL_AMOUNT 0.5F /* a millimetre */
#define LEAST_COVER 0.1F /* that has any amount */

typedef struct shading {
    film_sheet *sheet;
    film_view view;
    uint32_t *tiles; /* those to shade */
} shading;

bool surf_film_footing(const film *f, uint32_t x, uint32_t y, film_footing *footing) {
    const film_grid *grid = &f->grid;
    float width = (float)f->canvas.ground.width, height = (float)f->canvas.ground.height;
    if (!grid->model) {
        float across = (float)grid->span[0] / width, down = (float)grid->span[1] / height;
        *footing = (film_footing){{((float)x + 0.5F) * across, ((float)y + 0.5F) * down, 0.5F},
                                  {0, 0, 1},
                                  {{across, 0, 0}, {0, down, 0}},
                                  0};
        return true;
    }
    surf_texel texel;
    if (!surf_texel_at(f->texels, x, y, &texel)) return false;
    if (footing->triangle != texel.triangle) {
        surf_vec3 axes[2];
        bool spread = surf_film_uv_axes(grid, texel.triangle, axes);
        footing->steps[0] = spread ? surf_scale(axes[0], 1 / width) : (surf_vec3){0};
        footing->steps[1] = spread ? surf_scale(axes[1], 1 / height) : (surf_vec3){0};
        footing->triangle = texel.triangle;
    }
    const surf_model *model = grid->model->model;
    size_t corners = 3 * (size_t)texel.triangle;
    float u = texel.weights[1], v = texel.weights[2];
    footing->position = film_from_model(grid, surf_blend3(&model->positions[corners], u, v));
    footing->normal = surf_blend3(&model->normals[corners], u, v);
    return true;
}

static void add_coat(film_coat *sum, const film_coat *coat) {
    sum->light.through = surf_add(sum->light.through, coat->light.through);
    sum->light.own = surf_add(sum->light.own, coat->light.own);
    sum->light.hidden += coat->light.hidden;
    sum->cover += coat->cover;
    sum->damp += coat->damp;
    sum->veil += coat->veil;
    sum->roughness += coat->roughness;
    sum->level += coat->level;
    sum->height += coat->height;
    sum->amount += coat->amount;
    sum->age += coat->age;
    sum->still += coat->still;
    sum->flood += coat->flood;
}

static film_coat weakened(film_coat c, float share) {
    return (film_coat){film_mix_light(FILM_BARE.light, c.light, share),
                       c.cover * share,
                       c.damp * share,
                       c.veil * share,
                       c.roughness * share,
                       c.level * share,
                       c.height * share,
                       c.amount * share,
                       c.age * share,
                       c.still * share,
                       c.flood * share};
}

/* `sum` is that of the `coated` samples among `count`. */
static film_texel pack(const film_coat *sum, int coated, int count) {
    float share = 1 / (float)count;
    film_texel texel = {.hidden = surf_unit_to_u16(sum->light.hidden * share),
                        .damp = surf_unit_to_u16(sum->damp * share),
                        .veil = surf_unit_to_u16(sum->veil * share),
                        .roughness = surf_unit_to_u16(sum->roughness * share),
                        .level = surf_unit_to_u16(sum->level * share),
                        .height = surf_unit_to_u16(sum->height * share / FILM_TALLEST),
                        .still = surf_unit_to_u16(sum->still * share),
                        .flood = surf_unit_to_u16(sum->flood * share / FILM_DEEPEST)};
    for (int i = 0; i < 3; i++) {
        texel.stopped[i] =
            surf_unit_to_u16(((float)coated - surf_axis(sum->light.through, i)) * share);
        texel.own[i] = surf_unit_to_u16(surf_axis(sum->light.own, i) * share);
    }
    if (sum->cover * share < LEAST_COVER) return texel;
    texel.amount = SURF_MAX(surf_unit_to_u8(sum->amount * share / FULL_AMOUNT), 1);
    texel.age = surf_unit_to_u16(sum->age / sum->cover / 65535);
    return texel;
}

/* Whether liquid may lie within this many texels. */
static bool is_near(const film_view *view, const film_footing *footing, float texels) {
    surf_vec3 a = footing->steps[0], b = footing->steps[1];
    surf_vec3 reach = {fabsf(a.x) + fabsf(b.x), fabsf(a.y) + fabsf(b.y), fabsf(a.z) + fabsf(b.z)};
    return surf_film_is_near(view, footing->position, surf_scale(reach, texels));
}

bool surf_film_shade_sample(photo_reader *reader, film_sample *sample, bool *astray,
                            film_coat *coat) {
    const film_cell *cell =
        surf_film_find_cell(&reader->film.finder, sample->probe.position, astray);
    if (reader->film.view->film->photo)
        return !*astray && surf_photo_coat(reader, cell, sample, coat);
    return cell && cell->outlines && surf_film_coat(&reader->film, cell, sample, coat);
}

/* False if the texel is bare. `middle` is a sample at its centre. */
static bool shade_texel(photo_reader *reader, const film_footing *footing, film_sample middle,
                        float strength, film_texel *texel) {
    const film *f = reader->film.view->film;
    float most = f->grid.model ? MOST_MODEL_SAMPLES : MOST_FLAT_SAMPLES;
    int counts[2], coated = 0, count = 0;
    for (int i = 0; i < 2; i++) {
        float length = surf_length(footing->steps[i]);
        counts[i] = (int)SURF_MIN(length / SAMPLE_SPACING + 1, most);
        middle.spacing =
            SURF_MAX(middle.spacing, SURF_MIN(length / (float)counts[i], SAMPLE_SPACING));
    }
    film_coat sum = {0}, coat;
    for (int row = 0; row < counts[1]; row++)
        for (int column = 0; column < counts[0]; column++) {
            float x = ((float)column + 0.5F) / (float)counts[0] - 0.5F;
            float y = ((float)row + 0.5F) / (float)counts[1] - 0.5F;
            film_sample sample = middle;
            sample.probe.position = surf_along(surf_along(footing->position, footing->steps[0], x),
                                               footing->steps[1], y);
            sample.uv.x += x / (float)f->canvas.ground.width;
            sample.uv.y += y / (float)f->canvas.ground.height;
            bool astray, wet = surf_film_shade_sample(reader, &sample, &astray, &coat);
            count += !astray;
            if (!wet) continue;
            if (strength < 1) coat = weakened(coat, strength);
            add_coat(&sum, &coat);
            coated++;
        }
    if (coated) *texel = pack(&sum, coated, count);
    return coated;
}

static film_sample sample_texel(const film *f, const film_footing *footing, uint32_t x,
                                uint32_t y) {
    float width = (float)f->canvas.ground.width, height = (float)f->canvas.ground.height;
    film_sample sample = {{.position = footing->position, .normal = footing->normal},
                          {((float)x + 0.5F) / width, ((float)y + 0.5F) / height},
                          .spacing = FINEST_SPACING};
    if (!f->photo) return sample;
    sample.porosity = surf_photo_porosity(f->photo, footing->triangle, x, y);
    if (f->grid.height_map)
        sample.uv_per_cell = (surf_vec2){1 / (surf_length(footing->steps[0]) * width + 1),
                                         1 / (surf_length(footing->steps[1]) * height + 1)};
    return sample;
}

/* How strongly liquid shows at a texel. An asset's cut-outs, such as the air around a leaf, hold
 * none. */
static float strength_at(const film *f, uint32_t triangle, uint32_t x, uint32_t y) {
    if (!f->grid.materials) return 1;
    const surf_model *model = f->grid.model->model;
    const surf_material *material = &model->materials[model->material_of[triangle]];
    const surf_image *albedo = f->canvas.ground.albedo;
    if (albedo && material->alpha_mode != SURF_ALPHA_OPAQUE) {
        float alpha = (float)((const uint8_t *)surf_image_row(albedo, y))[4 * (size_t)x + 3] / 255 *
                      material->base_color.a;
        if (material->alpha_mode == SURF_ALPHA_MASK ? alpha < material->alpha_cutoff : alpha == 0)
            return 0;
    }
    return f->grid.materials[model->material_of[triangle]].amount;
}

static surf_status shade_tile(void *user, surf_chunk chunk, surf_error *err) {
    const shading *s = user;
    const film *f = s->sheet->film;
    const surf_wet_ground *ground = &f->canvas.ground;
    uint32_t index = s->tiles[chunk.index];
    uint32_t left = index % s->sheet->columns * FILM_TILE,
             top = index / s->sheet->columns * FILM_TILE;
    film_texel **tile = &s->sheet->tiles[index], texel;
    photo_reader reader = surf_photo_reader(&s->view);
    film_footing footing = {.triangle = UINT32_MAX};
    for (uint32_t y = top; y < SURF_MIN(top + FILM_TILE, ground->height); y++)
        for (uint32_t x = left; x < SURF_MIN(left + FILM_TILE, ground->width); x++) {
            if (!surf_film_footing(f, x, y, &footing) || !is_near(&s->view, &footing, 0.5F))
                continue;
            float strength = strength_at(f, footing.triangle, x, y);
            if (strength == 0 ||
                !shade_texel(&reader, &footing, sample_texel(f, &footing, x, y), strength, &texel))
                continue;
            if (!*tile) *tile = calloc((size_t)FILM_TILE * FILM_TILE, sizeof texel);
            if (!*tile) return surf_out_of_memory(err);
            (*tile)[(y - top) * FILM_TILE + x - left] = texel;
        }
    return SURF_OK;
}

/* A tile of a model may lie anywhere, so its texels are asked one by one. */
static bool tile_is_near(const film_view *view, uint32_t column, uint32_t row) {
    film_footing middle = {.triangle = UINT32_MAX};
    return view->film->grid.model ||
           (surf_film_footing(view->film, column * FILM_TILE + FILM_TILE / 2,
                              row * FILM_TILE + FILM_TILE / 2, &middle) &&
            is_near(view, &middle, FILM_TILE / 2.0F + 1));
}

static surf_status map_texels(film *f, surf_error *err) {
    surf_texel_params params = {.width = f->canvas.ground.width,
                                .height = f->canvas.ground.height,
                                .chosen = f->chosen_triangles};
    SURF_TRY(surf_texel_map_create(f->canvas.ctx, f->grid.model->model, &params, &f->texels, err));
    uint64_t twice = f->texels->overlapping_texels + f->texels->shared_texels;
    if (!f->chosen_triangles && twice * 100 > f->texels->inside_texels)
        surf_warn(
            f->canvas.ctx,
            "the model's UVs overlap on %.0f%% of its texels, which show the liquid of their "
            "first triangle only; give it UVs that do not overlap, or write it back as a `.glb`",
            100 * (double)twice / (double)f->texels->inside_texels);
    return SURF_OK;
}

/* Each sample asks every shape of its cell, so a heap of specks in a large picture is slow. */
static surf_status check_cost(const film *f, surf_error *err) {
    double texels = (double)f->canvas.ground.width * f->canvas.ground.height;
    double steps = (double)f->outline_count * texels / SURF_MAX(f->grid.area, 1.0F);
    if (steps <= (double)FILM_MAX_STEPS) return SURF_OK;
    return surf_fail(err, SURF_E_LIMIT,
                     "shading would take %.0f steps, past the limit of %.0f; use fewer drops, or "
                     "a smaller `size`",
                     steps, (double)FILM_MAX_STEPS);
}

static surf_status shade_tiles(shading *s, surf_wet_rect rect, surf_error *err) {
    const film *f = s->sheet->film;
    SURF_TRY(surf_film_view_make(f, &s->view, err));
    size_t count = 0;
    for (uint32_t row = rect.top / FILM_TILE; row * FILM_TILE < rect.top + rect.height; row++)
        for (uint32_t column = rect.left / FILM_TILE; column * FILM_TILE < rect.left + rect.width;
             column++)
            if (tile_is_near(&s->view, column, row))
                s->tiles[count++] = row * s->sheet->columns + column;
    return surf_parallel_try(f->canvas.ctx, "shading", count, 1, shade_tile, s, err);
}

surf_status surf_film_sheet_make(film *f, surf_wet_rect rect, film_sheet *sheet, surf_error *err) {
    *sheet = (film_sheet){f, (uint32_t)surf_ceil_div(f->canvas.ground.width, FILM_TILE),
                          (uint32_t)surf_ceil_div(f->canvas.ground.height, FILM_TILE), NULL};
    if (f->photo) surf_photo_settle(f->photo);
    SURF_TRY(surf_film_status(f, err));
    SURF_TRY(check_cost(f, err));
    if (f->grid.model && !f->texels) SURF_TRY(map_texels(f, err));
    size_t count = (size_t)sheet->columns * sheet->rows;
    sheet->tiles = calloc(count, sizeof(film_texel *));
    shading s = {sheet, .tiles = calloc(count, sizeof(uint32_t))};
    surf_status status = sheet->tiles && s.tiles ? SURF_OK : surf_out_of_memory(err);
    if (status == SURF_OK && (f->outlined.count || f->photo)) status = shade_tiles(&s, rect, err);
    free(s.tiles);
    surf_film_view_free(&s.view);
    if (status != SURF_OK) surf_film_sheet_free(sheet);
    return status;
}

void surf_film_sheet_free(film_sheet *sheet) {
    for (size_t i = 0; sheet->tiles && i < (size_t)sheet->columns * sheet->rows; i++)
        free(sheet->tiles[i]);
    free(sheet->tiles);
    sheet->tiles = NULL;
}

surf_status surf_film_read(surf_wet *canvas, surf_wet_rect rect, uint8_t *amounts, uint16_t *ages,
                           surf_error *err) {
    film_sheet sheet;
    SURF_TRY(surf_film_sheet_make((film *)canvas, rect, &sheet, err));
    for (uint32_t y = 0; y < rect.height; y++)
        for (uint32_t x = 0; x < rect.width; x++) {
            film_texel texel = film_sheet_texel(&sheet, rect.left + x, rect.top + y);
            if (amounts) amounts[(size_t)y * rect.width + x] = texel.amount;
            if (ages) ages[(size_t)y * rect.width + x] = texel.age;
        }
    surf_film_sheet_free(&sheet);
    return SURF_OK;
}
