/* Jansson's constructors give NULL when memory runs out, and json_pack passes a NULL on while
 * releasing its other arguments. `with` does the same, so only the root needs a check. */
#include "report/schema.h"

#include "report/wording.h"

#include <jansson.h>

#define NUMBER_PATTERN "^[-+]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]+)?$"
#define VARIABLE_PATTERN "\\$\\{[A-Za-z0-9_-]+\\}"
#define COLOR_PATTERN "^#[0-9a-fA-F]{6}([0-9a-fA-F]{2})?$"

/* Sets a member, or with no key appends. */
static json_t *with(json_t *parent, const char *key, json_t *value) {
    if ((key ? json_object_set_new(parent, key, value) : json_array_append_new(parent, value)) == 0)
        return parent;
    json_decref(parent);
    return NULL;
}

static json_t *either(json_t *a, json_t *b) {
    return json_pack("{s[oo]}", "anyOf", a, b);
}

/* Any value may be a variable. One definition serves them all. */
static json_t *or_variable(json_t *schema) {
    return either(schema, json_pack("{ss}", "$ref", "#/definitions/variable"));
}

static json_t *number(double value) {
    bool whole = value > -1e15 && value < 1e15 && value == (double)(json_int_t)value;
    return whole ? json_integer((json_int_t)value) : json_real(value);
}

/* Text that ends in one of the words, in any letter case. `start` opens the pattern's group. */
static json_t *words_after(const char *start, const char *const *words) {
    surf_buffer pattern = {0};
    for (const char *const *word = words; *word; word++) {
        surf_put_text(&pattern, word == words ? start : "|");
        for (const char *c = *word; *c; c++) {
            if (*c >= 'a' && *c <= 'z')
                surf_put_format(&pattern, "[%c%c]", *c, *c - 'a' + 'A');
            else if (*c == '.')
                surf_put_text(&pattern, "[.]");
            else
                surf_put(&pattern, c, 1);
        }
    }
    surf_put_text(&pattern, ")$");
    json_t *schema =
        pattern.failed ? NULL : json_pack("{ssss}", "type", "string", "pattern", pattern.data);
    surf_buffer_free(&pattern);
    return schema;
}

static json_t *any_case(const char *const *words) {
    return words_after("^(", words);
}

/* Editors complete from the enum. */
static json_t *choice(const char *const *words) {
    json_t *list = json_array();
    for (const char *const *word = words; *word; word++)
        list = with(list, NULL, json_string(*word));
    return either(json_pack("{so}", "enum", list), any_case(words));
}

/* A number may be quoted, and the range then goes unchecked. */
static json_t *number_in(const char *type, double min, double max) {
    return json_pack("{s[ss]sososs}", "type", type, "string", "minimum", number(min), "maximum",
                     number(max), "pattern", NUMBER_PATTERN);
}

static json_t *truth(void) {
    return either(json_pack("{s[bbii]}", "enum", 1, 0, 1, 0),
                  any_case(SURF_CHOICES("true", "false", "yes", "no", "on", "off", "0", "1")));
}

static json_t *array_of(json_t *item, size_t least, size_t most) {
    json_t *schema = json_pack("{ssso}", "type", "array", "items", item);
    if (least) schema = with(schema, "minItems", number((double)least));
    return most ? with(schema, "maxItems", number((double)most)) : schema;
}

static json_t *path(void) {
    return json_pack("{sssi}", "type", "string", "minLength", 1);
}

static json_t *mapping(json_t *properties) {
    return json_pack("{sssosb}", "type", "object", "properties", properties, "additionalProperties",
                     0);
}

static json_t *value_of(const surf_option *option);

static json_t *described(const key_entry *entry, json_t *schema) {
    surf_arena arena = {0};
    const char *text = wording_description(&arena, entry);
    schema = with(schema, "description", arena.failed ? NULL : json_string(text));
    surf_arena_free(&arena);
    return schema;
}

typedef struct members {
    json_t *properties, *required;
} members;

