/* Writes crate.obj, a framed wooden crate with iron corners, and crate_low.obj, a plain box to bake
 * it onto. Both are a metre wide, stand on y = 0, and have UVs that do not overlap. */
#include "base/vec.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define MOST 4096
#define GUTTER 0.05F
#define PANEL 0.44F /* from the middle to the planks, the frame and the corners */
#define FRAME 0.48F
#define CORNER 0.492F
#define OPENING 0.37F /* half the width of the planks that show */

typedef struct face {
    surf_vec3 at[6];
    surf_vec2 uv[6]; /* metres within its chart */
    int count, chart;
    const char *material;
} face;

typedef struct chart {
    surf_vec2 low, high, place;
} chart;

/* Parts are drawn about the crate's middle, then mirrored and turned into place. */
typedef struct crate {
    face faces[MOST];
    chart charts[MOST];
    int face_count, chart_count;
    surf_vec3 mirror;
    int turn;
    const char *material;
} crate;

static surf_vec3 turned(surf_vec3 v, int turn) {
    return (surf_vec3){surf_axis(v, turn % 3), surf_axis(v, (turn + 1) % 3),
                       surf_axis(v, (turn + 2) % 3)};
}

static void place(crate *box, int turn, int signs) {
    box->turn = turn;
    box->mirror = (surf_vec3){signs & 1 ? -1 : 1, signs & 2 ? -1 : 1, signs & 4 ? -1 : 1};
}

static void start_chart(crate *box) {
    box->charts[box->chart_count++] = (chart){{9, 9}, {-9, -9}, {0, 0}};
}

/* Corners come counter-clockwise, both in space and in the chart. */
static void add_face(crate *box, int count, const surf_vec3 *at, const surf_vec2 *uv) {
    bool mirrored = box->mirror.x * box->mirror.y * box->mirror.z < 0;
    face *added = &box->faces[box->face_count++];
    *added = (face){.count = count, .chart = box->chart_count - 1, .material = box->material};
    chart *own = &box->charts[added->chart];
    for (int i = 0; i < count; i++) {
        int from = mirrored ? count - 1 - i : i;
        surf_vec2 flat = {mirrored ? -uv[from].x : uv[from].x, uv[from].y};
        added->at[i] = turned(surf_mul(at[from], box->mirror), box->turn);
        added->uv[i] = flat;
        own->low = (surf_vec2){SURF_MIN(own->low.x, flat.x), SURF_MIN(own->low.y, flat.y)};
        own->high = (surf_vec2){SURF_MAX(own->high.x, flat.x), SURF_MAX(own->high.y, flat.y)};
    }
}

/* A face that looks more or less along +z, and lies in its chart as it is seen from there. */
static void add_front(crate *box, int count, const surf_vec3 *at) {
    surf_vec2 uv[6];
    for (int i = 0; i < count; i++) uv[i] = (surf_vec2){at[i].x, at[i].y};
    add_face(box, count, at, uv);
}

/* Sweeps a profile of (across, z) along a unit direction in the xy plane, as one chart. */
static void add_board(crate *box, const surf_vec2 *profile, int count, surf_vec2 along,
                      float half) {
    start_chart(box);
    float v = 0;
    for (int i = 0; i + 1 < count; i++) {
        surf_vec3 rails[2], run = {along.x, along.y, 0};
        for (int k = 0; k < 2; k++) {
            surf_vec2 p = profile[i + k];
            rails[k] = (surf_vec3){-along.y * p.x, along.x * p.x, p.y};
        }
        float next = v + surf_length(surf_sub(rails[1], rails[0]));
        surf_vec3 at[4] = {surf_along(rails[0], run, -half), surf_along(rails[0], run, half),
                           surf_along(rails[1], run, half), surf_along(rails[1], run, -half)};
        add_face(box, 4, at, (surf_vec2[]){{-half, v}, {half, v}, {half, next}, {-half, next}});
        v = next;
    }
}

static void add_planks(crate *box, surf_vec2 along) {
    surf_vec2 profile[14] = {{-OPENING, PANEL}};
    for (int gap = 0; gap < 4; gap++) {
        float middle = OPENING * (0.4F * (float)gap - 0.6F);
        profile[1 + 3 * gap] = (surf_vec2){middle - 0.009F, PANEL};
        profile[2 + 3 * gap] = (surf_vec2){middle, PANEL - 0.016F};
        profile[3 + 3 * gap] = (surf_vec2){middle + 0.009F, PANEL};
    }
    profile[13] = (surf_vec2){OPENING, PANEL};
    add_board(box, profile, 14, along, OPENING);
}

