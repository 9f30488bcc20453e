/* What the OBJ and MTL readers share: statements, words, numbers and tables of names. */
#ifndef SURF_FORMAT_OBJ_TEXT_H
#define SURF_FORMAT_OBJ_TEXT_H

#include "base/bytes.h"
#include "base/table.h"
#include "geom/asset/model.h"

typedef struct obj_word {
    const char *start;
    size_t size;
} obj_word;

typedef struct obj_text {
    const char *at, *end, *line_start;
    uint32_t line;
} obj_text;

/* The arena holds the text if it has to be converted from UTF-16. */
surf_status surf_obj_text_open(surf_bytes file, surf_arena *arena, obj_text *out, surf_error *err);
/* Passes blanks and continued lines. False at a comment or the end of the statement. */
bool surf_obj_more(obj_text *text);
/* Passes the rest of the statement. False at the end of the file. */
bool surf_obj_next_statement(obj_text *text);
/* The next word, and the rest of the line without its outer blanks. Either may be empty. */
obj_word surf_obj_word(obj_text *text);
obj_word surf_obj_rest(obj_text *text);
/* The rest, up to a comment: a # that has blanks on both sides. */
obj_word surf_obj_name(obj_text *text);
obj_word surf_obj_unquote(obj_word path);
/* Without its folders. */
obj_word surf_obj_file_name(obj_word path);
/* On any system, and so most likely a path of the artist's own machine. */
bool surf_obj_is_absolute(obj_word path);
/* Reads the rest of the statement: at least `least` numbers. Those past `most` are only checked. */
surf_status surf_obj_numbers(obj_text *text, size_t least, size_t most, float *values,
                             size_t *count, surf_error *err);
/* Ignores letter case; `keyword` is in lower case. */
bool surf_obj_word_is(obj_word word, const char *keyword);

#define OBJ_FAIL(text, place, err, status, ...)                                                    \
    surf_fail_at(err, status, (text)->line, (uint32_t)((place) - (text)->line_start) + 1,          \
                 __VA_ARGS__)
/* For "%.*s": at most the start of a word. */
#define OBJ_QUOTE(word) (int)SURF_MIN((word).size, 40), (word).start

/* Names numbered in order of first use. Starts as {0}, and borrows the words. */
typedef struct obj_names {
    SURF_ARRAY(obj_word) list;
    surf_table numbers;
    surf_arena arena;
} obj_names;

#define OBJ_NO_NAME UINT32_MAX
uint32_t surf_obj_names_find(const obj_names *names, obj_word name);
/* Finds the name or adds it. OBJ_NO_NAME when out of memory. */
uint32_t surf_obj_names_add(obj_names *names, obj_word name);
void surf_obj_names_free(obj_names *names);

/* A material's extra textures, if it has any, until surf_obj_share_pictures folds them in. */
enum { MTL_OPACITY, MTL_BUMP, MTL_EXTRAS };

/* Fills those of the model's materials that the MTL file at `path` describes, and marks them.
 * If *unread_map is NULL, it gets the key of any picture that is passed over. */
surf_status surf_mtl_read(surf_bytes file, const char *path, const obj_names *names,
                          surf_model *model, bool *described, const char **unread_map,
                          surf_error *err);

#endif
