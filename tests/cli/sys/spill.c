#include "sys/spill.h"
#include "support/support.h"

#include <stdlib.h>

enum { PIECES = 5, PIECE_SIZE = SPILL_BUDGET / 4 + 4096 }; /* whole pages, so slack needs another */

/* The last two pieces are past the budget. */
static void expect_copies_to_last(void) {
    uint8_t *bytes = SURF_NEW(test_arena(), uint8_t, PIECE_SIZE + PIECES);
    uint32_t state = 1;
    for (size_t i = 0; i < PIECE_SIZE + PIECES; i++) bytes[i] = (uint8_t)(test_random(&state) | 1);
    spill s = {0};
    const uint8_t *copies[PIECES], zeros[SURF_SLACK] = {0};
    for (size_t i = 0; i < PIECES; i++)
        copies[i] = spill_copy(&s, (surf_bytes){bytes + i, PIECE_SIZE});
    for (size_t i = 0; i < 2 * PIECES; i++) {
        cr_expect(memcmp(copies[i % PIECES], bytes + i % PIECES, PIECE_SIZE) == 0, "piece %zu", i);
        cr_expect(memcmp(copies[i % PIECES] + PIECE_SIZE, zeros, sizeof zeros) == 0);
        spill_page_out(&s);
    }
    cr_expect_eq(s.bytes_in_memory, (test_exists("tmp") ? 3 : PIECES) * (size_t)PIECE_SIZE);
    spill_free(&s);
}

Test(spill, copies_past_the_budget_outlast_their_pages_and_leave_no_file) {
    test_shell_ok("mkdir tmp");
    setenv("TMPDIR", test_path("tmp"), 1);
    expect_copies_to_last();
    test_shell_ok("rmdir tmp");
}

Test(spill, without_a_temporary_folder_copies_stay_in_memory) {
    setenv("TMPDIR", test_path("tmp"), 1);
    expect_copies_to_last();
}
