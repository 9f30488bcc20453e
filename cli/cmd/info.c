/* `info` is a job with no outputs, so it reads files, side files and PAKs just as a bake does. */
#include "cmd/command.h"

#include "base/maths.h"
#include "cmd/describe.h"
#include "job/batch.h"
#include "job/overrides.h"
#include "report/console.h"
#include "report/json_report.h"

#include <inttypes.h>

typedef struct info_params {
    const job_input *file;
} info_params;

static surf_status describe(job *job, const void *params, surf_error *err) {
    const job_input *file = ((const info_params *)params)->file;
    switch (job_input_kind(file)) {
    case JOB_FILE_PALETTE: return describe_palette(job, file, err);
    case JOB_FILE_MAP: return describe_map(job, file, err);
    case JOB_FILE_WAD: return describe_wad(job, file, err);
    case JOB_FILE_PAK: return describe_pak(job, file, err);
    case JOB_FILE_MODEL: return describe_model(job, file, err);
    default: return describe_picture(job, file, err);
    }
}

static const job_mode info_mode = {
    .title = "info",
    .options = (const surf_option[]){{"file", SURF_VALUE(info_params, file)}, {0}},
    .params_size = sizeof(info_params),
    .outputs = (const job_port[]){{0}},
    .run = describe};
static const job_operation info_operation = {"info",
                                             .modes = (const job_mode *const[]){&info_mode, NULL}};

static int print_facts(const char *path, const batch_job *job) {
    surf_buffer out = {0};
    surf_put_format(&out, "%s\n", path);
    for (size_t i = 0; i < job->fact_count; i++) {
        const surf_fact *fact = &job->facts[i];
        bool continues = i && strcmp(fact->name, fact[-1].name) == 0;
        surf_put_format(&out, "  %-26.*s ", continues ? 0 : (int)strcspn(fact->name, "["),
                        fact->name);
        if (fact->type == SURF_FACT_TEXT) console_put_printable(&out, fact->text);
        if (fact->type == SURF_FACT_INT) surf_put_format(&out, "%" PRId64, fact->whole);
        if (fact->type == SURF_FACT_REAL) surf_put_format(&out, "%.6g", fact->real);
        surf_put_u8(&out, '\n');
    }
    return console_print(&out);
}

static int inspect(const batch_settings *settings, const char *path, surf_arena *arena) {
    doc_node keys = override_at(arena, "file", override_text(path));
    console terminal;
    batch_request request = {settings,        .only = &info_operation,
                             .one_off = true, .only_looks = true,
                             .keys = &keys,   .observer = console_begin(&terminal, true)};
    batch *b = NULL;
    surf_error err = {0};
    surf_status status = arena->failed ? surf_out_of_memory(&err) : batch_plan(&request, &b, &err);
    if (status == SURF_OK) status = batch_run(b, &err);
    console_end(&terminal);
    int worst = status == SURF_OK ? batch_exit_status(b) : console_error(&err);
    if (status == SURF_OK && (settings->json || !worst)) {
        int printed =
            (settings->json ? json_report_print_facts : print_facts)(path, batch_job_at(b, 0));
        worst = SURF_MAX(worst, printed);
    }
    batch_destroy(b);
    return worst;
}

static int run_info(const command *self, void *settings, const arguments *given,
                    surf_arena *arena) {
    if (!given->operand_count)
        return command_misused(self, settings, "`info` needs one or more files");
    int worst = 0;
    for (size_t i = 0; i < given->operand_count; i++) {
        int status = inspect(settings, given->operands[i], arena);
        worst = SURF_MAX(worst, status);
    }
    return worst;
}

static const usage_flag info_flags[] = {
    {"json", 0, FLAG_SWITCH, offsetof(batch_settings, json),
     .help = "Print a line of JSON for each file."},
    {0},
};

const command info_command = {{"info", "FILE...",
                               "Say what a picture, palette, map, WAD, PAK or model holds",
                               SURF_CHOICES("surftool info wall.png prop.glb",
                                            "surftool info pak0.pak/maps/start.bsp --json"),
                               .flags = USAGE_FLAGS(info_flags)},
                              sizeof(batch_settings),
                              run_info,
                              command_report_refusal};
