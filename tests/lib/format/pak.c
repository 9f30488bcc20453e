#include "format/pak.h"
#include "support/support.h"

Test(pak, a_backslash_in_a_name_is_a_slash) {
    uint8_t file[76] = "PACK\x0c\0\0\0\x40\0\0\0maps\\a.bsp";
    file[72] = 4;
    surf_pak pak;
    MUST(surf_pak_open((surf_bytes){file, sizeof file}, &pak, &err));
    cr_expect_eq(surf_pak_find(&pak, "maps/a.bsp").size, 4);
}
