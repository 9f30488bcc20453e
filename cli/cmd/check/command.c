/* check: bakes in memory and compares with the goldens. */
#include "cmd/command.h"

#include "cmd/check/check.h"
#include "report/console.h"
#include "report/json_report.h"

#include <stdlib.h>

static const usage_flag flags[] = {
    {"golden", 0, FLAG_FOLDER, offsetof(check_settings, batch.out), "DIR",
     .help = "The folder of goldens. By default it is `golden` beside each recipe."},
    {"update", 0, FLAG_SWITCH, offsetof(check_settings, update),
     .help = "Accept the present results as the goldens."},
    {"digests-only", 0, FLAG_SWITCH, offsetof(check_settings, digests_only),
     .help = "With `--update`, write no golden pictures."},
    {"prune", 0, FLAG_SWITCH, offsetof(check_settings, batch.prune),
     .help = "With `--update`, remove the goldens whose recipe is gone."},
    {"report", 0, FLAG_FOLDER, offsetof(check_settings, files.report), "DIR",
     .help = "Write `index.html` there, showing each mismatch."},
    {"junit", 0, FLAG_FILE, offsetof(check_settings, files.junit), "FILE",
     .help = "Write the results as JUnit XML."},
    {0},
};

/* A job's own error has been printed as it ended. */
static surf_status report(check *c, surf_buffer *said, surf_error *err) {
    const char *accept = check_accepting_command(c, NULL, NULL);
    SURF_TRY(check_judge(c, err));
    const verdict *all = c->verdicts.items;
    for (size_t i = 0; i < c->verdicts.count; i++)
        if (all[i].kind == VERDICT_DIFFERENT)
            surf_put_format(said, "%s: %s: %s\n", all[i].suite, all[i].name, all[i].message);
    return verdict_conclude(c->settings->files, all, c->verdicts.count, accept,
                            c->settings->batch.quiet, said, err);
}

static surf_status bake(check *c, const batch_request *request, surf_error *err) {
    SURF_TRY(batch_plan(request, &c->batch, err));
    SURF_TRY(surf_context_create(NULL, &c->ctx, err));
    c->goldens = SURF_NEW(c->arena, golden, batch_recipe_count(c->batch));
    if (!c->goldens) return surf_out_of_memory(err);
    for (size_t i = 0; i < batch_recipe_count(c->batch); i++)
        SURF_TRY(golden_load(c, batch_recipe_at(c->batch, i), err));
    SURF_TRY(check_find_orphans(c, err));
    SURF_TRY(verdict_check_files(c->settings->files, err));
    return batch_run(c->batch, err);
}

static surf_status run_check(check *c, const arguments *given, surf_buffer *said, surf_error *err) {
    console terminal;
    batch_request request = {
        .settings = &c->settings->batch,
        .operations = all_operations,
        .paths = given->operands,
        .path_count = given->operand_count,
        .out_beside = GOLDEN_FOLDER,
        .sink = c->settings->update ? check_stage_output : check_compare_output,
        .sink_user = c,
        .observer = console_begin(&terminal, c->settings->batch.quiet),
    };
    surf_status status = bake(c, &request, err);
    console_end(&terminal);
    SURF_TRY(status);
    bool is_dealt_with = c->settings->update ? c->settings->batch.prune : check_minds_orphans(c);
    for (size_t i = 0; !is_dealt_with && i < c->orphans.count; i++)
        console_warning(c->orphans.items[i], 0, 0,
                        "no recipe of this check has these goldens; if it is gone, --update "
                        "--prune removes them");
    if (c->settings->update) {
        status = check_update(c, said, err);
        if (c->settings->batch.quiet) surf_buffer_free(said);
        return status;
    }
    return report(c, said, err);
}

static int highest(int a, int b) {
    return a > b ? a : b;
}

static int print_json(const check *c) {
    json_t *list = json_array();
    bool whole = list != NULL;
    for (size_t i = 0; whole && i < c->verdicts.count; i++) {
        const verdict *v = &c->verdicts.items[i];
        if (v->kind != VERDICT_DIFFERENT) continue;
        json_t *item =
            json_pack("{sososo}", "recipe", json_report_text(v->suite), "name",
                      json_report_text(v->name), "message", json_report_text(v->message));
        whole = json_array_append_new(list, item) == 0;
    }
    if (whole) return json_report_print(c->batch, list);
    json_decref(list);
    return console_print(&(surf_buffer){.failed = true});
}

static void on_refusal(const void *values, const surf_error *why) {
    const check_settings *settings = values;
    if (!settings->update) verdict_write_failure(settings->files, "check", why);
    command_report_refusal(settings, why);
}

static int conclude(const check *c, surf_buffer *said) {
    int status = batch_exit_status(c->batch);
    for (size_t i = 0; !c->settings->update && i < batch_recipe_count(c->batch); i++)
        if (c->goldens[i].error && !batch_recipe_at(c->batch, i)->left_out)
            status = highest(status, console_error(c->goldens[i].error));
    if (verdict_count(c->verdicts.items, c->verdicts.count, VERDICT_DIFFERENT))
        status = highest(status, EXIT_DIFFERENT);
    return highest(status, c->settings->batch.json ? print_json(c) : console_print(said));
}

static void release(check *c) {
    for (size_t i = 0; c->goldens && i < batch_recipe_count(c->batch); i++) {
        stage_discard(&c->goldens[i].staged);
        surf_table_free(&c->goldens[i].mismatches);
    }
    stage_tidy();
    free(c->verdicts.items);
    free(c->orphans.items);
    surf_context_destroy(c->ctx);
    batch_destroy(c->batch);
}

static const char *misuse(const check_settings *settings, const arguments *given) {
    if (given->operand_count == 0) return "name the recipes or folders to check";
    if (!settings->update)
        return settings->digests_only || settings->batch.prune
                   ? "--digests-only and --prune are for use with --update"
                   : NULL;
    if (settings->batch.shard) return "--update needs every job's results; leave out --shard";
    if (settings->files.report || settings->files.junit)
        return "--update compares nothing, so there is nothing for --report or --junit to show; "
               "run the check first";
    return NULL;
}

static int run(const command *self, void *settings, const arguments *given, surf_arena *arena) {
    const char *fault = misuse(settings, given);
    if (fault) return command_misused(self, settings, "%s", fault);
    check c = {.settings = settings, .given = given, .lock = SURF_MUTEX_INIT, .arena = arena};
    surf_buffer said = {0};
    surf_error err = {0};
    int status = run_check(&c, given, &said, &err) ? command_refuse(self, settings, &err)
                                                   : conclude(&c, &said);
    surf_buffer_free(&said);
    release(&c);
    return status;
}

const command check_command = {
    .usage = {.name = "check",
              .operands = "RECIPE|FOLDER...",
              .summary = "Bake in memory and compare with the golden digests",
              .examples = SURF_CHOICES("surftool check art --update",
                                       "surftool check art --report report --junit junit.xml"),
              .flags = USAGE_FLAGS(flags, batch_run_flags)},
    .settings_size = sizeof(check_settings),
    .run = run,
    .on_refusal = on_refusal,
};
