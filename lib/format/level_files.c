/* The public calls that read and write a level's files. */
#include "format/bsp_write.h"
#include "format/wad.h"

surf_status surf_level_read(const void *bytes, size_t size, bool grey, surf_level **out,
                            surf_error *err) {
    *out = NULL;
    surf_bsp_file file;
    SURF_TRY(surf_bsp_open((surf_bytes){bytes, size}, &file, err));
    SURF_TRY(surf_bsp_read(&file, grey, out, err));
    (*out)->file = file.bytes;
    return SURF_OK;
}

surf_status surf_level_use_wad(surf_level *level, const void *bytes, size_t size, surf_error *err) {
    surf_wad wad;
    SURF_TRY(surf_wad_read((surf_bytes){bytes, size}, &level->arena, &wad, err));
    surf_wad_supply(&wad, level);
    return SURF_OK;
}

surf_status surf_level_use_lit(surf_level *level, const void *bytes, size_t size, surf_error *err) {
    return surf_lit_apply(level, (surf_bytes){bytes, size}, err);
}

static surf_status write_file(surf_context *ctx, const surf_level *level, surf_level_file kind,
                              surf_buffer *out, surf_error *err) {
    if (!level->grey_light.source)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "the level has no new light to write; relight it first");
    if (kind == SURF_LEVEL_LIT) return surf_lit_write(level, level->light.samples, out, err);
    if (kind == SURF_LEVEL_LUX && !level->directions)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "the level has no directions to write; relight it with `lux` set");
    if (kind == SURF_LEVEL_LUX) return surf_lit_write(level, level->directions, out, err);
    if (kind != SURF_LEVEL_BSP)
        return surf_fail(err, SURF_E_ARGUMENT, "a level has no file of kind %u", (unsigned)kind);
    surf_bsp_file file;
    SURF_TRY(surf_bsp_open(level->file, &file, err));
    return surf_bsp_write(
        ctx, &(surf_bsp_relit){&file, level, level->grey_light.samples, level->restyled}, out, err);
}

surf_status surf_level_write(surf_context *ctx, surf_level *level, surf_level_file file,
                             const void **bytes, size_t *size, surf_error *err) {
    surf_buffer written = {0};
    surf_status status = write_file(ctx, level, file, &written, err);
    *bytes = status == SURF_OK ? surf_arena_copy(&level->arena, written.data, written.size) : NULL;
    *size = *bytes ? written.size : 0;
    surf_buffer_free(&written);
    return status == SURF_OK && !*bytes ? surf_out_of_memory(err) : status;
}
