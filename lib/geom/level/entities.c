#include "geom/level/entities.h"

#include "base/text.h"

#include <stdlib.h>

typedef enum token_kind { TOKEN_END, TOKEN_OPEN, TOKEN_CLOSE, TOKEN_WORD, TOKEN_CUT } token_kind;

/* Words are ended in place, in a copy of the text. */
typedef struct scanner {
    char *at;
    uint32_t line;
    const char *word;
} scanner;

typedef struct entity_lists {
    SURF_ARRAY(surf_entity) entities;
    SURF_ARRAY(surf_entity_pair) pairs;
} entity_lists;

static bool is_space(char c) {
    return c != 0 && (uint8_t)c <= ' ';
}

static void skip_space_and_comments(scanner *scan) {
    for (;;) {
        for (; is_space(*scan->at); scan->at++) scan->line += *scan->at == '\n';
        if (scan->at[0] != '/' || scan->at[1] != '/') return;
        scan->at += strcspn(scan->at, "\n");
    }
}

/* \" is a quote within the text, unless it is the last of its line: paths end in \ too. */
static bool is_escaped(const char *quote) {
    return quote[-1] == '\\' && quote[1 + strcspn(quote + 1, "\"\n")] == '"';
}

static token_kind scan_quoted(scanner *scan) {
    scan->word = ++scan->at;
    for (; *scan->at != '"' || is_escaped(scan->at); scan->at++) {
        if (!*scan->at) return TOKEN_CUT;
        scan->line += *scan->at == '\n';
    }
    *scan->at++ = 0;
    return TOKEN_WORD;
}

static token_kind scan_token(scanner *scan) {
    skip_space_and_comments(scan);
    if (*scan->at == 0) return TOKEN_END;
    if (*scan->at == '"') return scan_quoted(scan);
    if (*scan->at == '{' || *scan->at == '}') return *scan->at++ == '{' ? TOKEN_OPEN : TOKEN_CLOSE;
    for (scan->word = scan->at; *scan->at && !is_space(*scan->at);) scan->at++;
    scan->line += *scan->at == '\n';
    if (*scan->at) *scan->at++ = 0;
    return TOKEN_WORD;
}

static surf_status expected(const scanner *scan, const char *what, surf_error *err) {
    return surf_fail(err, SURF_E_FORMAT, "line %u of the entities lacks %s", scan->line, what);
}

static surf_status scan_entities(scanner *scan, entity_lists *lists, surf_error *err) {
    for (token_kind token; (token = scan_token(scan)) != TOKEN_END;) {
        if (token != TOKEN_OPEN) return expected(scan, "an opening brace", err);
        surf_entity entity = {0};
        for (; (token = scan_token(scan)) != TOKEN_CLOSE; entity.pair_count++) {
            if (token != TOKEN_WORD) return expected(scan, "a key or a closing brace", err);
            const char *key = scan->word;
            if (scan_token(scan) != TOKEN_WORD) return expected(scan, "a value", err);
            if (!SURF_PUSH(lists->pairs, (surf_entity_pair){key, scan->word}))
                return surf_out_of_memory(err);
        }
        if (!SURF_PUSH(lists->entities, entity)) return surf_out_of_memory(err);
    }
    return SURF_OK;
}

static surf_status keep_entities(const entity_lists *lists, surf_arena *arena, surf_entities *out,
                                 surf_error *err) {
    size_t count = SURF_MAX(lists->entities.count, (size_t)1);
    surf_entity *entities = SURF_NEW(arena, surf_entity, count);
    surf_entity_pair *pairs = SURF_NEW(arena, surf_entity_pair, lists->pairs.count);
    if (!entities || !pairs) return surf_out_of_memory(err);
    for (size_t i = 0; i < lists->pairs.count; i++) pairs[i] = lists->pairs.items[i];
    for (size_t i = 0; i < lists->entities.count; i++) {
        entities[i] = (surf_entity){pairs, lists->entities.items[i].pair_count};
        pairs += entities[i].pair_count;
    }
    *out = (surf_entities){entities, count};
    return SURF_OK;
}

surf_status surf_entities_parse(surf_bytes text, surf_arena *arena, surf_entities *out,
                                surf_error *err) {
    scanner scan = {surf_arena_copy(arena, text.data, text.size), 1, NULL};
    if (!scan.at) return surf_out_of_memory(err);
    entity_lists lists = {0};
    surf_status status = scan_entities(&scan, &lists, err);
    if (status == SURF_OK) status = keep_entities(&lists, arena, out, err);
    free(lists.entities.items);
    free(lists.pairs.items);
    return status;
}

const char *surf_entity_value(const surf_entity *entity, const char *key) {
    for (size_t i = entity->pair_count; i-- > 0;) {
        const surf_entity_pair *pair = &entity->pairs[i];
        if (strcmp(pair->key, key) == 0) return *pair->value ? pair->value : NULL;
    }
    return NULL;
}

const char *surf_entity_class(const surf_entity *entity) {
    const char *name = surf_entity_value(entity, "classname");
    return name ? name : "";
}

size_t surf_entity_numbers(const char *value, float *out, size_t count) {
    if (!value) return 0;
    const char *end = value + strlen(value);
    for (size_t found = 0; found < count; found++) {
        while (is_space(*value)) value++;
        float number;
        value = surf_parse_float(value, end, &number);
        if (!value) return found;
        out[found] = number;
    }
    return count;
}

surf_vec3 surf_entity_origin(const surf_entity *entity) {
    float origin[3] = {0};
    surf_entity_numbers(surf_entity_value(entity, "origin"), origin, 3);
    return surf_vec3_from(origin);
}
