/* JSON that can be changed and printed again. Numbers stay as they were spelt, so that an ID of 20
 * digits survives, and the printing is ours, so that a file's bytes are the same everywhere.
 *
 * Every call takes NULL for a tree, which stands for an absent one or for memory that ran out: a
 * run of calls needs one look at the arena's `failed`. */
#ifndef CLI_CODEC_GLTF_WRITE_TREE_H
#define CLI_CODEC_GLTF_WRITE_TREE_H

#include "base/bytes.h"
#include "base/memory.h"

#define TREE_NONE UINT32_MAX

typedef enum tree_kind {
    TREE_WORD, /* a number, true, false or null */
    TREE_TEXT,
    TREE_LIST,
    TREE_OBJECT
} tree_kind;

typedef struct tree {
    surf_arena *arena;
    const char *key; /* as a member of an object */
    const char *text;
    struct tree **items;
    uint32_t count, capacity;
    tree_kind kind;
    /* For its user. A copy keeps `origin` alone. */
    uint32_t origin;
    bool marked;
    const void *payload;
} tree;

/* The text has passed a strict parser. */
tree *tree_parse(surf_arena *arena, surf_bytes text);
void tree_print(const tree *value, surf_buffer *out);
/* A short one as text in its arena, to tell like ones by. */
const char *tree_spelling(const tree *value);

tree *tree_new(surf_arena *arena, tree_kind kind);
tree *tree_copy(const tree *value);
/* These borrow the text. Bytes that are not UTF-8 are printed as Latin-1. */
tree *tree_text(surf_arena *arena, const char *text);
tree *tree_word(surf_arena *arena, const char *word);
tree *tree_whole(surf_arena *arena, uint64_t number);
/* In the fewest digits that read back as the same float, or double. */
tree *tree_real(surf_arena *arena, double number, bool single);

static inline uint32_t tree_count(const tree *value) {
    return value ? value->count : 0;
}

static inline tree *tree_at(const tree *list, size_t index) {
    return index < tree_count(list) ? list->items[index] : NULL;
}

tree *tree_get(const tree *object, const char *key);
/* TREE_NONE unless it is a whole number below that. */
uint32_t tree_index(const tree *value);
/* NULL unless it is text. */
const char *tree_string(const tree *value);

/* Returns the item's number. */
uint32_t tree_add(tree *list, tree *item);
/* A member that is there keeps its place. Keys are borrowed. Returns `value`. */
tree *tree_set(tree *object, const char *key, tree *value);
void tree_set_whole(tree *object, const char *key, uint64_t number);
void tree_set_text(tree *object, const char *key, const char *text);
/* One number stands alone, and several are a list. */
void tree_set_floats(tree *object, const char *key, const float *values, size_t count);
/* The member, which is made if it is absent or of another kind. */
tree *tree_open(tree *object, const char *key, tree_kind kind);
void tree_remove(tree *object, const char *key);
void tree_remove_at(tree *list, size_t index);
/* Removes a member that has no items, which glTF forbids. */
void tree_prune(tree *object, const char *key);

#endif
