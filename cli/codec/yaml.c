/* Built from the parser's events: libyaml's own loader is quadratic in anchors and follows cycles.
 */
#include "codec/yaml.h"

#include "base/maths.h"
#include "base/table.h"
#include "base/text.h"
#include "codec/yaml_hints.h"

#include <stdlib.h>

/* A long text counts as several values, since each alias of it is worked through again. */
#define TEXT_PER_NODE 256

/* The size of a value once its aliases are written out. */
typedef struct extent {
    size_t nodes, depth;
} extent;

typedef struct anchored {
    doc_node node;
    extent size;
} anchored;

typedef struct reader {
    yaml_parser_t parser;
    yaml_event_t event;
    doc_gaps gaps;
    surf_arena *arena;
    surf_table anchors;
    SURF_ARRAY(doc_node) open; /* the items so far of every list and map that is open */
    size_t depth, flow_depth, gained;
    bool from_flag;
    const char *file;
    surf_error *err;
} reader;

#define REFUSE(r, node, ...)                                                                       \
    surf_fail_at((r)->err, SURF_E_FORMAT, (node)->line, (node)->column, __VA_ARGS__)

static surf_status next_event(reader *r) {
    yaml_event_delete(&r->event);
    if (!yaml_parser_parse(&r->parser, &r->event)) {
        /* A dropped colour often takes a closing bracket with it. */
        SURF_TRY(doc_pass(&r->gaps, r->parser.problem_mark, true, r->flow_depth, r->err));
        return doc_explain(&r->parser, r->gaps.text, r->err);
    }
    SURF_TRY(doc_pass(&r->gaps, r->event.start_mark, true, r->flow_depth, r->err));
    return doc_pass(&r->gaps, r->event.end_mark, false, false, r->err);
}

static surf_status too_deep(reader *r, const doc_node *node) {
    return surf_fail_at(r->err, SURF_E_LIMIT, node->line, node->column,
                        "values are nested more than %d levels deep; check the brackets",
                        DOC_DEPTH_LIMIT);
}

static surf_status read_scalar(reader *r, doc_node *node) {
    const uint8_t *text = r->event.data.scalar.value;
    size_t length = r->event.data.scalar.length;
    yaml_scalar_style_t style = r->event.data.scalar.style;
    bool is_block = style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE;
    while (is_block && length && text[length - 1] == '\n') length--;
    for (size_t i = 0; i < length; i++)
        if (text[i] < ' ' || text[i] == 0x7f)
            return REFUSE(r, node,
                          "this value holds a control character (code %d); in double quotes \\ "
                          "starts one, so write paths with /",
                          text[i]);
    node->is_empty = !length && style == YAML_PLAIN_SCALAR_STYLE;
    node->text = surf_arena_copy(r->arena, text, length);
    return node->text ? SURF_OK : surf_out_of_memory(r->err);
}

static surf_status read_alias(reader *r, doc_node *node, extent *size) {
    const char *name = (const char *)r->event.data.alias.anchor;
    const anchored *found = surf_table_get(&r->anchors, name);
    if (!found)
        return REFUSE(r, node,
                      "the alias *%s follows no finished &%s; define it first, or put a value "
                      "that starts with * in quotes",
                      name, name);
    r->gained += found->size.nodes;
    if (r->gained > DOC_ALIAS_LIMIT)
        return surf_fail_at(r->err, SURF_E_LIMIT, node->line, node->column,
                            "aliases add more than %d values; use fewer", DOC_ALIAS_LIMIT);
    if (r->depth + found->size.depth > DOC_DEPTH_LIMIT) return too_deep(r, node);
    *node = found->node;
    *size = found->size;
    return SURF_OK;
}

static bool is_merge(const doc_node *key) {
    return strcmp(key->text, "<<") == 0;
}

static surf_status check_keys(reader *r, size_t first, surf_table *keys) {
    for (size_t i = first; i < r->open.count; i += 2) {
        doc_node *key = &r->open.items[i];
        if (key->kind != DOC_TEXT)
            return REFUSE(r, key, "a key must be a word; put a value that starts with { in quotes");
        void **earlier = surf_table_slot(keys, key->text);
        if (!earlier) return surf_out_of_memory(r->err);
        if (*earlier)
            return REFUSE(r, key, "`%s` is already set on line %u; remove one of the two",
                          key->text, ((const doc_node *)*earlier)->line);
        *earlier = key;
    }
    return SURF_OK;
}

/* Adds the keys of `from` that the open map lacks. */
static surf_status merge_map(reader *r, const doc_node *from, surf_table *keys) {
    if (from->kind != DOC_MAP)
        return REFUSE(r, from, "`<<` takes a mapping or a list of them, such as *defaults");
    for (size_t i = 0; i < from->count; i++) {
        void **earlier = surf_table_slot(keys, doc_key(from, i)->text);
        if (earlier && *earlier) continue;
        if (!earlier || !SURF_PUSH(r->open, *doc_key(from, i)) ||
            !SURF_PUSH(r->open, *doc_value(from, i)))
            return surf_out_of_memory(r->err);
        *earlier = r;
    }
    return SURF_OK;
}

static surf_status resolve_merge(reader *r, size_t first, surf_table *keys) {
    size_t at = first;
    while (at < r->open.count && !is_merge(&r->open.items[at])) at += 2;
    if (at == r->open.count) return SURF_OK;
    doc_node from = r->open.items[at + 1];
    r->open.count -= 2;
    memmove(r->open.items + at, r->open.items + at + 2, (r->open.count - at) * sizeof from);
    if (from.kind != DOC_LIST) return merge_map(r, &from, keys);
    for (size_t i = 0; i < from.count; i++) SURF_TRY(merge_map(r, &from.items[i], keys));
    return SURF_OK;
}

