/* Comparing one pair, accepting it, and drawing it. Pairs are independent, so they run at once. */
#include "cmd/diff/diff.h"

#include "base/parallel.h"
#include "codec/picture/picture.h"
#include "sys/file.h"
#include "sys/host.h"
#include "sys/path.h"

#include <stdlib.h>

enum { GOLDEN, ACTUAL, MASK, SIDES };

typedef struct side {
    const char *path;
    surf_arena arena;
    surf_bytes file;
    surf_image *image;
} side;

/* What a pair holds while it is in hand. */
typedef struct opened {
    diff *diff;
    diff_pair *pair;
    side sides[SIDES];
    surf_image *drawn;
    surf_buffer message;
} opened;

static surf_status decode(side *s, surf_error *err) {
    surf_status status = picture_decode_any(s->file, s->path, &s->image, err);
    if (status != SURF_OK) surf_error_in_file(err, s->path);
    return status;
}

surf_status diff_read_mask(diff *d, surf_error *err) {
    side mask = {.path = d->settings->ignore};
    if (!mask.path || file_look(mask.path).kind == FILE_FOLDER) return SURF_OK;
    SURF_TRY(file_read(mask.path, FILE_SIZE_LIMIT, d->arena, &mask.file, err));
    SURF_TRY(decode(&mask, err));
    d->mask = mask.image;
    return SURF_OK;
}

static surf_status read_files(opened *o, surf_error *err) {
    const char *const paths[] = {o->pair->golden, o->pair->actual, o->pair->mask};
    for (int i = 0; i < SIDES; i++) {
        side *s = &o->sides[i];
        bool is_own = i == GOLDEN && o->diff->settings->update;
        s->path = paths[i];
        if (s->path)
            SURF_TRY((is_own ? file_read_own : file_read)(s->path, FILE_SIZE_LIMIT, &s->arena,
                                                          &s->file, err));
    }
    return SURF_OK;
}

static surf_status decode_side(void *user, surf_chunk chunk, surf_error *err) {
    opened *o = user;
    side *s = &o->sides[chunk.begin];
    surf_status status = s->path ? decode(s, err) : SURF_OK;
    /* An update is the cure for a damaged golden. */
    bool is_replaced = chunk.begin == GOLDEN && o->diff->settings->update;
    return is_replaced && status != SURF_E_MEMORY ? SURF_OK : status;
}

static surf_status decode_sides(opened *o, surf_error *err) {
    return surf_parallel_try(o->diff->ctx, NULL, o->pair->mask ? SIDES : MASK, 1, decode_side, o,
                             err);
}

static void close_pair(opened *o) {
    for (side *s = o->sides; s < o->sides + SIDES; s++) {
        surf_image_destroy(s->image);
        surf_arena_free(&s->arena);
    }
    surf_image_destroy(o->drawn);
    surf_buffer_free(&o->message);
}

static bool is_measurable(const opened *o) {
    const surf_image *a = o->sides[GOLDEN].image, *b = o->sides[ACTUAL].image;
    return a && b && surf_image_same_size(a, b);
}

/* Screenshots of a folder may have several sizes, and one mask can fit only some of them. */
static bool lacks_mask(const opened *o) {
    const diff *d = o->diff;
    return d->of_folders && d->mask && !surf_image_same_size(d->mask, o->sides[GOLDEN].image);
}

static surf_status measure(opened *o, bool draw, surf_error *err) {
    const diff_settings *s = o->diff->settings;
    surf_compare_params params;
    surf_compare_params_init(&params, sizeof params);
    if (!s->update) {
        params.tolerance = s->tolerance;
        params.shift = s->shift;
        params.ignore = o->pair->mask ? o->sides[MASK].image : lacks_mask(o) ? NULL : o->diff->mask;
    }
    surf_status status = surf_compare(o->sides[GOLDEN].image, o->sides[ACTUAL].image, &params,
                                      &o->pair->found, draw ? &o->drawn : NULL, err);
    if (status == SURF_E_ARGUMENT)
        surf_error_in_file(err, o->pair->mask ? o->pair->mask : s->ignore);
    o->pair->is_measured = status == SURF_OK;
    return status;
}

