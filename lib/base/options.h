/* Options, declared once. Defaults, validation, recipe binding, flags, --help, the manual's tables,
 * the JSON Schema and the cache key are each a loop over such a table, which ends with {0}:
 *
 *     {"seed", SURF_VALUE(params, seed), .max = UINT32_MAX, .help = "Picks the pattern."},
 *     {"gravity", SURF_TUPLE(params, gravity), .min = -9, .max = 9, .inits = SURF_INITS(0, 1)},
 *     {"stains", SURF_GROUP_LIST(params, stains, stain_count, stain_options), .help = "..."},
 */
#ifndef SURF_BASE_OPTIONS_H
#define SURF_BASE_OPTIONS_H

#include "base/error.h"

/* A file that a recipe names. Only the command line's job runner can open one. */
typedef struct job_input job_input;

typedef enum surf_option_type {
    SURF_OPT_END,
    SURF_OPT_BOOL,
    SURF_OPT_INT,   /* int32_t. With `choices`, word i is also taken, and stored as -1 - i. */
    SURF_OPT_UINT,  /* uint32_t or an enum. With `choices`, only words: word i is stored as i. */
    SURF_OPT_FLOAT, /* takes `choices` as an int32_t does */
    SURF_OPT_DOUBLE,
    SURF_OPT_COLOR, /* surf_color; `max` may allow r, g and b above 1 */
    SURF_OPT_TEXT,  /* const char *, NULL by default */
    SURF_OPT_INPUT, /* const job_input *, NULL by default */
    SURF_OPT_GROUP, /* a struct that `fields` describes */
    SURF_OPT_MAP,   /* a list of structs, written as a mapping: fields[0] is key, fields[1] value */
    SURF_OPT_SPLICE, /* a struct whose `fields` stand among its parent's keys */
    SURF_OPT_TAG     /* the uint32_t that holds a public struct's size; no key */
} surf_option_type;

enum {
    SURF_REQUIRED = 1,
    SURF_SPREAD = 2,      /* one number may stand for the whole tuple, as in `size: 64` */
    SURF_SWITCH = 4,      /* an int32_t or uint32_t that is written as true or false */
    SURF_MAY_BE_NONE = 8, /* an input that may be the word `none`: given, yet NULL */
    SURF_POSITION = 256,  /* floats x, y, z or x, z in a model's space, which may be far away */
    SURF_MAY_BE_FOLDER = 16
};

typedef struct surf_option {
    const char *key;
    surf_option_type type;
    size_t offset;
    size_t item_size; /* of one value, tuple or struct */
    uint32_t width;   /* values in a tuple; 0 for a single one */
    bool list;        /* a pointer to items, counted by the size_t at count_offset */
    size_t count_offset;
    size_t max_count; /* of a list or map; 0 for no limit but the recipe's own */
    unsigned flags;
    double init;         /* the default */
    const double *inits; /* that of a tuple or colour (r, g, b, a), if its parts differ */
    /* The default in words, where it is worked out ("the input's size"). `init` is then the
     * marker for "not given", and may lie outside the range. */
    const char *init_text;
    double min, max;
    const char *const *choices; /* ends with NULL */
    const struct surf_option *fields;
    const char *shorthand; /* the field of a group that a lone value stands for */
    const char *help;      /* whole sentences; `backticks` mark keys and values */
} surf_option;

// clang-format off
#define SURF_TYPE_OF(value) _Generic((value), bool: SURF_OPT_BOOL, int32_t: SURF_OPT_INT, \
    uint32_t: SURF_OPT_UINT, float: SURF_OPT_FLOAT, double: SURF_OPT_DOUBLE, \
    surf_color: SURF_OPT_COLOR, const char *: SURF_OPT_TEXT, const job_input *: SURF_OPT_INPUT)
// clang-format on
#define SURF_MEMBER(owner, member) (((owner *)0)->member)
#define SURF_PLACE(owner, member, item)                                                            \
    .offset = offsetof(owner, member), .item_size = sizeof(__typeof__(item))
#define SURF_COUNTED(owner, count) .list = true, .count_offset = offsetof(owner, count)
#define SURF_ITEMS(array)                                                                          \
    .type = SURF_TYPE_OF((array)[0]), .width = sizeof(array) / sizeof(*(array))

