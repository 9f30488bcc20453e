#include "support/support.h"

/* What is typed, and the word that a tab makes of the last one. */
static const char *const cases[][2] = {
    {"surftool ligh", "lightbake"},
    {"surftool wear --seam-r", "--seam-rust"},
    {"surftool wear --material me", "metal"},
    {"surftool wear --material=sto", "--material=stone"},
    {"surftool wear --input.norm", "--input.normal"},
    {"surftool wear --protect pi", "picture.png"},
    {"surftool wear pi", "picture.png"},
    {"surftool wetsim --method cl", "classic"},
    {"surftool mesh --output.bent", "--output.bent-normal"},
    {"surftool build --compression sm", "small"},
    {"surftool build -o fol", "folder"},
    {"surftool check --jun", "--junit"},
    {"surftool init wet", "wetsim"},
};

static void expect_completed(const char *shell, const char *answers) {
    for (size_t i = 0; i < SURF_COUNT(cases); i++) {
        size_t length = strcspn(answers, "\n"), wanted = strlen(cases[i][1]);
        const char *next = answers + length + (answers[length] != 0);
        while (length && strchr("=/", answers[length - 1])) length--;
        cr_expect(length >= wanted && strncmp(answers + length - wanted, cases[i][1], wanted) == 0,
                  "%s made \"%.*s\" of \"%s\"", shell, (int)length, answers, cases[i][0]);
        answers = next;
    }
}

static void try_shell(const char *shell, const char *script, const char *driver) {
    const char *lines = "";
    for (size_t i = 0; i < SURF_COUNT(cases); i++)
        lines = surf_arena_printf(test_arena(), "%s '%s'", lines, cases[i][0]);
    test_shell_ok("touch picture.png && mkdir folder && surftool completions %s > %s", shell,
                  script);
    expect_completed(shell, test_shell_ok("HOME=$PWD timeout 60 %s %s", driver, lines).out);
}

Test(completion, bash_completes_commands_flags_words_and_files) {
    try_shell("bash", "surftool.bash", "zsh \"$SOURCE/tests/cli/report/press-tab.zsh\" bash");
}

Test(completion, zsh_completes_commands_flags_words_and_files) {
    try_shell("zsh", "_surftool", "zsh \"$SOURCE/tests/cli/report/press-tab.zsh\" zsh");
}

Test(completion, fish_completes_commands_flags_words_and_files) {
    try_shell("fish", "surftool.fish",
              "fish -N -c 'source surftool.fish; for line in $argv; "
              "complete -C $line | cut -f1 | head -1; end'");
}

Test(completion, another_shell_is_refused) {
    test_shell_refuses("bash|zsh|fish", "surftool completions csh");
}
