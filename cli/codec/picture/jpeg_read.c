/* libjpeg-turbo's slow integer transform and its smooth chroma upsampling give the same pixels in
 * every version and on every CPU. Other JPEG libraries do not. */
#include "codec/picture/readers.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

#ifndef JCS_ALPHA_EXTENSIONS
#error "surftool needs libjpeg-turbo: other JPEG libraries give other pixels"
#endif

#define SAVE_AGAIN "; save or copy the picture again"
/* Each scan of a progressive file is a pass over the whole picture. Real files have about ten. */
#define SCAN_LIMIT 200
/* The most that a byte of Huffman codes can stand for: eight blocks. */
#define TEXELS_PER_BYTE 512

typedef struct reader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    surf_image *image;
    surf_status status;
    surf_error *err;
} reader;

static void on_error(j_common_ptr jpeg) {
    reader *r = jpeg->client_data;
    char words[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, words);
    int code = jpeg->err->msg_code;
    if (code == JERR_OUT_OF_MEMORY)
        r->status = surf_out_of_memory(r->err);
    else if (code == JERR_IMAGE_TOO_BIG)
        r->status = surf_image_check_size(r->jpeg.image_width, r->jpeg.image_height, r->err);
    else if (code == JWRN_JPEG_EOF)
        r->status = surf_fail(r->err, SURF_E_FORMAT, "the JPEG is cut short" SAVE_AGAIN);
    else
        r->status =
            surf_fail(r->err, SURF_E_FORMAT, "the JPEG cannot be read (%s)" SAVE_AGAIN, words);
    longjmp(r->escape, 1);
}

/* The library only warns of lost data, and paints it grey. These few warnings lose nothing. */
static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
        code != JWRN_NOT_SEQUENTIAL)
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg) {
    reader *r = jpeg->client_data;
    if (r->jpeg.input_scan_number <= SCAN_LIMIT) return;
    r->status = surf_fail(r->err, SURF_E_LIMIT, "the JPEG has over %d scans; save it as baseline",
                          SCAN_LIMIT);
    longjmp(r->escape, 1);
}

static bool has_every_scan(const struct jpeg_decompress_struct *jpeg) {
    for (int c = 0; c < jpeg->num_components; c++) {
        /* A component's table is latched by its first scan. */
        if (!jpeg->comp_info[c].quant_table) return false;
        for (int i = 0; jpeg->progressive_mode && i < DCTSIZE2; i++)
            if (jpeg->coef_bits[c][i] != 0) return false;
    }
    return true;
}

static surf_status read_picture(reader *r, surf_bytes file) {
    struct jpeg_decompress_struct *jpeg = &r->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &r->progress;
    jpeg_mem_src(jpeg, file.data, (unsigned long)file.size);
    jpeg_read_header(jpeg, TRUE);
    SURF_TRY(surf_image_check_size(jpeg->image_width, jpeg->image_height, r->err));
    if (jpeg->jpeg_color_space == JCS_CMYK || jpeg->jpeg_color_space == JCS_YCCK)
        return surf_fail(r->err, SURF_E_FORMAT, "the JPEG is CMYK, for print; save it as RGB");
    if (!jpeg->arith_code && jpeg->image_width * jpeg->image_height / TEXELS_PER_BYTE > file.size)
        return surf_fail(r->err, SURF_E_FORMAT, "the JPEG is cut short" SAVE_AGAIN);
    bool grey = jpeg->jpeg_color_space == JCS_GRAYSCALE;
    jpeg->out_color_space = grey ? JCS_GRAYSCALE : JCS_EXT_RGBA;
    jpeg->dct_method = JDCT_ISLOW;
    jpeg->do_fancy_upsampling = TRUE;
    jpeg->do_block_smoothing = FALSE;
    jpeg_start_decompress(jpeg);
    if (!has_every_scan(jpeg))
        return surf_fail(r->err, SURF_E_FORMAT,
                         "the JPEG lacks some of its scans, so it is blurred" SAVE_AGAIN);
    SURF_TRY(surf_image_create(jpeg->output_width, jpeg->output_height,
                               grey ? SURF_GREY8 : SURF_RGBA8, &r->image, r->err));
    while (jpeg->output_scanline < jpeg->output_height)
        jpeg_read_scanlines(jpeg, &(JSAMPROW){surf_image_row(r->image, jpeg->output_scanline)}, 1);
    jpeg_finish_decompress(jpeg);
    return SURF_OK;
}

static void try_reading(reader *r, surf_bytes file) {
    if (!setjmp(r->escape)) r->status = read_picture(r, file);
}

surf_status jpeg_decode(surf_bytes file, surf_image **out, surf_error *err) {
    reader r = {.progress.progress_monitor = on_progress, .err = err};
    r.jpeg.err = jpeg_std_error(&r.errors);
    r.jpeg.client_data = &r;
    r.errors.error_exit = on_error;
    r.errors.emit_message = on_message;
    try_reading(&r, file);
    jpeg_destroy_decompress(&r.jpeg);
    if (r.status != SURF_OK) surf_image_destroy(r.image);
    *out = r.status == SURF_OK ? r.image : NULL;
    return r.status;
}

/* Walks the segments to the frame's header, which is any marker from C0 to CF but three. */
uint64_t jpeg_texels(surf_bytes file) {
    for (size_t at = 2; at + 9 <= file.size;) {
        const uint8_t *p = file.data + at;
        if (p[0] != 0xff || p[1] == 0xff)
            at++;
        else if (p[1] >> 4 == 0xc && p[1] != 0xc4 && p[1] != 0xc8 && p[1] != 0xcc)
            return (uint64_t)(p[5] << 8 | p[6]) * (uint64_t)(p[7] << 8 | p[8]);
        else
            at += 2 + (size_t)(p[2] << 8 | p[3]);
    }
    return 0;
}
