/* The GLB container, and checked access to the JSON. */
#include "codec/gltf/file.h"

#include "base/text.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#define CHUNK_JSON 0x4E4F534AU
#define CHUNK_BIN 0x004E4942U

void gltf_fail(gltf_item where, const char *format, ...) {
    gltf_file *file = where.file;
    if (file->status != SURF_OK) return;
    file->status = SURF_E_FORMAT;
    char fault[512];
    va_list args;
    va_start(args, format);
    vsnprintf(fault, sizeof fault, format, args);
    va_end(args);
    surf_error_set(file->err, SURF_E_FORMAT, 0, 0, "%s%s", fault,
                   strchr(fault, ';') ? "" : "; export the model again");
    if (where.list) surf_error_prefix(file->err, "%s[%u]", where.list, where.index);
}

void *gltf_allocate(gltf_file *file, surf_arena *arena, size_t count, size_t size) {
    if (file->status != SURF_OK) return NULL;
    void *memory = surf_arena_alloc(arena, count, size);
    if (!memory) file->status = surf_out_of_memory(file->err);
    return memory;
}

static json_t *member(gltf_item item, const char *key, json_type type, const char *kind) {
    json_t *value = item.file->status == SURF_OK ? json_object_get(item.json, key) : NULL;
    if (!value || json_is_null(value)) return NULL;
    if (json_typeof(value) == type || (type == JSON_TRUE && json_is_false(value))) return value;
    gltf_fail(item, "`%s` is not %s", key, kind);
    return NULL;
}

gltf_item gltf_object(gltf_item item, const char *key) {
    item.json = member(item, key, JSON_OBJECT, "an object");
    return item;
}

gltf_item gltf_extension(gltf_item item, const char *name) {
    return gltf_object(gltf_object(item, "extensions"), name);
}

json_t *gltf_array(gltf_item item, const char *key) {
    return member(item, key, JSON_ARRAY, "a list");
}

const char *gltf_text(gltf_item item, const char *key, const char *fallback) {
    json_t *value = member(item, key, JSON_STRING, "text");
    return value ? json_string_value(value) : fallback;
}

bool gltf_flag(gltf_item item, const char *key) {
    json_t *value = member(item, key, JSON_TRUE, "true or false");
    return json_is_true(value);
}

static bool is_usable(const json_t *value) {
    return json_is_real(value) && fabs(json_real_value(value)) <= 1e30;
}

float gltf_number(gltf_item item, const char *key, float fallback) {
    json_t *value = member(item, key, JSON_REAL, "a number");
    if (value && !is_usable(value)) gltf_fail(item, "`%s` is too large", key);
    return is_usable(value) ? (float)json_real_value(value) : fallback;
}

static uint32_t whole_of(const json_t *value) {
    double number = json_is_real(value) ? json_real_value(value) : -1;
    return number >= 0 && number < GLTF_NONE && number == floor(number) ? (uint32_t)number
                                                                        : GLTF_NONE;
}

uint32_t gltf_whole(gltf_item item, const char *key, uint32_t fallback) {
    json_t *value = member(item, key, JSON_REAL, "a number");
    if (!value) return fallback;
    if (whole_of(value) != GLTF_NONE) return whole_of(value);
    gltf_fail(item, "`%s` is not a whole number from 0 to the limit of 2^32 - 2", key);
    return fallback;
}

uint32_t gltf_needed_whole(gltf_item item, const char *key) {
    uint32_t value = gltf_whole(item, key, GLTF_NONE);
    if (value == GLTF_NONE) gltf_fail(item, "`%s` is missing", key);
    return value == GLTF_NONE ? 0 : value;
}

bool gltf_numbers(gltf_item item, const char *key, size_t count, double *values) {
    json_t *list = gltf_array(item, key);
    if (!list) return false;
    bool fits = json_array_size(list) == count;
    for (size_t i = 0; fits && i < count; i++) fits = is_usable(json_array_get(list, i));
    if (!fits) gltf_fail(item, "`%s` is not a list of %zu numbers", key, count);
    for (size_t i = 0; fits && i < count; i++) values[i] = json_real_value(json_array_get(list, i));
    return fits;
}

size_t gltf_count(gltf_file *file, const char *list) {
    return json_array_size(gltf_array(gltf_root(file), list));
}

gltf_item gltf_at(gltf_file *file, const char *list, size_t index) {
    gltf_item item = {file, json_array_get(gltf_array(gltf_root(file), list), index), list,
                      (uint32_t)index};
    if (json_is_object(item.json)) return item;
    gltf_fail(item, "it is not an object");
    return (gltf_item){file, NULL, list, 0};
}

gltf_item gltf_follow(gltf_item from, json_t *value, const char *list) {
    size_t count = gltf_count(from.file, list);
    if (whole_of(value) < count) return gltf_at(from.file, list, whole_of(value));
    if (value) gltf_fail(from, "it names an item that is not among the %zu `%s`", count, list);
    return (gltf_item){from.file, NULL, list, 0};
}