static surf_status finish_map(reader *r, size_t first) {
    surf_table keys = {0};
    surf_status status = check_keys(r, first, &keys);
    if (status == SURF_OK) status = resolve_merge(r, first, &keys);
    surf_table_free(&keys);
    return status;
}

static surf_status read_value(reader *r, doc_node *node, extent *size);

static surf_status read_items(reader *r, bool is_flow, doc_node *node, extent *size) {
    size_t first = r->open.count;
    if (++r->depth > DOC_DEPTH_LIMIT) return too_deep(r, node);
    r->flow_depth += is_flow;
    for (;;) {
        SURF_TRY(next_event(r));
        if (r->event.type == YAML_SEQUENCE_END_EVENT || r->event.type == YAML_MAPPING_END_EVENT)
            break;
        doc_node item;
        extent inner;
        SURF_TRY(read_value(r, &item, &inner));
        if (!SURF_PUSH(r->open, item)) return surf_out_of_memory(r->err);
        size->nodes += inner.nodes;
        size->depth = SURF_MAX(size->depth, inner.depth);
    }
    size->depth++;
    r->depth--;
    r->flow_depth -= is_flow;
    if (node->kind == DOC_MAP) SURF_TRY(finish_map(r, first));
    size_t count = r->open.count - first;
    node->count = (uint32_t)(node->kind == DOC_MAP ? count / 2 : count);
    node->items =
        count ? surf_arena_copy(r->arena, r->open.items + first, count * sizeof *node) : 0;
    r->open.count = first;
    return r->arena->failed ? surf_out_of_memory(r->err) : SURF_OK;
}

/* Reads the value that starts with the current event. Its anchor counts only once it is whole,
 * which leaves no way to write a cycle. */
static surf_status read_value(reader *r, doc_node *node, extent *size) {
    const yaml_event_t *event = &r->event;
    *node = (doc_node){.from_flag = r->from_flag,
                       .file = r->file,
                       .line = (uint32_t)event->start_mark.line + 1,
                       .column = (uint32_t)event->start_mark.column + 1};
    *size = (extent){1, 0};
    if (event->type == YAML_ALIAS_EVENT) return read_alias(r, node, size);
    /* Scalars, lists and maps all begin with these two members. */
    const char *anchor = (const char *)event->data.scalar.anchor;
    if (event->data.scalar.tag)
        return REFUSE(r, node,
                      "YAML tags are not used; remove the tag, or put the value in quotes");
    if (anchor && !(anchor = surf_arena_copy(r->arena, anchor, strlen(anchor))))
        return surf_out_of_memory(r->err);
    if (event->type == YAML_SCALAR_EVENT) {
        SURF_TRY(read_scalar(r, node));
        size->nodes += event->data.scalar.length / TEXT_PER_NODE;
    } else if (event->type == YAML_SEQUENCE_START_EVENT) {
        node->kind = DOC_LIST;
        SURF_TRY(read_items(r, event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE, node,
                            size));
    } else {
        node->kind = DOC_MAP;
        SURF_TRY(
            read_items(r, event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE, node, size));
    }
    if (!anchor) return SURF_OK;
    void **slot = surf_table_slot(&r->anchors, anchor);
    if (slot) *slot = surf_arena_copy(r->arena, &(anchored){*node, *size}, sizeof(anchored));
    return slot && *slot ? SURF_OK : surf_out_of_memory(r->err);
}

static surf_status read_stream(reader *r, doc_node *root) {
    bool found = false;
    for (;;) {
        SURF_TRY(next_event(r));
        if (r->event.type == YAML_STREAM_END_EVENT) break;
        if (r->event.type != YAML_DOCUMENT_START_EVENT) continue;
        doc_node node;
        extent size;
        SURF_TRY(next_event(r));
        SURF_TRY(read_value(r, &node, &size));
        if (node.is_empty) continue; /* a stray --- */
        if (found)
            return REFUSE(r, &node,
                          "a second document starts here; list several jobs under `jobs`");
        *root = node;
        found = true;
    }
    if (found) return SURF_OK;
    return surf_fail_at(r->err, SURF_E_FORMAT, 1, 1,
                        "the recipe is empty; `surftool init wear` writes one to start from");
}

static surf_status decode(surf_bytes file, bool from_flag, const char *path, surf_arena *arena,
                          doc_node *root, surf_error *err) {
    reader r = {.arena = arena, .from_flag = from_flag, .file = path, .err = err};
    surf_bytes *text = &r.gaps.text;
    SURF_TRY(surf_text_decode(file, arena, text, err));
    if (!text->data) text->data = (const uint8_t *)"";
    if (!yaml_parser_initialize(&r.parser)) return surf_out_of_memory(err);
    yaml_parser_set_input_string(&r.parser, text->data, text->size);
    surf_status status = read_stream(&r, root);
    yaml_event_delete(&r.event);
    yaml_parser_delete(&r.parser);
    surf_table_free(&r.anchors);
    free(r.open.items);
    return status;
}

surf_status doc_decode(surf_bytes file, bool from_flag, surf_arena *arena, doc_node *root,
                       surf_error *err) {
    return decode(file, from_flag, NULL, arena, root, err);
}

surf_status doc_decode_included(surf_bytes file, const char *path, surf_arena *arena,
                                doc_node *root, surf_error *err) {
    return decode(file, false, path, arena, root, err);
}

const doc_node *doc_get(const doc_node *map, const char *key) {
    for (size_t i = 0; map && map->kind == DOC_MAP && i < map->count; i++)
        if (strcmp(doc_key(map, i)->text, key) == 0) return doc_value(map, i);
    return NULL;
}
