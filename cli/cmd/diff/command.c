/* diff: compares two pictures, or two folders of them, with tolerances. */
#include "cmd/command.h"

#include "base/maths.h"
#include "base/text.h"
#include "cmd/diff/diff.h"
#include "report/console.h"
#include "report/json_report.h"
#include "sys/guard.h"
#include "sys/host.h"

#include <stdlib.h>

#define AT(member) offsetof(diff_settings, member)

static const usage_flag flags[] = {
    {"out", 'o', FLAG_FILE, AT(out), "PATH",
     .help = "Draw where they differ, from yellow to red at the largest step: in this PNG file, or "
             "for two folders in this folder."},
    {"tolerance", 0, FLAG_NUMBER, AT(tolerance), "STEPS",
     "How far a channel may be off before its texel differs, in 255ths at either depth.",
     .max = 255},
    {"max-texels", 0, FLAG_COUNT, AT(max_texels), "N",
     "Pass if no more than this many texels differ.", .max = UINT32_MAX},
    {"max-percent", 0, FLAG_NUMBER, AT(max_percent), "X",
     "Pass if no more than this share of the texels differs.", .max = 100},
    {"shift", 0, FLAG_COUNT, AT(shift), "N",
     "Two texels also agree if each has a match within this many texels in the other picture.",
     .max = SURF_MAX_SHIFT},
    {"ignore", 0, FLAG_FILE, AT(ignore), "MASK",
     .help =
         "A picture whose white is not compared, or a folder of them, each named as the picture "
         "that it is for."},
    {"only", 0, FLAG_LIST, AT(only), "PATTERN",
     .help = "Only the pictures whose paths below the folders fit. It may be given several times."},
    {"update", 0, FLAG_SWITCH, AT(update), .help = "Accept the changes: make A's pictures B's."},
    {"report", 0, FLAG_FOLDER, AT(files.report), "DIR",
     .help = "Write `index.html` there, showing each difference."},
    {"junit", 0, FLAG_FILE, AT(files.junit), "FILE", .help = "Write the results as JUnit XML."},
    {"json", 0, FLAG_SWITCH, AT(json), .help = "Print the results as JSON."},
    {"threads", 'j', FLAG_COUNT, AT(threads), "N",
     "Threads to use; by default, the CPUs that the process may use.", .min = 1,
     .max = SURF_MAX_THREADS},
    {"quiet", 'q', FLAG_SWITCH, AT(quiet), .help = "Answer by the exit status alone."},
    {0},
};

/* With a NULL name, the command that accepts all that was compared. */
static const char *accepting_command(const diff *d, const char *name) {
    surf_buffer text = {0};
    surf_put_text(&text, "surftool diff");
    verdict_put_word(&text, d->goldens);
    verdict_put_word(&text, d->actuals);
    surf_put_text(&text, " --update");
    /* The update must know masks among the pictures for what they are. */
    if (d->settings->ignore) surf_put_text(&text, " --ignore");
    if (d->settings->ignore) verdict_put_word(&text, d->settings->ignore);
    flag_list only = name ? (flag_list){&name, 1} : d->settings->only;
    for (size_t i = 0; d->of_folders && i < only.count; i++) {
        surf_put_text(&text, " --only");
        verdict_put_word(&text, only.items[i]);
    }
    const char *kept = text.failed ? NULL : surf_arena_copy(d->arena, text.data, text.size);
    d->arena->failed |= !kept;
    surf_buffer_free(&text);
    return kept;
}

static surf_status report(diff *d, surf_buffer *said, surf_error *err) {
    const diff_settings *s = d->settings;
    if (s->files.report) SURF_TRY(diff_illustrate_pairs(d, err));
    verdict *verdicts = SURF_NEW(d->arena, verdict, d->pairs.count);
    const char *accept = accepting_command(d, NULL);
    for (size_t i = 0; verdicts && i < d->pairs.count; i++) {
        verdict *v = &verdicts[i];
        *v = d->pairs.items[i].result;
        if (v->kind != VERDICT_DIFFERENT) continue;
        v->accept = accepting_command(d, v->name);
        console_put_printable(said, v->name);
        surf_put_format(said, ": %s\n", v->message);
    }
    if (d->arena->failed) return surf_out_of_memory(err);
    SURF_TRY(verdict_conclude(s->files, verdicts, d->pairs.count, accept, false, said, err));
    if (d->of_folders) return SURF_OK;
    surf_buffer_free(said);
    surf_put_format(said, "%s\n", verdicts->message);
    return SURF_OK;
}

static surf_status retire(const diff *d, const char *golden, surf_error *err) {
    SURF_TRY(guard_check(golden, err));
    if (!file_remove(golden))
        return surf_fail(err, SURF_E_WRITE, "%s cannot be removed; check its folder's permissions",
                         golden);
    folder_remove_empty(d->goldens, golden);
    return SURF_OK;
}

static surf_status finish_update(diff *d, surf_buffer *said, surf_error *err) {
    size_t added = 0, changed = 0, removed = 0, same = 0;
    for (const diff_pair *p = d->pairs.items; p < d->pairs.items + d->pairs.count; p++) {
        if (!p->actual) SURF_TRY(retire(d, p->golden, err));
        ++*(!p->actual                       ? &removed
            : !p->golden                     ? &added
            : p->result.kind == VERDICT_SAME ? &same
                                             : &changed);
    }
    surf_put_format(said, "%s: %zu new, %zu changed, %zu removed, %zu the same\n", d->goldens,
                    added, changed, removed, same);
    return SURF_OK;
}

