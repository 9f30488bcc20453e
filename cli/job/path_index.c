/* A path that a template stands for holds each piece of text between the placeholders. So a
 * template is filed under a piece that few others have, wherever its <stem> is, and a search looks
 * up the parts of the path that have such a piece's length. */
#include "job/path_index.h"

#include "job/template.h"

#include <stdlib.h>

/* A bucket this short is not worth avoiding, and a piece at either end is the quickest to find. */
#define SHORT_BUCKET 4

typedef struct entry {
    const struct entry *next;
    const char *pattern;
    const void *value;
    size_t count; /* from this one on */
} entry;

typedef struct piece {
    int kind;
    const char *text;
    size_t length, rivals;
} piece;

static piece piece_at(const path_index *index, int kind, const char *text) {
    size_t length = strcspn(text, TEMPLATE_MARKS);
    const entry *bucket = surf_table_get_prefix(&index->pieces[kind].buckets, text, length);
    return (piece){kind, text, length, bucket ? bucket->count : 0};
}

static piece rarest_piece(const path_index *index, const char *pattern) {
    piece best = piece_at(index, PIECE_FIRST, pattern);
    const char *at = pattern + strlen(pattern);
    for (int kind = PIECE_LAST; best.rivals >= SHORT_BUCKET; kind = PIECE_INNER, at--) {
        while (at > pattern && !strchr(TEMPLATE_MARKS, at[-1])) at--;
        if (at == pattern) break;
        piece other = piece_at(index, kind, at);
        /* Digits between two numbers are not matched one by one. */
        if (strspn(at, "0123456789") < other.length && other.rivals < best.rivals) best = other;
    }
    return best;
}

static void **slot_for(path_index *index, const char *pattern) {
    if (!strpbrk(pattern, TEMPLATE_MARKS)) return surf_table_slot(&index->exact, pattern);
    piece best = rarest_piece(index, pattern);
    piece_table *table = &index->pieces[best.kind];
    size_t known = 0;
    while (known < table->lengths.count && table->lengths.items[known] != best.length) known++;
    if (known == table->lengths.count && !SURF_PUSH(table->lengths, best.length)) return NULL;
    const char *key = surf_arena_copy(&index->arena, best.text, best.length);
    return key ? surf_table_slot(&table->buckets, key) : NULL;
}

bool path_index_add(path_index *index, const char *pattern, const void *value) {
    entry *added = SURF_NEW(&index->arena, entry, 1);
    void **slot = added ? slot_for(index, pattern) : NULL;
    if (!slot) return false;
    const entry *next = *slot;
    *added = (entry){next, pattern, value, next ? next->count + 1 : 1};
    *slot = added;
    return true;
}

static const void *first_match(const entry *e, const char *path, const void *but) {
    while (e && (e->value == but || !template_matches(e->pattern, path))) e = e->next;
    return e ? e->value : NULL;
}

const void *path_index_find(const path_index *index, const char *path, const void *but) {
    const void *found = first_match(surf_table_get(&index->exact, path), path, but);
    size_t size = strlen(path);
    for (int kind = 0; kind < PIECE_KINDS; kind++) {
        const piece_table *table = &index->pieces[kind];
        for (size_t i = 0; !found && i < table->lengths.count; i++) {
            size_t length = table->lengths.items[i];
            if (length > size) continue;
            size_t last = kind == PIECE_FIRST ? 0 : size - length;
            for (size_t at = kind == PIECE_LAST ? last : 0; !found && at <= last; at++)
                found = first_match(surf_table_get_prefix(&table->buckets, path + at, length), path,
                                    but);
        }
    }
    return found;
}

void path_index_free(path_index *index) {
    surf_table_free(&index->exact);
    for (int kind = 0; kind < PIECE_KINDS; kind++) {
        surf_table_free(&index->pieces[kind].buckets);
        free(index->pieces[kind].lengths.items);
    }
    surf_arena_free(&index->arena);
}
