/* `build`, and the operations, which differ from it only in how their jobs are given. */
#include "cmd/command.h"

#include "base/maths.h"
#include "job/batch.h"
#include "report/console.h"
#include "report/json_report.h"
#include "report/lines.h"
#include "sys/host.h"

#include <stdio.h>

#define WATCH_SECONDS 0.1
#define MOST_BAKES 4

static int print_results(const batch_settings *settings, const batch *b) {
    if (settings->list_outputs) return lines_print_paths(b);
    if (settings->json) return json_report_print(b, NULL);
    return settings->quiet ? 0 : lines_print_digests(b);
}

typedef struct pass {
    batch *batch;
    bool planned;
} pass;

static surf_status plan_and_run(const batch_request *request, batch *earlier, pass *now,
                                surf_error *err) {
    surf_status status = batch_plan(request, &now->batch, err);
    if (status == SURF_OK && earlier) status = batch_reuse(now->batch, earlier, err);
    now->planned = status == SURF_OK;
    return now->planned ? batch_run(now->batch, err) : status;
}

/* Outputs that are written after an input was saved look up to date for good, whichever version of
 * it they were made from. So the jobs that read it run again. */
static surf_status catch_up(const batch_request *request, pass *now, surf_error *err) {
    for (int bakes = 1; !batch_exit_status(now->batch); bakes++) {
        batch *earlier = now->batch;
        const char *saved = batch_saved_meanwhile(earlier);
        if (!saved) break;
        surf_status status;
        if (bakes < MOST_BAKES) {
            surf_error note;
            surf_error_set(&note, SURF_OK, 0, 0,
                           "%s changed during the bake, so its jobs run again", saved);
            request->observer.on_warning(request->observer.user, note.message);
            status = plan_and_run(request, earlier, now, err);
        } else {
            status = surf_fail(
                err, SURF_E_ARGUMENT,
                "%s keeps changing, so the outputs are out of date; bake again once it is saved",
                saved);
        }
        if (status != SURF_OK || batch_exit_status(now->batch)) batch_backdate(earlier);
        if (earlier != now->batch) batch_destroy(earlier);
        SURF_TRY(status);
    }
    return SURF_OK;
}

static int bake_once(batch_request *request, batch *earlier, pass *now) {
    console terminal;
    surf_error err = {0};
    request->observer = console_begin(&terminal, request->settings->quiet);
    surf_status status = plan_and_run(request, earlier, now, &err);
    if (status == SURF_OK && !request->settings->watch && !request->settings->join)
        status = catch_up(request, now, &err);
    console_end(&terminal);
    int worst = status == SURF_OK ? 0 : console_error(&err);
    if (!now->planned || (worst && request->settings->join)) {
        command_report_refusal(request->settings, &err);
        return worst;
    }
    int printed = print_results(request->settings, now->batch),
        jobs = batch_exit_status(now->batch);
    fflush(stdout); /* the summary comes last, wherever the two streams meet */
    lines_print_failures(now->batch);
    return SURF_MAX(worst, SURF_MAX(printed, jobs));
}

static void await_change(const batch_settings *settings, pass now) {
    if (!settings->quiet) fputs("surftool: watching for changes; Ctrl-C stops\n", stderr);
    fflush(stdout);
    if (!now.planned || !batch_has_other_jobs_now(now.batch))
        while (!batch_is_stale(now.batch)) host_sleep(WATCH_SECONDS);
    host_sleep(WATCH_SECONDS); /* for the editor to finish saving */
}

static int bake(const command *self, batch_request *request) {
    const batch_settings *settings = request->settings;
    if (settings->list_outputs && (settings->json || settings->watch))
        return command_misused(self, settings, "--list-outputs bakes nothing; leave out --%s",
                               settings->json ? "json" : "watch");
    host_keep_freed_memory();
    /* The last batch that ran outlives a recipe that is refused. */
    for (batch *earlier = NULL;;) {
        pass now = {0};
        int status = bake_once(request, earlier, &now);
        bool watching = settings->watch && now.batch && batch_can_go_stale(now.batch);
        if (watching) await_change(settings, now);
        batch_destroy(now.planned ? earlier : now.batch);
        if (now.planned) earlier = now.batch;
        if (watching) continue;
        batch_destroy(earlier);
        return status;
    }
}

static int run_build(const command *self, void *settings, const arguments *given,
                     surf_arena *arena) {
    (void)arena;
    return bake(self, &(batch_request){settings, all_operations, .paths = given->operands,
                                       .path_count = given->operand_count});
}

static int run_operation(const command *self, void *settings, const arguments *given,
                         surf_arena *arena) {
    (void)arena;
    const char *name = self->usage.name;
    size_t recipes = 0;
    for (size_t i = 0; i < given->operand_count; i++)
        recipes += batch_is_recipe(given->operands[i]);
    if (!given->operand_count && !given->keys.count)
        return command_misused(
            self, settings,
            "`%s` needs an input or a recipe; see `surftool %s --help`, or start "
            "from `surftool init %s`",
            name, name, name);
    if (given->operand_count > 1 && recipes < given->operand_count)
        return command_misused(
            self, settings,
            "`%s` takes one input, but got %s and %s; for many, put a pattern in "
            "quotes, as \"art/*.png\"",
            name, given->operands[0], given->operands[1]);
    return bake(self,
                &(batch_request){settings, all_operations, self->usage.operation, given->operands,
                                 given->operand_count, .one_off = !recipes, .keys = &given->keys});
}

static const usage_flag *const bake_flags[] = {batch_bake_flags, batch_run_flags, NULL};

#define OPERATION_COMMAND(name)                                                                    \
    const command name##_command = {                                                               \
        {#name, "[RECIPE.yaml|INPUT]", .flags = bake_flags, .operation = &name##_operation},       \
        sizeof(batch_settings),                                                                    \
        run_operation,                                                                             \
        command_report_refusal}
OPERATION_COMMAND(wear);
OPERATION_COMMAND(lightbake);
OPERATION_COMMAND(wetsim);
OPERATION_COMMAND(mesh);
OPERATION_COMMAND(convert);

const command build_command = {
    {"build", "RECIPE|FOLDER...", "Run any jobs, in dependency order and in parallel",
     SURF_CHOICES("surftool build art -o baked",
                  "surftool build art -o baked --cache .cache --keep-going",
                  "surftool build art -o baked --shard 2/4"),
     .flags = bake_flags},
    sizeof(batch_settings),
    run_build,
    command_report_refusal};