static surf_status compare(diff *d, surf_buffer *said, surf_error *err) {
    const diff_settings *s = d->settings;
    SURF_TRY(diff_find_pairs(d, err));
    if (!d->of_folders && s->out && !surf_ends_with(s->out, ".png"))
        return surf_fail(err, SURF_E_ARGUMENT, "-o names a picture here, so `%s` must end in .png",
                         s->out);
    SURF_TRY(diff_read_mask(d, err));
    SURF_TRY(verdict_check_files(s->files, err));
    if (s->out) SURF_TRY(guard_check(s->out, err));
    surf_context_params params;
    surf_context_params_init(&params, sizeof params);
    params.threads = s->threads ? s->threads : host_cpus();
    SURF_TRY(surf_context_create(&params, &d->ctx, err));
    host_keep_freed_memory();
    SURF_TRY(diff_compare_pairs(d, err));
    /* One bad picture among many is a verdict like another, but it stops an update. */
    for (size_t i = 0; (s->update || !d->of_folders) && i < d->pairs.count; i++) {
        if (!d->pairs.items[i].error) continue;
        *err = *d->pairs.items[i].error;
        return err->status;
    }
    SURF_TRY(stage_commit(&d->staged, err));
    return s->update ? finish_update(d, said, err) : report(d, said, err);
}

static json_t *pair_value(const diff_pair *pair) {
    const verdict *v = &pair->result;
    const surf_difference *found = &pair->found;
    const char *status = v->kind == VERDICT_ERROR  ? "error"
                         : v->kind == VERDICT_SAME ? "same"
                         : !pair->actual           ? "missing"
                         : !pair->golden           ? "new"
                                                   : "different";
    json_t *measures =
        !pair->is_measured || !found->differing
            ? json_null()
            : json_pack("{sIsIsisisfs[iiii]}", "texels", (json_int_t)found->texels, "differing",
                        (json_int_t)found->differing, "largest", (int)found->largest, "full",
                        (int)found->full, "mean", found->mean, "bounds", (int)found->left,
                        (int)found->top, (int)found->right, (int)found->bottom);
    return json_pack("{sosssoso}", "name", json_report_text(v->name), "status", status, "message",
                     v->kind == VERDICT_SAME ? json_null() : json_report_text(v->message),
                     "difference", measures);
}

static int print_json(const diff *d) {
    json_t *list = json_array();
    bool whole = list != NULL;
    for (size_t i = 0; whole && i < d->pairs.count; i++)
        whole = json_array_append_new(list, pair_value(&d->pairs.items[i])) == 0;
    if (!whole) json_decref(list);
    return json_report_print_value(whole ? json_pack("{so}", "pictures", list) : NULL);
}

static int conclude(const diff *d, surf_buffer *said) {
    int status = 0;
    for (const diff_pair *p = d->pairs.items; p < d->pairs.items + d->pairs.count; p++) {
        bool differs = p->result.kind == VERDICT_DIFFERENT && !d->settings->update;
        int own = p->error ? console_error(p->error) : differs ? EXIT_DIFFERENT : 0;
        status = SURF_MAX(status, own);
    }
    int printed = d->settings->json ? print_json(d) : d->settings->quiet ? 0 : console_print(said);
    return SURF_MAX(status, printed);
}

static void on_refusal(const void *values, const surf_error *why) {
    const diff_settings *settings = values;
    if (!settings->update) verdict_write_failure(settings->files, "diff", why);
    if (settings->json) json_report_print_error("pictures", why);
}

static int run(const command *self, void *values, const arguments *given, surf_arena *arena) {
    const diff_settings *s = values;
    if (given->operand_count != 2)
        return command_misused(self, s, "name two pictures or two folders: surftool diff A B");
    if (s->update && (s->out || s->files.report || s->files.junit))
        return command_misused(self, s,
                               "after --update there is nothing for -o, --report or --junit to "
                               "show; run the diff first");
    diff d = {s, given->operands[0], given->operands[1], .lock = SURF_MUTEX_INIT, .arena = arena};
    surf_buffer said = {0};
    surf_error err = {0};
    int status = compare(&d, &said, &err) ? command_refuse(self, s, &err) : conclude(&d, &said);
    stage_discard(&d.staged);
    stage_tidy();
    surf_buffer_free(&said);
    free(d.pairs.items);
    surf_image_destroy(d.mask);
    surf_context_destroy(d.ctx);
    return status;
}

const command diff_command = {
    .usage = {.name = "diff",
              .operands = "A B",
              .summary = "Compare two pictures, or a folder of goldens with a folder of new ones",
              .examples =
                  SURF_CHOICES("surftool diff old.png new.png -o where.png",
                               "surftool diff a.png b.png --tolerance 2 --max-percent 0.1",
                               "surftool diff golden shots --ignore clock.png --report report",
                               "surftool diff golden shots --update --only 'menu/*'"),
              .flags = USAGE_FLAGS(flags)},
    .settings_size = sizeof(diff_settings),
    .run = run,
    .on_refusal = on_refusal,
};
