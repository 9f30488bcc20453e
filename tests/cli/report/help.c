#include "report/help.h"
#include "cmd/command.h"
#include "report/roff.h"
#include "support/support.h"

typedef struct dot {
    float at[2];
} dot;

typedef struct sample {
    uint32_t seed, tip;
    const dot *dots;
    size_t dot_count;
    dot first;
} sample;

static const surf_option dot_options[] = {
    {"at", SURF_TUPLE(dot, at), .min = -1, .max = 1, .inits = SURF_INITS(0, 0.5), .help = "Where."},
    {0}};
static const surf_option shared_options[] = {
    {"seed", SURF_VALUE(sample, seed), .max = 9, .help = "Picks it."}, {0}};
static const surf_option pen_options[] = {{.type = SURF_OPT_SPLICE, .fields = shared_options},
                                          {"pen_tip", SURF_VALUE(sample, tip),
                                           .choices = SURF_CHOICES("fine", "broad"), .init = 1,
                                           .help = "The `nib`."},
                                          {0}};
static const surf_option dots_options[] = {
    {"dots", SURF_GROUP_LIST(sample, dots, dot_count, dot_options), .help = "Marks."},
    {"first", SURF_GROUP(sample, first, dot_options), .help = "A mark."},
    {.type = SURF_OPT_SPLICE, .fields = shared_options},
    {0}};
static const job_port ports[] = {{"image", "The picture.", .placeholders = JOB_PAGE}, {0}};
static const job_mode pen = {"pens", "pen_tip", .options = pen_options, .outputs = ports};
static const job_mode dots = {"dotting", .options = dots_options, .outputs = ports};
static const job_operation draw = {"draw", "Draws",
                                   .modes = (const job_mode *const[]){&pen, &dots, NULL}};

static void expect_holds(surf_buffer *text, const char *part) {
    cr_expect_not_null(strstr((char *)text->data, part), "%s", text->data);
    surf_buffer_free(text);
}

Test(help, a_shared_key_is_shown_once_and_nested_keys_under_their_parent) {
    surf_buffer text = {0};
    help_command(&text, &(usage){"draw", .operation = &draw}, true);
    const char *seed =
        strstr((char *)text.data,
               "\nKeys:\n  --seed N                  Picks it. From 0 to 9. Default: `0`.\n");
    cr_expect(seed && !strstr(strstr(seed, "Picks it") + 1, "Picks it"));
    expect_holds(&text,
                 "\nKeys for dotting:\n"
                 "  --dots [{...}, ...]       Marks.\n"
                 "    dots[].at [X, X]        Where. From -1 to 1. Default: `[0, 0.5]`.\n"
                 "  --first {...}             A mark.\n"
                 "  --first.at [X, X]         Where. From -1 to 1. Default: `[0, 0.5]`.\n"
                 "\nKeys for pens:\n"
                 "  --pen-tip WORD            The `nib`. One of `fine` or `broad`. Default:\n"
                 "                            `broad`.\n"
                 "\nOutputs:\n"
                 "  --output.image FILE       The picture. Its path may hold `<page>`. The main\n"
                 "                            output.\n\n");
}

Test(help, the_manual_gets_the_same_keys_and_files_as_they_are) {
    static const char file[] = ".a \\ 'b' -c\n\n$ d\n";
    surf_buffer text = {0};
    roff_operation(&text, &draw);
    expect_holds(&text,
                 ".SS \"Keys for pens\"\n.TP\n\\fBpen_tip\\fR: \\fIWORD\\fR\nThe \\fBnib\\fR.\n");
    roff_example(&text, (surf_bytes){(const uint8_t *)file, sizeof file - 1});
    expect_holds(&text, ".EX\n\\&.a \\e \\(aqb\\(aq \\-c\n\\&\n\\&$ d\n.EE\n");
}

static bool expect_explained(void *user, const surf_option *option, size_t base) {
    (void)base;
    cr_expect(option->help && option->help[strlen(option->help) - 1] == '.',
              "%s: `%s` needs a sentence", (const char *)user, option->key);
    const surf_option *inner =
        option->type == SURF_OPT_MAP ? option->fields[1].fields : option->fields;
    return !inner || surf_options_each(inner, expect_explained, user);
}

Test(help, every_command_answers_and_every_key_is_explained) {
    const char *general = test_shell_ok("surftool --help").out;
    for (const usage *const *each = all_commands; *each; each++) {
        const job_operation *operation = (*each)->operation;
        cr_expect_not_null(strstr(general, (*each)->name));
        test_shell_ok("surftool %s --help | grep '^Usage: surftool %s'", (*each)->name,
                      (*each)->name);
        for (size_t i = 0; operation && operation->modes[i]; i++)
            surf_options_each(operation->modes[i]->options, expect_explained,
                              (void *)operation->name);
    }
}

Test(help, an_operations_help_is_short_and_has_each_of_its_usual_keys) {
    for (const job_operation *const *each = all_operations; *each; each++) {
        const char *name = (*each)->name;
        const char *brief = test_shell_ok("surftool %s --help | tr - _", name).out;
        size_t lines = 0;
        for (const char *at = brief; *at; at++) lines += *at == '\n';
        cr_expect_leq(lines, 70, "%s --help", name);
        cr_assert_not_null((*each)->usual_keys, "%s has no usual keys", name);
        for (const char *const *key = (*each)->usual_keys; *key; key++)
            cr_expect(strstr(brief, surf_arena_printf(test_arena(), "\n  __%s ", *key)), "%s: %s",
                      name, *key);
        cr_expect(strstr(brief, "__help_all") && !strstr(brief, "__depfile"));
        test_shell_ok("surftool %s --help-all | grep -q -e --depfile", name);
    }
}

Test(help, a_modes_usual_keys_are_described_as_that_mode_takes_them) {
    const char *brief = test_shell_ok("surftool lightbake --help").out;
    const char *model = strstr(brief, "\nFor lighting a model:\n");
    cr_assert_not_null(model);
    cr_expect(strstr(model, "MOZ_lightmap") && strstr(model, "(default 512)"), "%s", model);
}

Test(help, keys_that_a_pattern_overrides_are_not_listed_again) {
    cr_expect_null(strstr(test_shell_ok("surftool wear --help-all").out, "<pattern>"));
    cr_expect_not_null(strstr(test_shell_ok("surftool lightbake --help-all").out, "<style>.scale"));
}

Test(help, a_placeholder_that_stands_for_a_name_is_listed) {
    static const job_port named[] = {{"image", "Each.", .placeholders = JOB_SET}, {0}};
    const job_mode mode = {"sets", .options = shared_options, .outputs = named};
    const job_operation each = {"each", "Draws", .modes = (const job_mode *const[]){&mode, NULL}};
    surf_buffer text = {0};
    help_command(&text, &(usage){"each", .operation = &each}, true);
    expect_holds(&text, "Its path may hold `<set>`.");
}
