/* YAML as a tree of text that remembers where each value stood. Aliases and `<<` are resolved;
 * what a scalar means is left to whoever knows its key. */
#ifndef CLI_CODEC_YAML_H
#define CLI_CODEC_YAML_H

#include "base/bytes.h"
#include "base/memory.h"

#define DOC_SIZE_LIMIT ((uint64_t)64 << 20)
#define DOC_DEPTH_LIMIT 64
#define DOC_ALIAS_LIMIT 1000000

typedef enum doc_kind { DOC_TEXT, DOC_LIST, DOC_MAP } doc_kind;

typedef struct doc_node {
    uint8_t kind;   /* a doc_kind */
    bool is_empty;  /* no value was written */
    bool from_flag; /* it came from the command line, not from a file */
    uint32_t line, column;
    uint32_t count;   /* items of a list, or keys of a map */
    const char *file; /* the included file that it came from, or NULL for the recipe */
    union {
        const char *text;
        const struct doc_node *items; /* a map's are key, value, key, value... */
    };
} doc_node;

/* Reads exactly one document. */
surf_status doc_decode(surf_bytes file, bool from_flag, surf_arena *arena, doc_node *root,
                       surf_error *err);

/* The same for a file that a recipe includes. Its nodes borrow the path. */
surf_status doc_decode_included(surf_bytes file, const char *path, surf_arena *arena,
                                doc_node *root, surf_error *err);

static inline const doc_node *doc_key(const doc_node *map, size_t i) {
    return &map->items[2 * i];
}

static inline const doc_node *doc_value(const doc_node *map, size_t i) {
    return &map->items[2 * i + 1];
}

/* NULL if `map` is NULL, is no map, or has no such key. */
const doc_node *doc_get(const doc_node *map, const char *key);

#endif