#define SURF_VALUE(owner, member)                                                                  \
    .type = SURF_TYPE_OF(SURF_MEMBER(owner, member)),                                              \
    SURF_PLACE(owner, member, SURF_MEMBER(owner, member))
/* A fixed array, such as `float uv[2]`. */
#define SURF_TUPLE(owner, member)                                                                  \
    SURF_ITEMS(SURF_MEMBER(owner, member)), SURF_PLACE(owner, member, SURF_MEMBER(owner, member))
/* `const float *stops; size_t stop_count;` A lone value is read as a list of one. */
#define SURF_LIST(owner, member, count)                                                            \
    .type = SURF_TYPE_OF(*SURF_MEMBER(owner, member)),                                             \
    SURF_PLACE(owner, member, *SURF_MEMBER(owner, member)), SURF_COUNTED(owner, count)
/* `const float (*positions)[2]; size_t position_count;` */
#define SURF_TUPLE_LIST(owner, member, count)                                                      \
    SURF_ITEMS(*SURF_MEMBER(owner, member)),                                                       \
        SURF_PLACE(owner, member, *SURF_MEMBER(owner, member)), SURF_COUNTED(owner, count)
#define SURF_GROUP(owner, member, table)                                                           \
    .type = SURF_OPT_GROUP, SURF_PLACE(owner, member, SURF_MEMBER(owner, member)), .fields = (table)
#define SURF_GROUP_LIST(owner, member, count, table)                                               \
    .type = SURF_OPT_GROUP, SURF_PLACE(owner, member, *SURF_MEMBER(owner, member)),                \
    SURF_COUNTED(owner, count), .fields = (table)
#define SURF_MAP(owner, member, count, table)                                                      \
    .type = SURF_OPT_MAP, SURF_PLACE(owner, member, *SURF_MEMBER(owner, member)),                  \
    SURF_COUNTED(owner, count), .fields = (table)
/* These two are whole rows, with no key. */
#define SURF_SPLICE(owner, member, table)                                                          \
    .type = SURF_OPT_SPLICE, .offset = offsetof(owner, member), .fields = (table)
#define SURF_TAG(owner)                                                                            \
    .type = SURF_OPT_TAG, .offset = offsetof(owner, struct_size), .init = sizeof(owner)

#define SURF_INITS(...) ((const double[]){__VA_ARGS__})
#define SURF_CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Calls `visit` for each key of a table, spliced ones included, with the offset of the struct that
 * the option's own offsets count from. Stops when `visit` returns false, and then returns false. */
typedef bool surf_option_visitor(void *user, const surf_option *option, size_t base);
bool surf_options_each(const surf_option *table, surf_option_visitor *visit, void *user);
/* NULL if the table has no such key. `base` may be NULL. */
const surf_option *surf_options_find(const surf_option *table, const char *key, size_t *base);

/* Writes each option's default. Fields that the table does not name are left alone. */
void surf_options_init(const surf_option *table, void *params);
/* Refuses a number or choice that is out of range, naming its key. */
surf_status surf_options_check(const surf_option *table, const void *params, surf_error *err);

/* An option's items, and how many: one, unless it is a list. `owner` is the struct that holds it.
 */
const void *surf_option_items(const surf_option *option, const void *owner, size_t *count);
/* Number `part` of a tuple, or a single number at part 0. */
double surf_option_get(const surf_option *option, const void *item, size_t part);
void surf_option_set(const surf_option *option, void *item, size_t part, double value);
double surf_option_default(const surf_option *option, size_t part);
/* How many numbers an item holds: 4 for a colour, 0 for text, inputs and groups. */
size_t surf_option_numbers(const surf_option *option);
size_t surf_option_choice_count(const surf_option *option);
void surf_option_range(const surf_option *option, size_t part, double *min, double *max);
/* Writes the defaults of one value, tuple or struct. */
void surf_option_init_item(const surf_option *option, void *item);

/* The body of a public _params_init. `full` is a zeroed struct of this version's `full_size`. */
void surf_params_init(const surf_option *table, void *params, size_t size, void *full,
                      size_t full_size);
#define SURF_PARAMS_INIT(table, type, params, size)                                                \
    surf_params_init(table, params, size, &(type){0}, sizeof(type))
/* Lays a caller's struct, of this version or an earlier one (or NULL), over the defaults in `full`,
 * and checks it. */
surf_status surf_params_adopt(const surf_option *table, const void *params, void *full,
                              size_t full_size, surf_error *err);

#endif