static void add_wood(crate *box) {
    static const surf_vec2 beam[] = {{OPENING, 0.42F},  {OPENING, 0.472F}, {0.378F, FRAME},
                                     {0.468F, FRAME},   {FRAME, 0.468F},   {FRAME, 0.378F},
                                     {0.472F, OPENING}, {0.42F, OPENING}};
    static const surf_vec2 brace[] = {{-0.055F, 0.424F}, {-0.055F, 0.462F}, {-0.048F, 0.469F},
                                      {0.048F, 0.469F},  {0.055F, 0.462F},  {0.055F, 0.424F}};
    box->material = "wood";
    for (int turn = 0; turn < 3; turn++) {
        for (int signs = 0; signs < 8; signs += 2) {
            place(box, turn, signs);
            add_board(box, beam, 8, (surf_vec2){1, 0}, 0.345F);
        }
        for (int signs = 0; signs < 8; signs += 5) {
            place(box, turn, signs);
            add_planks(box, turn == 2 ? (surf_vec2){0, 1} : (surf_vec2){1, 0});
            if (turn != 1) add_board(box, brace, 6, (surf_vec2){0.707107F, 0.707107F}, 0.51F);
        }
    }
}

static void add_rivet(crate *box, float middle) {
    static const float x[6] = {1, 0.5F, -0.5F, -1, -0.5F, 0.5F};
    static const float y[6] = {0, 0.866F, 0.866F, 0, -0.866F, -0.866F};
    surf_vec3 base[6], top[6];
    for (int i = 0; i < 6; i++) {
        base[i] = (surf_vec3){middle + 0.028F * x[i], middle + 0.028F * y[i], CORNER};
        top[i] = (surf_vec3){middle + 0.02F * x[i], middle + 0.02F * y[i], 0.5F};
    }
    start_chart(box);
    add_front(box, 6, top);
    for (int i = 0; i < 6; i++)
        add_front(box, 4, (surf_vec3[]){base[i], base[(i + 1) % 6], top[(i + 1) % 6], top[i]});
}

/* A third of a corner: its plate on +z with the plate's rim, and one of the outer chamfers. */
static void add_plate(crate *box, bool with_tip) {
    const float rim = 0.33F, in = 0.338F, out = 0.477F, low = 0.43F, lip = 0.484F, top = CORNER;
    surf_vec3 a = {in, in, top}, b = {out, in, top}, c = {out, out, top}, d = {in, out, top};
    surf_vec3 e = {rim, rim, lip}, f = {0.473F, rim, lip}, g = {rim, 0.473F, lip};
    surf_vec3 h = {top, in, out}, i = {top, out, out}, j = {lip, rim, 0.473F};
    start_chart(box);
    add_front(box, 4, (surf_vec3[]){a, b, c, d});
    add_front(box, 4, (surf_vec3[]){e, f, b, a});
    add_front(box, 4, (surf_vec3[]){e, a, d, g});
    add_front(box, 4, (surf_vec3[]){b, h, i, c});
    add_front(box, 4, (surf_vec3[]){f, j, h, b});
    if (with_tip) add_front(box, 3, (surf_vec3[]){c, i, {out, top, out}});
    start_chart(box);
    add_face(box, 6, (surf_vec3[]){e, {rim, rim, low}, {low, rim, low}, {lip, rim, low}, j, f},
             (surf_vec2[]){
                 {rim, lip}, {rim, low}, {low, low}, {lip, low}, {lip, 0.473F}, {0.473F, lip}});
    add_face(box, 4,
             (surf_vec3[]){{low, rim, low}, {low, rim, rim}, {lip, rim, rim}, {lip, rim, low}},
             (surf_vec2[]){{low, low}, {low, rim}, {lip, rim}, {lip, low}});
    add_rivet(box, 0.41F);
}

static void add_iron(crate *box) {
    box->material = "iron";
    for (int part = 0; part < 24; part++) {
        int turn = part % 3, signs = part / 3;
        place(box, turn, signs);
        add_plate(box, turn == 0);
    }
}