static void judge_measured(opened *o) {
    const diff_settings *s = o->diff->settings;
    const surf_difference *found = &o->pair->found;
    verdict *v = &o->pair->result;
    bool is_tolerated = found->differing <= s->max_texels ||
                        100.0 * (double)found->differing <= s->max_percent * (double)found->texels;
    bool passes = s->update ? !found->differing : is_tolerated;
    v->gist = difference_describe(&o->message, found);
    if (passes && found->largest) surf_put_text(&o->message, "; this is within the tolerances");
    if (!passes && lacks_mask(o))
        surf_put_text(&o->message, "; the mask has another size, and was not used");
    v->kind = passes ? VERDICT_SAME : VERDICT_DIFFERENT;
    v->severity = difference_severity(found);
    v->focus_x = found->largest_x;
    v->focus_y = found->largest_y;
}

static void judge_unmeasured(opened *o) {
    const diff *d = o->diff;
    const surf_image *a = o->sides[GOLDEN].image, *b = o->sides[ACTUAL].image;
    o->pair->result.kind = VERDICT_DIFFERENT;
    o->pair->result.severity = VERDICT_WHOLLY;
    if (!o->pair->actual)
        surf_put_format(&o->message, "this is missing from %s", d->actuals);
    else if (!a || !b)
        surf_put_format(&o->message, "this is new: %s has no golden for it", d->goldens);
    else
        surf_put_format(&o->message, "the sizes differ: %u x %u and %u x %u%s", a->width, a->height,
                        b->width, b->height, d->settings->out ? ", so nothing is drawn" : "");
}

static surf_status stage_file(diff *d, const char *path, surf_bytes bytes, surf_error *err) {
    stage own = {0};
    surf_status status = *path ? stage_write(&own, path, bytes, 0, err) : surf_out_of_memory(err);
    surf_mutex_lock(&d->lock);
    stage_move(&d->staged, &own);
    surf_mutex_unlock(&d->lock);
    return status;
}

static surf_status stage_drawing(opened *o, surf_error *err) {
    diff *d = o->diff;
    surf_arena *arena = &o->sides[ACTUAL].arena;
    const char *path = d->settings->out, *name = o->pair->name;
    if (d->of_folders) {
        bool is_png = picture_codec_for(name) == picture_default_codec;
        name = surf_arena_printf(arena, "%s%s", name, is_png ? "" : ".png");
        path = name ? path_join(arena, path, name) : "";
    }
    surf_buffer png = {0};
    surf_status status = picture_encode(d->ctx, o->drawn, false, &png, err);
    if (status == SURF_OK) status = stage_file(d, path, surf_buffer_bytes(&png), err);
    surf_buffer_free(&png);
    return status;
}

static surf_status stage_results(opened *o, surf_error *err) {
    diff *d = o->diff;
    side *actual = &o->sides[ACTUAL];
    bool differs = o->pair->result.kind == VERDICT_DIFFERENT;
    if (o->drawn && (differs || !d->of_folders)) SURF_TRY(stage_drawing(o, err));
    if (!d->settings->update || !differs || !actual->path) return SURF_OK;
    const picture_codec *named = picture_codec_for(d->goldens);
    if (!d->of_folders && named && named != picture_codec_of(actual->file))
        return surf_fail(err, SURF_E_ARGUMENT,
                         "--update copies %s as it is, and it is no %s file; rename %s, or use "
                         "`surftool convert`",
                         actual->path, named->title, d->goldens);
    return stage_file(
        d, d->of_folders ? path_join(&actual->arena, d->goldens, o->pair->name) : d->goldens,
        actual->file, err);
}

/* Files of the same bytes need no decoding, which is nearly all of the cost. */
static bool is_a_copy(const opened *o) {
    surf_bytes a = o->sides[GOLDEN].file, b = o->sides[ACTUAL].file;
    return o->diff->of_folders && a.size && a.size == b.size &&
           memcmp(a.data, b.data, a.size) == 0 && picture_texels(a);
}

static surf_status judge(opened *o, surf_error *err) {
    SURF_TRY(read_files(o, err));
    if (is_a_copy(o)) return SURF_OK;
    SURF_TRY(decode_sides(o, err));
    if (is_measurable(o)) {
        SURF_TRY(measure(o, o->diff->settings->out, err));
        judge_measured(o);
    } else {
        judge_unmeasured(o);
    }
    return SURF_OK;
}

