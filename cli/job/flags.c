#include "job/batch.h"

#include "base/context.h"

#define AT(member) offsetof(batch_settings, member)

const usage_flag batch_run_flags[] = {
    {"threads", 'j', FLAG_COUNT, AT(threads), "N",
     .help =
         "Threads to use; by default, the CPUs that the process may use. Never changes a result.",
     .min = 1, .max = SURF_MAX_THREADS, .is_usual = true},
    {"quiet", 'q', FLAG_SWITCH, AT(quiet), .help = "Print no digest lines and no progress bar.",
     .is_usual = true},
    {"json", 0, FLAG_SWITCH, AT(json), .help = "Print one JSON report instead of digest lines.",
     .is_usual = true},
    {"strict", 0, FLAG_SWITCH, AT(strict), .help = "A warning fails its job with status 2."},
    {"keep-going", 0, FLAG_SWITCH, AT(keep_going),
     .help = "Finish the other jobs after one has failed."},
    {"set", 0, FLAG_LIST, AT(set), "NAME=VALUE",
     .help = "Change one of a recipe's `vars`. It may be given several times."},
    {"only", 0, FLAG_LIST, AT(only), "PATTERN",
     .help = "Run only the jobs whose name or an output fits, and those that they need. Other "
             "lines of a `.fnv` file stay. It may be given several times."},
    {"shard", 0, FLAG_TEXT, AT(shard), "I/N",
     .help = "Run only part I (from 1) of N. Jobs that feed each other stay together."},
    {"memory", 0, FLAG_COUNT, AT(memory_mib), "MIB",
     .help = "Start no further job beside those running once they are expected to need this much; "
             "by default, half of the machine's memory.",
     .min = 1, .max = 1 << 30},
    {0},
};

const usage_flag batch_bake_flags[] = {
    {"out", 'o', FLAG_FILE, AT(out), "PATH",
     .help =
         "The output folder, made if missing; by default the recipe's own. In a one-off, a path "
         "that ends as a picture, model, map or WAD does names that output.",
     .is_usual = true},
    {"compression", 0, FLAG_CHOICE, AT(compression), "fast|small",
     .help = "How hard PNG files are packed; `fast` by default. Never changes a digest.",
     .choices = SURF_CHOICES("fast", "small")},
    {"depfile", 0, FLAG_FILE, AT(depfile), "FILE",
     .help = "Write a Make-style list of every file that was read."},
    {"depfile-target", 0, FLAG_TEXT, AT(depfile_target), "NAME",
     .help = "The depfile's target, spelled as in the build file; by default the `.fnv` file, or a "
             "one-off's first output."},
    {"depfile-for", 0, FLAG_CHOICE, AT(depfile_for), "any|make|ninja|cmake",
     .help = "The tool that will read the depfile, so that odd names are escaped and warned of for "
             "it alone.",
     .choices = SURF_CHOICES("any", "make", "ninja", "cmake")},
    {"prune", 0, FLAG_SWITCH, AT(prune),
     .help = "Remove the files that a recipe made last time and no longer makes, unless they have "
             "been changed since."},
    {"join", 0, FLAG_COUNT, AT(join), "N",
     .help = "Bake nothing, but join the `.fnv` files of a run in N shards. It fails if a part is "
             "missing.",
     .min = 1, .max = BATCH_SHARD_LIMIT},
    {"cache", 0, FLAG_FOLDER, AT(cache), "DIR",
     .help = "Reuse results by content. Also `SURFTOOL_CACHE`. Off by default.", .is_usual = true},
    {"cache-size", 0, FLAG_COUNT, AT(cache_mib), "MIB",
     .help = "The cache's bound, 2048 by default. The entries used longest ago go first.", .min = 1,
     .max = 1 << 30},
    {"list-outputs", 0, FLAG_SWITCH, AT(list_outputs),
     .help = "Print the paths that would be written, without baking."},
    {"keep-unchanged", 0, FLAG_SWITCH, AT(keep_unchanged),
     .help = "Leave a file untouched if it already holds the same bytes."},
    {"in-place", 0, FLAG_SWITCH, AT(in_place),
     .help = "Let the outputs `map`, `lit` and `lux` of a relit map replace its own files."},
    {"watch", 0, FLAG_SWITCH, AT(watch),
     .help = "Whenever a recipe or an input changes, bake the jobs that it touches, until "
             "interrupted.",
     .is_usual = true},
    {0},
};
