/* KHR_animation_pointer may drive a material's factors and texture transforms. Once those have gone
 * into its pictures, the animation applies them a second time. */
#include "codec/gltf/write/draft.h"

#include "base/text.h"

/* One step of a JSON pointer, which *path is moved past. */
static const tree *step_into(draft *d, const tree *owner, const char **path) {
    size_t length = strcspn(++*path, "/");
    const char *step = surf_arena_copy(d->arena, *path, length);
    *path += length;
    if (!owner || !step) return NULL;
    return owner->kind == TREE_LIST ? tree_at(owner, tree_index(tree_word(d->arena, step)))
                                    : tree_get(owner, step);
}

static bool has_changed(draft *d, const char *pointer) {
    const tree *was = d->source, *now = d->root;
    while (*pointer && was && now) {
        const char *same = pointer;
        was = step_into(d, was, &same);
        now = step_into(d, now, &pointer);
    }
    if (!was || !now) return was != now;
    const char *before = tree_spelling(was), *after = tree_spelling(now);
    return before && after && strcmp(before, after) != 0;
}

void draft_check_pointers(draft *d) {
    const tree *animations = tree_get(d->source, "animations");
    for (uint32_t a = 0; a < tree_count(animations) && draft_ok(d); a++) {
        const tree *channels = tree_get(animations->items[a], "channels");
        for (uint32_t c = 0; c < tree_count(channels); c++) {
            const tree *extensions = tree_get(tree_get(channels->items[c], "target"), "extensions");
            const char *pointer =
                tree_string(tree_get(tree_get(extensions, "KHR_animation_pointer"), "pointer"));
            if (!pointer || !surf_starts_with(pointer, "/materials/") || !has_changed(d, pointer))
                continue;
            surf_warn(d->ctx,
                      "an animation drives %.200s, which has gone into the material's new "
                      "pictures, so it will look different; leave that material out of the job",
                      pointer);
            return;
        }
    }
}
