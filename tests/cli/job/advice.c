/* What is said of a slip. */
#include "cli/job/project.h"
#include "report/console.h"

Test(job_advice, only_a_word_that_is_near_is_suggested) {
    write_texture("a.png", 8, 1);
    test_shell_refuses("the nearest is --seam-rust", "surftool wear a.png --seam-rus 1");
    test_shell_refuses("the nearest is --amount", "surftool wear a.png --wear-amount 1");
    test_shell_refuses("--banana; see `surftool wear --help-all`",
                       "surftool wear a.png --banana 1");
    write_jobs("r.yaml", "- wear: {input: a.png, intensity: 1}");
    test_shell_refuses("`intensity`; --help-all", "surftool build r.yaml");
}

Test(job_advice, a_picture_named_as_a_flag_is_shown_its_place) {
    test_shell_refuses("the nearest is --output.preview", "surftool wear a.png --preview p.png");
    test_shell_refuses("the nearest is --input.roughness", "surftool wetsim --roughness r.png");
    test_shell_refuses("--input.normal reads one, and --output.normal writes one",
                       "surftool wear a.png --normal n.png");
}

Test(job_advice, a_pattern_without_keys_is_named) {
    test_shell_refuses("in `materials`: `Lid` takes a mapping of keys, such as {amount: ...}",
                       "surftool wear --model a.obj --materials '{Lid: wood}'");
}

Test(job_advice, a_comma_in_a_number_gets_the_right_cure) {
    test_shell_refuses("not `1,000`; write it without commas\n", "surftool wetsim --ticks 1,000");
    test_shell_refuses("not `0,5`; write decimals with a point",
                       "surftool wear a.png --amount 0,5");
}

Test(job_advice, a_pair_and_an_encoding_are_shown_how_they_are_written) {
    write_texture("a.png", 8, 1);
    test_shell_refuses("as [64, 32]", "surftool convert a.png --size 8x4");
    test_write_text("r.yaml", "version: 1\nvars: {s: 4}\nconvert: {input: a.png, size: '${s}'}");
    test_shell_refuses("is no list", "surftool build r.yaml --set 's=[8,4]'");
    test_shell_refuses("the nearest is --encode.format", "surftool convert a.png --format bc1");
    test_shell_refuses("end in .dds or .ktx2", "surftool convert a.png --encode bc1");
    test_shell_ok("surftool convert r.yaml --encode bc1 --strict");
}

Test(job_advice, a_home_or_a_drive_makes_no_folder_of_that_name) {
    write_texture("a.png", 8, 1);
    write_jobs("r.yaml", "- wear: {input: a.png, output: 'C:\\out\\a.png'}");
    const char *before = snapshot();
    test_shell_refuses("drive letters", "surftool build r.yaml");
    test_shell_refuses("drive letters", "surftool wear a.png -o 'C:\\out'");
    test_shell_refuses("home folder", "surftool wear a.png --output=~/a.png");
    test_shell_refuses("home folder", "surftool wear a.png --cache=~");
    cr_expect_str_eq(snapshot(), before);
    test_shell_ok("surftool wear a.png -o '~a.png'");
}

Test(job_advice, an_output_folder_that_gets_nothing_is_warned_of) {
    write_texture("a.png", 8, 1);
    cr_expect(strstr(test_shell_ok("surftool wear a.png -o out --output x.png").err,
                     "no output goes to -o out"));
    cr_expect_str_eq(test_shell_ok("surftool wear a.png -o out --output out/x.png").err, "");
    cr_expect_str_eq(test_shell_ok("surftool wear a.png -o out/x.png --output.mask m.png").err, "");
}

Test(job_advice, a_pattern_jobs_messages_name_the_match) {
    write_texture("art/a.png", 8, 1);
    write_jobs("r.yaml", "- wear: {input: 'art/*.png', protect: gone.png}");
    test_shell_refuses("error: art/a.png: there is no file gone.png", "surftool build r.yaml");
}

Test(job_advice, a_fault_in_the_flags_is_reported_as_json_too) {
    static const char *const commands[] = {
        "wear a.png --sede 1",         "wear",       "build r.yaml -j 0", "check",
        "build r.yaml --list-outputs", "diff a.png", "info --all"};
    for (size_t i = 0; i < SURF_COUNT(commands); i++) {
        test_run run = test_shell("surftool %s --json", commands[i]);
        cr_expect(run.status == 2 && *run.out == '{' && strstr(run.out, "[], \"error\": \""),
                  "%s: %s", commands[i], run.out);
    }
}

Test(job_advice, a_long_job_says_how_long_it_expects) {
    console_pace pace = {0};
    cr_expect_str_eq(console_time_left(&pace, 100, 0.01).text, "");
    cr_expect_str_eq(console_time_left(&pace, 101, 0.011).text, "");
    cr_expect_str_eq(console_time_left(&pace, 110, 0.02).text, "  about 16 min left");
    cr_expect_str_eq(console_time_left(&pace, 1050, 0.96).text, "  about 40 s left");
    cr_expect_str_eq(console_time_left(&pace, 1090, 0.1).text, "");
    cr_expect_str_eq(console_time_left(&pace, 1100, 0.3).text, "  about 35 s left");
}
