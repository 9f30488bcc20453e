#include "image/srgb.h"
#include "base/thread.h"

float surf_srgb_to_linear(float encoded) {
    return (float)(encoded <= 0.04045 ? encoded / 12.92 : surf_pow((encoded + 0.055) / 1.055, 2.4));
}

float surf_linear_to_srgb(float linear) {
    return (float)(linear <= 0.0031308 ? linear * 12.92
                                       : 1.055 * surf_pow(linear, 1 / 2.4) - 0.055);
}

/* Written once, and constant from then on. */
static surf_srgb_tables tables;

static void fill_tables(void) {
    for (int i = 0; i < 256; i++) tables.decode8[i] = surf_srgb_to_linear((float)i / 255);
    for (int i = 0; i < 256; i++) tables.unit8[i] = (float)i / 255;
    for (int i = 0; i < 1026; i++) {
        float unit = surf_saturate((float)i / 1024);
        tables.decode[i] = surf_srgb_to_linear(unit);
        tables.encode[i] = surf_linear_to_srgb(unit * unit);
    }
}

const surf_srgb_tables *surf_srgb(void) {
    static surf_once once = SURF_ONCE_INIT;
    surf_call_once(&once, fill_tables);
    return &tables;
}