/* Shelves, tallest charts first. Returns whether all fit in a square of this side. */
static bool pack(crate *box, float side) {
    bool placed[MOST] = {false};
    surf_vec2 at = {GUTTER / 2, GUTTER / 2};
    for (float shelf = 0;;) {
        int best = -1;
        float tallest = 0;
        for (int i = 0; i < box->chart_count; i++) {
            const chart *own = &box->charts[i];
            bool fits = at.x + own->high.x - own->low.x + GUTTER / 2 <= side;
            if (placed[i] || !fits || own->high.y - own->low.y <= tallest) continue;
            tallest = own->high.y - own->low.y;
            best = i;
        }
        if (best < 0 && shelf == 0) return at.y - GUTTER / 2 <= side;
        if (best < 0) {
            at = (surf_vec2){GUTTER / 2, at.y + shelf + GUTTER};
            shelf = 0;
            continue;
        }
        chart *own = &box->charts[best];
        placed[best] = true;
        own->place = (surf_vec2){at.x - own->low.x, at.y - own->low.y};
        at.x += own->high.x - own->low.x + GUTTER;
        shelf = SURF_MAX(shelf, tallest);
    }
}

typedef struct line_list {
    char lines[MOST][48];
    int count;
} line_list;

/* Writes the line unless it has been written, and returns its number. */
static int number_line(FILE *file, line_list *list) {
    int i = 0;
    while (strcmp(list->lines[i], list->lines[list->count]) != 0) i++;
    if (i == list->count) fputs(list->lines[list->count++], file);
    return i + 1;
}

static double rounded(float value) {
    return floor(value * 1e4 + 0.5) / 1e4;
}

static void write_faces(FILE *file, const crate *box, float side) {
    static line_list positions, uvs;
    positions.count = uvs.count = 0;
    for (int f = 0; f < box->face_count; f++) {
        const face *own = &box->faces[f];
        surf_vec2 shift = box->charts[own->chart].place;
        if (!f || own->material != own[-1].material) fprintf(file, "usemtl %s\n", own->material);
        int numbers[6][2];
        for (int i = 0; i < own->count; i++) {
            snprintf(positions.lines[positions.count], 48, "v %g %g %g\n", rounded(own->at[i].x),
                     rounded(own->at[i].y + 0.5F), rounded(own->at[i].z));
            snprintf(uvs.lines[uvs.count], 48, "vt %g %g\n",
                     rounded((own->uv[i].x + shift.x) / side),
                     rounded((own->uv[i].y + shift.y) / side));
            numbers[i][0] = number_line(file, &positions);
            numbers[i][1] = number_line(file, &uvs);
        }
        fputc('f', file);
        for (int i = 0; i < own->count; i++) fprintf(file, " %d/%d", numbers[i][0], numbers[i][1]);
        fputc('\n', file);
    }
}

/* `box` may be NULL for a file of text alone. */
static bool write_file(const char *folder, const char *name, const char *text, crate *box) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "w");
    if (!file) return false;
    fputs(text, file);
    float side = 2;
    while (box && !pack(box, side)) side += 0.01F;
    if (box) write_faces(file, box, side);
    return fclose(file) == 0;
}

int main(int argc, char **argv) {
    static crate high, low = {.material = "wood"};
    add_wood(&high);
    add_iron(&high);
    for (int side = 0; side < 6; side++) {
        place(&low, side / 2, side % 2 * 5);
        start_chart(&low);
        add_front(&low, 4,
                  (surf_vec3[]){{-FRAME, -FRAME, FRAME},
                                {FRAME, -FRAME, FRAME},
                                {FRAME, FRAME, FRAME},
                                {-FRAME, FRAME, FRAME}});
    }
    return !(argc == 2 && write_file(argv[1], "crate.obj", "mtllib crate.mtl\no crate\n", &high) &&
             write_file(argv[1], "crate_low.obj", "mtllib crate.mtl\no crate\n", &low) &&
             write_file(argv[1], "crate.mtl",
                        "newmtl wood\nKd 0.48 0.27 0.12\nPr 0.8\n\n"
                        "newmtl iron\nKd 0.3 0.32 0.35\nPr 0.45\nPm 1\n",
                        NULL));
}