static bool add_member(void *user, const surf_option *option, size_t base) {
    (void)base;
    members *m = user;
    json_t *schema = described(&(key_entry){.option = option}, or_variable(value_of(option)));
    m->properties = with(m->properties, option->key, schema);
    if (option->flags & SURF_REQUIRED)
        m->required = with(m->required, NULL, json_string(option->key));
    return true;
}

static members members_of(const surf_option *table) {
    members m = {json_object(), json_array()};
    surf_options_each(table, add_member, &m);
    return m;
}

static json_t *group(const surf_option *option) {
    members m = members_of(option->fields);
    json_t *schema = with(mapping(m.properties), "required", m.required);
    if (!option->shorthand) return schema;
    return either(value_of(surf_options_find(option->fields, option->shorthand, NULL)), schema);
}

static json_t *single(const surf_option *option) {
    if (option_is_switch(option)) return truth();
    if (option_is_choice(option)) return choice(option->choices);
    switch (option->type) {
    case SURF_OPT_TEXT: return json_pack("{s[sss]}", "type", "string", "number", "boolean");
    case SURF_OPT_INPUT: return path();
    case SURF_OPT_GROUP: return group(option);
    case SURF_OPT_COLOR:
        return either(
            json_pack("{ssss}", "type", "string", "pattern", COLOR_PATTERN),
            array_of(number_in("number", option->min, option->max > 0 ? option->max : 1), 3, 4));
    default: break;
    }
    json_t *schema =
        number_in(option->type < SURF_OPT_FLOAT ? "integer" : "number", option->min, option->max);
    return option->choices ? either(schema, choice(option->choices)) : schema;
}

static json_t *item_of(const surf_option *option) {
    if (!option->width) return single(option);
    json_t *tuple = array_of(or_variable(single(option)), option->width, option->width);
    return option->flags & SURF_SPREAD ? either(single(option), tuple) : tuple;
}

static json_t *value_of(const surf_option *option) {
    if (option->type == SURF_OPT_MAP)
        return json_pack("{ssso}", "type", "object", "additionalProperties",
                         value_of(&option->fields[1]));
    if (!option->list) return item_of(option);
    return either(array_of(or_variable(item_of(option)), 0, option->max_count), item_of(option));
}

static json_t *outputs_of(const job_mode *mode) {
    json_t *ports = json_object();
    for (const job_port *port = mode->outputs; port->name; port++) {
        key_entry entry = {.port = port, .main = port == mode->outputs};
        ports = with(ports, port->name, described(&entry, path()));
    }
    return with(either(path(), mapping(ports)), "description",
                json_string("The main output's path, or a mapping of named outputs to paths."));
}

static json_t *mode_schema(const job_mode *mode) {
    members m = members_of(mode->options);
    surf_options_each(job_shared_options, add_member, &m);
    m.properties = with(with(m.properties, "output", outputs_of(mode)), "preset", json_object());
    return with(mapping(m.properties), "required", m.required);
}

static json_t *condition_of(const job_mode *mode) {
    json_t *condition = json_pack("{s[s]}", "required", mode->when_key);
    if (mode->when_member)
        return with(condition, "properties",
                    json_pack("{s{s[o{sss[s]}]}}", mode->when_key, "anyOf",
                              words_after("(", mode->when_endings), "type", "object", "required",
                              mode->when_member));
    if (mode->when_endings)
        return with(condition, "properties",
                    json_pack("{so}", mode->when_key, words_after("(", mode->when_endings)));
    if (mode->unless_key)
        condition = with(condition, "not", json_pack("{s[s]}", "required", mode->unless_key));
    if (!mode->when_value) return condition;
    return with(condition, "properties",
                json_pack("{so}", mode->when_key, any_case(SURF_CHOICES(mode->when_value))));
}

static json_t *modes_from(const job_mode *const *modes) {
    if (!modes[1]) return mode_schema(modes[0]);
    return json_pack("{sososo}", "if", condition_of(modes[0]), "then", mode_schema(modes[0]),
                     "else", modes_from(modes + 1));
}

static json_t *texts(const char *description) {
    return with(either(path(), array_of(path(), 0, 0)), "description", json_string(description));
}

