#include "cmd/command.h"

#include "sys/host.h"
#include "sys/stage.h"

enum { EXIT_NO_MEMORY = 3 };

int main(int argc, char **argv) {
    char **words = host_start(argc, argv);
    if (!words) return EXIT_NO_MEMORY;
    stage_guard_signals();
    return command_line_run(words);
}
