#include "cmd/command.h"

#include "sys/stage.h"

int main(int argc, char **argv) {
    stage_guard_signals();
    return command_line_run(argv + (argc > 0));
}
