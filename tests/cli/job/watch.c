#include "cli/job/project.h"

/* `after COMMAND WORD` runs the command, waits for the word and then for rest, and prints the names
 * that were baked meanwhile on one line. */
static const char *watch(const char *steps) {
    return test_shell_ok("await() { for i in $(seq 1500); do eval \"$1\" && return; sleep 0.02; "
                         "done; exit 1; }\n"
                         "after() { n=$(wc -l < log); eval \"$1\"; await \"tail -n +$((n + 1)) log "
                         "| sed -n '/$2/,\\$p' | grep -q watching\";"
                         " echo $(tail -n +$((n + 1)) log | sed -n 's/^[0-9a-f]\\{16\\}  //p'); }\n"
                         "edit() { sed \"$1\" r.yaml > t && mv t r.yaml; }\n"
                         "trap 'kill $!' EXIT; : > log\n"
                         "after 'surftool build r.yaml -o out --watch >> log 2>&1 &' png\n%s",
                         steps)
        .out;
}

Test(job_watch, only_changed_jobs_and_those_that_need_them_run_again) {
    write_texture("a.png", 8, 1);
    write_texture("new.png", 8, 2);
    write_texture("p.png", 8, 3);
    write_jobs(
        "r.yaml",
        "- wear: {input: a.png, output: b.png}\n- wear: {input: b.png, seed: 1, output: c.png}\n"
        "- wear: {input: p.png, output: q.png}\n");
    cr_expect_str_eq(watch("after 'mv new.png a.png' c.png\n"
                           "after 'edit s/seed/sede/' sede\n"
                           "after 'edit \"s/sede: 1/seed: 2/\"' c.png\n"
                           "after 'rm out/q.png; edit s/c.png/d.png/' d.png\n"),
                     "b.png c.png q.png\nb.png c.png\n\nc.png\nd.png q.png\n");
    test_shell_ok("surftool build r.yaml -o fresh && cmp fresh/r.fnv out/r.fnv && surftool digest "
                  "--check out/r.fnv");
}

Test(job_watch, a_new_match_of_a_pattern_is_baked_alone) {
    write_texture("art/a.png", 8, 1);
    write_texture("b.png", 8, 2);
    write_jobs("r.yaml", "- wear: {input: 'art/*.png'}");
    cr_expect_str_eq(watch("after 'mv b.png art' b_worn"), "a_worn.png\nb_worn.png\n");
}

Test(job_watch, an_edit_that_keeps_the_size_and_the_time_is_seen) {
    write_texture("a.png", 8, 1);
    write_jobs("r.yaml", "- wear: {input: a.png, output: b.png}");
    test_shell_ok("touch -d 2020-01-01 r.yaml; sed s/b.png/c.png/ r.yaml > next");
    cr_expect_str_eq(watch("after 'dd if=next of=r.yaml conv=notrunc status=none; touch -d "
                           "2020-01-01 r.yaml' c.png"),
                     "b.png\nc.png\n");
}