gltf_item gltf_link(gltf_item from, const char *key, const char *list) {
    return gltf_follow(from, member(from, key, JSON_REAL, "a number"), list);
}

static surf_status split_glb(surf_bytes bytes, surf_bytes *json, surf_bytes *bin, surf_error *err) {
    surf_cursor cursor = {.bytes = bytes, .at = 4};
    uint32_t version = surf_take_u32(&cursor), length = surf_take_u32(&cursor);
    if (cursor.overrun || length > bytes.size || length < 12)
        return surf_fail(err, SURF_E_FORMAT,
                         "the GLB file is cut short at %zu bytes; copy or export it again",
                         bytes.size);
    if (version != 2)
        return surf_fail(err, SURF_E_FORMAT, "this is GLB version %u; export it as glTF 2.0",
                         version);
    cursor.bytes.size = length;
    for (size_t index = 0; cursor.at < length || !index; index++) {
        uint32_t size = surf_take_u32(&cursor), type = surf_take_u32(&cursor);
        surf_bytes chunk = {surf_take(&cursor, size), size};
        if (cursor.overrun || (!index && type != CHUNK_JSON))
            return surf_fail(err, SURF_E_FORMAT,
                             "GLB chunk %zu is damaged or cut short; copy or export the file again",
                             index);
        if (!index) *json = chunk;
        if (type == CHUNK_BIN && !bin->data) *bin = chunk;
    }
    /* Some writers pad the JSON with zeros. */
    while (json->size && !json->data[json->size - 1]) json->size--;
    return SURF_OK;
}

/* Jansson's parser does not survive a failed allocation. So while it runs its memory comes from the
 * file's arena, and running out jumps past it. */
static _Thread_local struct {
    surf_arena *arena; /* NULL outside the parser */
    jmp_buf exhausted;
} parsing;

static void *json_allocate(size_t size) {
    if (!parsing.arena) return malloc(size);
    void *block = surf_arena_alloc(parsing.arena, size, 1);
    if (!block) longjmp(parsing.exhausted, 1);
    return block;
}

static void json_release(void *block) {
    if (!parsing.arena) free(block);
}

__attribute__((constructor)) static void set_json_allocator(void) {
    json_set_alloc_funcs(json_allocate, json_release);
}

static void load_json(surf_bytes text, gltf_file *file, json_error_t *fault) {
    parsing.arena = &file->arena;
    if (setjmp(parsing.exhausted) == 0)
        file->root = json_loadb(text.size ? (const char *)text.data : "", text.size,
                                JSON_DECODE_INT_AS_REAL, fault);
    parsing.arena = NULL;
}

static surf_status parse_json(surf_bytes text, bool binary, gltf_file *file) {
    SURF_TRY(surf_text_decode(text, &file->arena, &text, file->err));
    file->text = text;
    json_error_t fault;
    load_json(text, file, &fault);
    if (file->root) return SURF_OK;
    if (file->arena.failed) return surf_out_of_memory(file->err);
    uint32_t line = binary ? 0 : (uint32_t)SURF_MAX(fault.line, 1);
    uint32_t column = binary ? 0 : (uint32_t)SURF_MAX(fault.column, 1);
    return surf_fail_at(file->err, SURF_E_FORMAT, line, column,
                        "the model's JSON is damaged (%s); export it again", fault.text);
}

static void check_version(gltf_item root) {
    gltf_item asset = gltf_object(root, "asset");
    const char *version = gltf_text(asset, "version", NULL);
    const char *least = gltf_text(asset, "minVersion", "2.0");
    if (!version)
        gltf_fail(root, "this JSON has no `asset.version`; give a glTF 2.0 model");
    else if (strncmp(version, "2.", 2) != 0 || strcmp(least, "2.0") != 0)
        gltf_fail(root, "this needs glTF version %.20s; export it as glTF 2.0",
                  strcmp(least, "2.0") != 0 ? least : version);
}

surf_status gltf_open(surf_bytes bytes, gltf_file *file) {
    surf_bytes json = bytes;
    bool binary = surf_bytes_begin(bytes, "glTF", 4);
    if (binary) SURF_TRY(split_glb(bytes, &json, &file->bin, file->err));
    SURF_TRY(parse_json(json, binary, file));
    file->bytes_read = bytes.size;
    check_version(gltf_root(file));
    file->buffers =
        gltf_allocate(file, &file->arena, gltf_count(file, "buffers"), sizeof *file->buffers);
    file->accessors =
        gltf_allocate(file, &file->arena, gltf_count(file, "accessors"), sizeof *file->accessors);
    return file->status;
}

void gltf_close(gltf_file *file) {
    surf_arena_free(&file->arena);
}
