#include "cli/job/project.h"
#include "cmd/command.h"

static bool hits(const char *words) {
    return strstr(test_shell_ok("surftool %s --cache cache --json", words).out, "\"cached\": true");
}

Test(job_cache, content_counts_and_names_places_times_and_threads_do_not) {
    write_texture("a.png", 16, 1);
    cr_expect(!hits("wear a.png -j 1"));
    test_shell_ok("mkdir b && cp a.png b/c.png");
    cr_expect(hits("wear b/c.png -j 3"));
    test_shell_ok("cmp a_worn.png b/c_worn.png");
    write_texture("a.png", 16, 2);
    test_shell_ok("touch -r b/c.png a.png");
    cr_expect(!hits("wear a.png"));
    cr_expect(!hits("wear a.png --compression small"));
    cr_expect(!hits("wear a.png --output.mask m.png"));
}

static bool change_misses(void *user, const surf_option *option, size_t base) {
    (void)base;
    if (option->type != SURF_OPT_FLOAT || option->width) return true;
    for (int step = 1; step <= 2; step++) {
        double value = option->min + (option->max - option->min) * step / 3;
        test_run run =
            test_shell("surftool wear a.png --%s %g --cache cache --json", option->key, value);
        cr_expect(!strstr(run.out, "\"cached\": true"), "%s is not in the key", option->key);
        *(int *)user += run.status == 0;
    }
    return true;
}

Test(job_cache, every_setting_is_in_the_key) {
    write_texture("a.png", 8, 1);
    const job_mode *const *mode = wear_operation.modes;
    while (mode[1]) mode++;
    int baked = 0;
    surf_options_each((*mode)->options, change_misses, &baked);
    cr_expect_geq(baked, 20);
    static const char stain[] =
        "wetsim --method classic --size 8 --stains '[{uv: [0.5, 0.5], major: 0.%d}]'";
    for (int i = 0; i < 3; i++)
        cr_expect_eq(hits(surf_arena_printf(test_arena(), stain, 4 + i % 2)), i == 2);
}

Test(job_cache, a_hit_repeats_lines_facts_and_warnings) {
    static const char job[] =
        "surftool wetsim --method classic --size 8 --spread-rate 0.9 --ticks 3 "
        "--stains '[{uv: [0.5, 0.5], major: 0.5}]' --cache cache";
    static const char *const blank = "--json | sed 's/\"cached.*\"outputs//'";
    test_run first = test_shell_ok("%s %s", job, blank),
             second = test_shell_ok("%s %s", job, blank);
    cr_expect(strstr(first.out, "#state") && strstr(first.out, "wetted_area") &&
              strstr(first.err, "warning"));
    cr_expect_str_eq(second.out, first.out);
    cr_expect_str_eq(second.err, first.err);
    test_shell_refuses("--strict", "%s --strict -o new", job);
    cr_expect(!test_exists("new"));
}

Test(job_cache, a_side_file_that_appears_changes_or_goes_is_a_miss) {
    static const char job[] = "mesh m.obj --size 16 --output.preview p.png";
    test_write_text("m.obj", "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    static const char *const steps[] = {"true", "printf 'newmtl m\\nKd 1 0 0\\n' > M.MTL",
                                        "printf 'newmtl m\\nKd 0 1 0\\n' > M.MTL", "rm M.MTL"};
    for (size_t i = 0; i < SURF_COUNT(steps); i++) {
        test_shell_ok("%s", steps[i]);
        cr_expect(!hits(job), "after %s", steps[i]);
        cr_expect(hits(job), "again after %s", steps[i]);
    }
}

Test(job_cache, a_damaged_entry_or_another_job_s_is_a_miss) {
    write_texture("a.png", 16, 1);
    cr_expect(!hits("wear a.png --seed 9"));
    test_shell_ok("mv cache/*/*.entry other");
    static const char *const harms[] = {"printf x | dd of=$f bs=1 seek=200 conv=notrunc",
                                        "truncate -s -1 $f", ": > $f", "cp other $f"};
    const char *expected = test_shell_ok("surftool wear a.png --cache cache").out;
    for (size_t i = 0; i < SURF_COUNT(harms); i++) {
        test_shell_ok("f=$(echo cache/*/*.entry); %s", harms[i]);
        cr_expect(!hits("wear a.png"), "%s", harms[i]);
        cr_expect_str_eq(test_shell_ok("surftool digest a_worn.png").out, expected);
    }
}

Test(job_cache, processes_share_it_and_it_stays_within_its_bound) {
    write_texture("a.png", 256, 1);
    test_write_text("cache/0/mine.txt", "not an entry");
    test_shell_ok(
        "for p in 1 2 3; do (for s in 1 2 3 4 5 6 7 8; do surftool wear a.png --seed $s -j 1 "
        "--cache cache --cache-size 1 -o out$p || echo failed; done > log$p 2>&1) & done; wait\n"
        "cmp log1 log2 && cmp log1 log3 && test $(wc -l < log1) = 8 &&\n"
        "test $(cat out1/* | wc -c) -gt 131072 && test $(cat cache/*/*.entry | wc -c) -le 1048576");
    cr_expect(test_exists("cache/0/mine.txt") && hits("wear a.png --seed 8"));
}

Test(job_cache, a_model_s_way_to_its_pictures_is_in_the_key) {
    static const char job[] =
        "lightbake $SOURCE/fixtures/chapel.bsp --palette $SOURCE/fixtures/chapel.lmp --faces 0 -o "
        ". --output.model m.glb --output.atlas pictures/a.png";
    test_shell_ok("mkdir pictures");
    cr_expect(!hits(job));
    cr_expect(hits(job));
    test_write_text("r.yaml",
                    "version: 1\nlightbake: {output: {model: m.glb, atlas: pictures/a.png}}");
    static const char recipe[] = "lightbake r.yaml --map $SOURCE/fixtures/chapel.bsp --palette "
                                 "$SOURCE/fixtures/chapel.lmp --faces 0";
    cr_expect(hits(recipe));
    test_shell_ok("mv pictures elsewhere && ln -s elsewhere pictures");
    cr_expect(!hits(recipe));
}

Test(job_cache, one_that_cannot_be_written_fails_no_job) {
    write_texture("a.png", 8, 1);
    cr_expect(strstr(test_shell_ok("surftool wear a.png --cache a.png --strict").err,
                     "not being cached"));
}
