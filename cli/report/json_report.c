#include "report/json_report.h"

#include "report/console.h"
#include "report/verdict.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

typedef struct report {
    surf_arena arena;
    bool failed;
} report;

/* JSON must be UTF-8, and names need not be. Those that are not are read as Latin-1. */
json_t *json_report_text(const char *text) {
    json_t *value = json_string(text);
    if (value) return value;
    surf_buffer recoded = {0};
    for (const uint8_t *c = (const uint8_t *)text; *c; c++) {
        if (*c >= 0x80) surf_put_u8(&recoded, (uint8_t)(0xc0 | *c >> 6));
        surf_put_u8(&recoded, *c < 0x80 ? *c : (uint8_t)(0x80 | (*c & 0x3f)));
    }
    value = recoded.failed ? NULL : json_string((const char *)recoded.data);
    surf_buffer_free(&recoded);
    return value;
}

/* Both take over `value`, and return it, or NULL. */
static json_t *set(report *r, json_t *object, const char *key, json_t *value) {
    bool failed = json_object_set_new(object, key, value);
    r->failed |= failed;
    return failed ? NULL : value;
}

static json_t *append(report *r, json_t *list, json_t *value) {
    bool failed = json_array_append_new(list, value);
    r->failed |= failed;
    return failed ? NULL : value;
}

static json_t *fact_value(const surf_fact *fact) {
    if (fact->type == SURF_FACT_TEXT) return json_report_text(fact->text);
    if (fact->type == SURF_FACT_INT) return json_integer(fact->whole);
    return isfinite(fact->real) ? json_real(fact->real) : json_null();
}

static void add_fact(report *r, json_t *object, const surf_fact *fact) {
    char *name = surf_arena_copy(&r->arena, fact->name, strlen(fact->name));
    if (!name) return;
    char *member = strstr(name, "{}");
    if (member) *member = '.', member[1] = '\0';
    for (char *dot; (dot = strchr(name, '.')); name = dot + 1) {
        *dot = '\0';
        json_t *inner = json_object_get(object, name);
        object = inner ? inner : set(r, object, name, json_object());
    }
    if (member) {
        json_t *key = json_report_text(member + 2);
        set(r, key ? object : NULL, json_string_value(key), fact_value(fact));
        json_decref(key);
        return;
    }
    char *brackets = strstr(name, "[]");
    if (!brackets) {
        set(r, object, name, fact_value(fact));
        return;
    }
    *brackets = '\0';
    json_t *list = json_object_get(object, name);
    if (!list) list = set(r, object, name, json_array());
    if (fact->type != SURF_FACT_NONE) append(r, list, fact_value(fact));
}

static json_t *error_value(report *r, const surf_error *err) {
    if (!err) return json_null();
    const char *text = verdict_error_text(&r->arena, err);
    return text ? json_report_text(text) : NULL;
}

static void add_remarks(report *r, json_t *object, const batch_job *job) {
    json_t *warnings = set(r, object, "warnings", json_array());
    json_t *facts = set(r, object, "facts", json_object());
    for (size_t i = 0; i < job->warning_count; i++)
        append(r, warnings, json_report_text(job->warnings[i]));
    for (size_t i = 0; i < job->fact_count; i++) add_fact(r, facts, &job->facts[i]);
}

static json_t *job_value(report *r, const batch_job *job) {
    json_t *object = json_object();
    int status = exit_status_of(job->error ? job->error->status : SURF_OK);
    set(r, object, "name", json_report_text(job->name));
    set(r, object, "recipe", job->recipe->path ? json_report_text(job->recipe->path) : json_null());
    set(r, object, "operation", job->operation ? json_string(job->operation->name) : json_null());
    set(r, object, "status", job->ran || job->error ? json_integer(status) : json_null());
    set(r, object, "error", error_value(r, job->error));
    set(r, object, "cached", json_boolean(job->cached));
    set(r, object, "seconds", json_real(round(job->seconds * 1e6) / 1e6));
    json_t *outputs = set(r, object, "outputs", json_array());
    for (size_t i = 0; i < job->line_count; i++) {
        char digest[17];
        snprintf(digest, sizeof digest, "%016" PRIx64, job->lines[i].digest);
        json_t *output = append(r, outputs, json_object());
        set(r, output, "path",
            json_report_text(batch_full_name(&r->arena, job->recipe, job->lines[i].name)));
        set(r, output, "digest", json_string(digest));
        float psnr = job->lines[i].psnr;
        if (psnr > 0 && isfinite(psnr))
            set(r, output, "psnr", json_real(round(psnr * 100.0) / 100));
    }
    add_remarks(r, object, job);
    return object;
}

static int add_text(const char *text, size_t size, void *user) {
    surf_put(user, text, size);
    return 0;
}

/* Takes over `value`, and clears the report for the next. */
static void dump(report *r, json_t *value, surf_buffer *out) {
    if (json_dump_callback(value, add_text, out, JSON_REAL_PRECISION(9)) || r->failed ||
        r->arena.failed)
        out->failed = true;
    json_decref(value);
    surf_arena_free(&r->arena);
}

int json_report_print(const batch *b, json_t *differences) {
    report r = {0};
    surf_buffer out = {0};
    const char *separator = "\n";
    surf_put_text(&out, "{\"jobs\": [");
    for (size_t i = 0; i < batch_job_count(b); i++) {
        if (!batch_job_at(b, i)->in_shard) continue;
        surf_put_text(&out, separator);
        dump(&r, job_value(&r, batch_job_at(b, i)), &out);
        separator = ",\n";
    }
    surf_put_text(&out, differences ? "\n], \"differences\": " : "\n]");
    if (differences) dump(&r, differences, &out);
    surf_put_text(&out, "}\n");
    return console_print(&out);
}

static int print_line(report *r, json_t *object) {
    surf_buffer out = {0};
    dump(r, object, &out);
    surf_put_u8(&out, '\n');
    return console_print(&out);
}

int json_report_print_value(json_t *value) {
    return print_line(&(report){0}, value);
}

int json_report_print_error(const char *list, const surf_error *err) {
    report r = {0};
    json_t *object = json_object();
    set(&r, object, list, json_array());
    set(&r, object, "error", error_value(&r, err));
    return print_line(&r, object);
}

int json_report_print_facts(const char *path, const batch_job *job) {
    report r = {0};
    json_t *object = json_object();
    set(&r, object, "file", json_report_text(path));
    set(&r, object, "error", error_value(&r, job->error));
    add_remarks(&r, object, job);
    return print_line(&r, object);
}