static json_t *named_keys(const char *description) {
    return json_pack("{sss{ss}ss}", "type", "object", "additionalProperties", "type", "object",
                     "description", description);
}

/* The keys that choose a mode are named outside the conditions too, so that an editor offers them
 * before the mode is chosen. */
static json_t *operation_schema(const job_operation *operation) {
    json_t *choosers = json_object();
    for (const job_mode *const *mode = operation->modes; mode[1]; mode++) {
        const char *value = (*mode)->when_value;
        choosers = with(choosers, (*mode)->when_key,
                        value ? json_pack("{s[s]}", "examples", value) : json_object());
    }
    choosers =
        with(choosers, "preset", texts("Presets whose keys this job starts from; its own win."));
    /* A preset may choose the mode, and hold the keys that are required. */
    return json_pack("{sssssos{s[s]}so}", "description", operation->summary, "type", "object",
                     "properties", choosers, "if", "required", "preset", "else",
                     modes_from(operation->modes));
}

/* A mapping with the other properties given, and exactly one operation or what `instead` lists. */
static json_t *job_schema(json_t *properties, const job_operation *const *operations,
                          json_t *instead) {
    json_t *one_of = instead;
    for (; *operations; operations++) {
        const char *name = (*operations)->name;
        properties = with(properties, name, json_pack("{ss+}", "$ref", "#/definitions/", name));
        one_of = with(one_of, NULL, json_pack("{s[s]}", "required", name));
    }
    properties = with(properties, "exclude",
                      texts("Patterns of files that the job's pattern does not match."));
    properties = with(properties, "overrides",
                      named_keys("Keys for the matches that fit a pattern; a later one wins."));
    json_t *schema = with(mapping(properties), "patternProperties", json_pack("{s{}}", "^x-"));
    return with(schema, "oneOf", one_of);
}

static json_t *job_keys(void) {
    return json_pack("{s{s[ss]ss}s{s[sss]ss}}", "name", "type", "string", "number", "description",
                     "What messages, reports and `after` call the job.", "after", "type", "array",
                     "string", "number", "description", "Names of jobs that must end first.");
}

/* A file that others include has shared settings and nothing else. */
static json_t *shared_file(void) {
    return json_pack("{sis{ss}}", "minProperties", 2, "propertyNames", "pattern",
                     "^(version|vars|presets|include|x-.*)$");
}

static json_t *recipe_schema(const job_operation *const *operations) {
    json_t *definitions =
        json_pack("{s{ssss}}", "variable", "type", "string", "pattern", VARIABLE_PATTERN);
    for (const job_operation *const *each = operations; *each; each++)
        definitions = with(definitions, (*each)->name, operation_schema(*each));
    json_t *top = json_pack(
        "{s{s[is]ss}s{s[ss]}soso}", "version", "enum", 1, "1", "description",
        "The pixels of a version never change.", "name", "type", "string", "number", "together",
        with(or_variable(truth()), "description",
             json_string("Write all of the recipe's jobs or none.")),
        "jobs", array_of(job_schema(job_keys(), operations, json_array()), 1, 0));
    top = with(top, "vars",
               json_pack("{ssss}", "type", "object", "description",
                         "Default values, for which ${name} stands."));
    top = with(top, "presets", named_keys("Keys that a job takes with `preset: NAME`."));
    top = with(top, "include", texts("Files whose `presets` and `vars` are taken."));
    json_t *instead = json_pack("[{s[s]}o]", "required", "jobs", shared_file());
    return json_pack("{sssss[s]s[o]so}", "$schema", "http://json-schema.org/draft-07/schema#",
                     "title", "surftool recipe", "required", "version", "allOf",
                     job_schema(top, operations, instead), "definitions", definitions);
}

static int append(const char *text, size_t size, void *out) {
    surf_put(out, text, size);
    return 0;
}

void schema_write(surf_buffer *out, const job_operation *const *operations) {
    json_t *root = recipe_schema(operations);
    if (json_dump_callback(root, append, out, JSON_INDENT(1) | JSON_REAL_PRECISION(9)) != 0)
        out->failed = true;
    surf_put_text(out, "\n");
    json_decref(root);
}
