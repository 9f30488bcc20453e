/* The libFuzzer target for the reader that the program is named after. */
#include "fuzz/readers.h"
#include "sys/path.h"

#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static const reader *chosen;

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    (void)argc;
    chosen = reader_named(path_name((*argv)[0]));
    if (chosen) return 0;
    fprintf(stderr, "no reader is named %s\n", path_name((*argv)[0]));
    exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    surf_error err;
    /* Memory is plentiful, so running out means that a small file asked for all of it. */
    if (reader_run(chosen, (surf_bytes){data, size}, &err) == SURF_E_MEMORY) abort();
    return 0;
}

/* Nearly every change to a PNG would otherwise stop at a chunk's checksum. */
static void mend_png_checksums(uint8_t *data, size_t size) {
    for (size_t at = 8; at + 12 <= size;) {
        size_t length = __builtin_bswap32(surf_le32(data + at));
        if (length > size - at - 12) return;
        uint32_t sum = libdeflate_crc32(0, data + at + 4, length + 4);
        at += length + 8;
        for (int shift = 24; shift >= 0; shift -= 8) data[at++] = (uint8_t)(sum >> shift);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    size = LLVMFuzzerMutate(data, size, room);
    if (seed % 16 && surf_bytes_begin((surf_bytes){data, size}, "\x89PNG", 4))
        mend_png_checksums(data, size);
    return size;
}