static surf_status compare_pair(void *user, surf_chunk chunk, surf_error *err) {
    diff *d = user;
    diff_pair *pair = &d->pairs.items[chunk.begin];
    opened o = {d, .pair = pair};
    surf_error fault = {0};
    double start = host_seconds();
    pair->result = (verdict){.suite = d->goldens, .name = pair->name};
    surf_status judged = judge(&o, &fault);
    surf_status status = judged == SURF_OK ? stage_results(&o, err) : SURF_OK;
    surf_mutex_lock(&d->lock);
    if (judged != SURF_OK) {
        pair->error = surf_arena_copy(d->arena, &fault, sizeof fault);
        pair->result.kind = VERDICT_ERROR;
        pair->result.gist = 0;
        pair->result.message = verdict_error_text(d->arena, &fault);
    } else if (o.message.size) {
        pair->result.message = surf_arena_copy(d->arena, o.message.data, o.message.size);
    }
    if (d->arena->failed || o.message.failed) status = surf_out_of_memory(err);
    surf_mutex_unlock(&d->lock);
    pair->result.seconds = host_seconds() - start;
    close_pair(&o);
    return status;
}

surf_status diff_compare_pairs(diff *d, surf_error *err) {
    return surf_parallel_try(d->ctx, NULL, d->pairs.count, 1, compare_pair, d, err);
}

static surf_status illustrate(opened *o, surf_error *err) {
    side *golden = &o->sides[GOLDEN], *actual = &o->sides[ACTUAL];
    verdict_pictures pictures;
    SURF_TRY(read_files(o, err));
    SURF_TRY(decode_sides(o, err));
    if (is_measurable(o)) SURF_TRY(measure(o, true, err));
    SURF_TRY(difference_illustrate(o->diff->ctx, (shown_picture){golden->image, golden->file},
                                   (shown_picture){actual->image, actual->file}, o->drawn,
                                   o->pair->in_full, &actual->arena, &pictures, err));
    surf_mutex_lock(&o->diff->lock);
    o->pair->result.pictures = verdict_keep_pictures(o->diff->arena, pictures);
    bool failed = o->diff->arena->failed;
    surf_mutex_unlock(&o->diff->lock);
    return failed ? surf_out_of_memory(err) : SURF_OK;
}

static surf_status illustrate_pair(void *user, surf_chunk chunk, surf_error *err) {
    diff *d = user;
    opened o = {d, .pair = &d->pairs.items[chunk.begin]};
    surf_status status = o.pair->result.kind == VERDICT_DIFFERENT ? illustrate(&o, err) : SURF_OK;
    close_pair(&o);
    return status;
}

static int worst_first(const void *a, const void *b) {
    const diff_pair *first = *(const diff_pair *const *)a, *second = *(const diff_pair *const *)b;
    if (first->result.severity != second->result.severity)
        return first->result.severity > second->result.severity ? -1 : 1;
    return strcmp(first->name, second->name);
}

/* The report's room goes to the worst, which are known only once all have been compared. */
surf_status diff_illustrate_pairs(diff *d, surf_error *err) {
    diff_pair **order = SURF_NEW(d->arena, diff_pair *, d->pairs.count);
    if (!order) return surf_out_of_memory(err);
    size_t count = 0;
    for (size_t i = 0; i < d->pairs.count; i++)
        if (d->pairs.items[i].result.kind == VERDICT_DIFFERENT) order[count++] = &d->pairs.items[i];
    qsort(order, count, sizeof(diff_pair *), worst_first);
    uint64_t used = 0;
    for (size_t i = 0; i < count && used < VERDICT_PICTURES_LIMIT; i++) {
        order[i]->in_full = true;
        /* The drawing is taken to be as large as one of the two. */
        used += order[i]->golden ? file_look(order[i]->golden).size : 0;
        used += order[i]->actual ? 2 * file_look(order[i]->actual).size : 0;
    }
    return surf_parallel_try(d->ctx, NULL, d->pairs.count, 1, illustrate_pair, d, err);
}
