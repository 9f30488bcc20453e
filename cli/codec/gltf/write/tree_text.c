/* A tree from text, and as text. */
#include "codec/gltf/write/tree.h"

#include "codec/gltf/glb_document.h"

typedef struct scanner {
    surf_arena *arena;
    const uint8_t *at, *end;
} scanner;

/* The text is known to be sound, so commas and colons are as good as blanks. */
static uint8_t peek(scanner *s) {
    while (s->at < s->end && (*s->at <= ' ' || *s->at == ',' || *s->at == ':')) s->at++;
    return s->at < s->end ? *s->at : 0;
}

static uint32_t take_hex(const uint8_t **at) {
    uint32_t code = 0;
    for (int i = 0; i < 4; i++, ++*at) code = code << 4 | ((**at & 15U) + (**at > '9' ? 9 : 0));
    return code;
}

/* What follows a backslash. */
static uint32_t take_escape(const uint8_t **at) {
    static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    uint8_t letter = *(*at)++;
    const char *known = strchr(letters, letter);
    if (letter != 'u') return known ? (uint8_t)meanings[known - letters] : letter;
    uint32_t code = take_hex(at);
    if (code >> 10 != 0xd800 >> 10) return code;
    *at += 2;
    return 0x10000 + ((code & 0x3ff) << 10) + (take_hex(at) & 0x3ff);
}

static uint8_t *put_utf8(uint8_t *to, uint32_t code) {
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (uint8_t)(leads[more] | code >> 6 * more);
    while (more--) *to++ = (uint8_t)(0x80 | (code >> 6 * more & 0x3f));
    return to;
}

static const char *take_string(scanner *s) {
    const uint8_t *from = ++s->at;
    while (*s->at != '"') s->at += *s->at == '\\' ? 2 : 1;
    const uint8_t *end = s->at++;
    uint8_t *text = SURF_NEW(s->arena, uint8_t, (size_t)(end - from) + 1);
    for (uint8_t *to = text; text && from < end;) {
        uint8_t byte = *from++;
        if (byte == '\\')
            to = put_utf8(to, take_escape(&from));
        else
            *to++ = byte;
    }
    return (const char *)text;
}

static tree *take_value(scanner *s) {
    uint8_t first = peek(s);
    if (first == '"') return tree_text(s->arena, take_string(s));
    if (first != '{' && first != '[') {
        const uint8_t *start = s->at;
        while (s->at<s->end && * s->at> ' ' && !strchr(",]}", *s->at)) s->at++;
        return tree_word(s->arena, surf_arena_copy(s->arena, start, (size_t)(s->at - start)));
    }
    tree *made = tree_new(s->arena, first == '{' ? TREE_OBJECT : TREE_LIST);
    for (s->at++; !s->arena->failed && peek(s) && *s->at != '}' && *s->at != ']';) {
        const char *key = first == '{' ? take_string(s) : NULL;
        tree *item = take_value(s);
        if (item) item->key = key;
        tree_add(made, item);
    }
    s->at += s->at < s->end;
    return made;
}

tree *tree_parse(surf_arena *arena, surf_bytes text) {
    tree *root = take_value(&(scanner){arena, text.data, text.data + text.size});
    return arena->failed ? NULL : root;
}

void tree_print(const tree *value, surf_buffer *out) {
    if (!value) return;
    if (value->kind == TREE_WORD) surf_put_text(out, value->text);
    if (value->kind == TREE_TEXT) glb_put_string(out, value->text);
    if (value->kind < TREE_LIST) return;
    bool keyed = value->kind == TREE_OBJECT;
    surf_put_u8(out, keyed ? '{' : '[');
    for (uint32_t i = 0; i < value->count; i++) {
        if (i) surf_put_u8(out, ',');
        if (keyed) glb_put_string(out, value->items[i]->key);
        if (keyed) surf_put_u8(out, ':');
        tree_print(value->items[i], out);
    }
    surf_put_u8(out, keyed ? '}' : ']');
}

const char *tree_spelling(const tree *value) {
    if (!value) return NULL;
    surf_buffer text = {0};
    tree_print(value, &text);
    value->arena->failed |= text.failed;
    const char *kept = text.failed ? NULL : surf_arena_copy(value->arena, text.data, text.size);
    surf_buffer_free(&text);
    return kept;
}
