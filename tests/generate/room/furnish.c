/* The two walls toward +X and +Z and the ceiling are single sheets that face inward and carry
 * nothing, so a view from that corner that leaves out back faces is a clear cut-away. */
#include "room.h"

#include "base/hash.h"

#define V(x, y, z) ((surf_vec3){(float)(x), (float)(y), (float)(z)})
#define R ROOM_HALF
#define H ROOM_HEIGHT
#define THICK 0.3F
#define POKE 0.004F /* through a sheet, so that the cut face is lit from outside */
#define OUT (R + THICK)
#define LATHE(room, of, sides, ...)                                                                \
    add_lathe(room, of, (const surf_vec2[]){__VA_ARGS__},                                          \
              SURF_COUNT(((const surf_vec2[]){__VA_ARGS__})), sides)

/* The window, in the wall toward -Z. */
#define WINDOW_X 0.55F
#define WINDOW_HALF 0.52F
#define SILL 1.0F
#define SPRING 1.72F
#define ARCH_STEPS 10

enum { DARK_OAK = 0x6a4630, OAK = 0xa87848, PINE = 0xc49a62, STONE = 0x9c968c, SAND = 0xb8ac98 };

static solid made_of(finish finish, uint32_t tint) {
    return (solid){.finish = finish, .tint = tint};
}

static solid placed(finish finish, uint32_t tint, surf_vec3 at, float yaw) {
    return (solid){.finish = finish, .tint = tint, .at = at, .yaw = yaw};
}

static surf_vec3 on_arch(int step, float radius, float z) {
    double angle = SURF_PI * step / ARCH_STEPS;
    return V(WINDOW_X - radius * surf_cos(angle), SPRING + radius * surf_sin(angle), z);
}

static void add_window_wall(room *room) {
    solid wall = made_of(WALL, STONE), reveal = made_of(MASONRY, SAND);
    float left = WINDOW_X - WINDOW_HALF, right = WINDOW_X + WINDOW_HALF, proud = -R + 0.04F;
    add_quad(room, wall, V(-R, 0, -R), V(left, 0, -R), V(left, SILL, -R), V(-R, H, -R));
    add_quad(room, wall, V(-R, H, -R), V(left, SILL, -R), V(left, SPRING, -R), V(left, H, -R));
    add_quad(room, wall, V(left, 0, -R), V(right, 0, -R), V(right, SILL, -R), V(left, SILL, -R));
    add_quad(room, wall, V(right, 0, -R), V(R, 0, -R), V(R, H, -R), V(right, SILL, -R));
    add_quad(room, wall, V(R, H, -R), V(right, H, -R), V(right, SPRING, -R), V(right, SILL, -R));
    for (int i = 0; i < ARCH_STEPS; i++) {
        surf_vec3 a = on_arch(i, WINDOW_HALF, -R), b = on_arch(i + 1, WINDOW_HALF, -R);
        add_quad(room, wall, a, b, V(b.x, H, -R), V(a.x, H, -R));
        solid block = made_of(GLAZE, i % 2 ? SAND : 0xa89c88);
        surf_vec3 c = on_arch(i + 1, WINDOW_HALF + 0.16F, proud),
                  d = on_arch(i, WINDOW_HALF + 0.16F, proud);
        a.z = b.z = proud;
        add_quad(room, block, a, b, c, d);
        add_quad(room, block, d, c, V(c.x, c.y, -R), V(d.x, d.y, -R));
        add_quad(room, block, V(a.x, a.y, -OUT), V(b.x, b.y, -OUT), b, a);
    }
    add_box(room, reveal, V(left - 0.16, SILL, -OUT), V(left, SPRING, proud), BACK | TOP | BOTTOM);
    add_box(room, reveal, V(right, SILL, -OUT), V(right + 0.16, SPRING, proud),
            BACK | TOP | BOTTOM);
    add_box(room, made_of(GLAZE, SAND), V(left - 0.22, SILL - 0.08, -OUT),
            V(right + 0.22, SILL + 0.01, -R + 0.1), BACK);
    solid bar = made_of(TIMBER, DARK_OAK);
    add_box(room, bar, V(WINDOW_X - 0.025, SILL, -R - 0.2),
            V(WINDOW_X + 0.025, SPRING + WINDOW_HALF, -R - 0.15), TOP | BOTTOM);
    add_box(room, bar, V(left, SPRING - 0.025, -R - 0.195), V(right, SPRING + 0.025, -R - 0.155),
            LEFT | RIGHT);
    add_box(room, bar, V(left, 1.34, -R - 0.19), V(right, 1.37, -R - 0.16), LEFT | RIGHT);
}

static void add_shell(room *room) {
    solid wall = made_of(WALL, STONE), cut = made_of(MASONRY, 0x77726c);
    add_quad(room, made_of(FLAGS, 0xa09888), V(-R, 0, R), V(R, 0, R), V(R, 0, -R), V(-R, 0, -R));
    add_quad(room, made_of(PLANKS, OAK), V(-R, H, -R), V(R, H, -R), V(R, H, R), V(-R, H, R));
    add_quad(room, wall, V(-R, 0, R), V(-R, 0, -R), V(-R, H, -R), V(-R, H, R));
    add_quad(room, wall, V(R, 0, -R), V(R, 0, R), V(R, H, R), V(R, H, -R));
    add_quad(room, wall, V(R, 0, R), V(-R, 0, R), V(-R, H, R), V(R, H, R));
    add_window_wall(room);
    /* The cut faces of the thick walls and the floor. */
    add_box(room, cut, V(-OUT, -0.22, -R), V(-R, H, R), ALL_SIDES & ~(TOP | FRONT));
    add_box(room, cut, V(-OUT, -0.22, -OUT), V(R, H, -R), ALL_SIDES & ~(TOP | RIGHT));
    add_box(room, cut, V(-R, -0.22, -R), V(R, 0, R), ALL_SIDES & ~(FRONT | RIGHT));
    solid timber = made_of(TIMBER, DARK_OAK);
    add_box(room, timber, V(-R, H - 0.18, -R), V(R + POKE, H + POKE, -R + 0.13), BACK | LEFT);
    add_box(room, timber, V(-R, H - 0.18, -R + 0.13), V(-R + 0.13, H + POKE, R + POKE),
            BACK | LEFT);
    static const float posts[] = {-R, -0.62F, R + POKE - 0.16F};
    for (size_t i = 0; i < SURF_COUNT(posts); i++)
        add_box(room, timber, V(posts[i], 0, -R), V(posts[i] + 0.16, H - 0.18, -R + 0.11),
                BACK | TOP | BOTTOM);
    add_box(room, timber, V(-R, 0, R - 0.17), V(-R + 0.11, H - 0.18, R + POKE),
            LEFT | TOP | BOTTOM);
}

static void add_jar(room *room, surf_vec3 at, float size, uint32_t tint) {
    LATHE(room, placed(GLAZE, tint, at, 0), 8, {0.26F * size, 0}, {0.42F * size, 0.3F * size},
          {0.38F * size, 0.62F * size}, {0.18F * size, 0.82F * size}, {0.2F * size, size},
          {0, 0.96F * size});
}

static void add_bottle(room *room, surf_vec3 at, uint32_t tint) {
    LATHE(room, placed(GLAZE, tint, at, 0), 7, {0.045F, 0}, {0.045F, 0.14F}, {0.016F, 0.19F},
          {0.016F, 0.26F}, {0, 0.26F});
}

static void add_flame(room *room, surf_vec3 at, float size) {
    LATHE(room, placed(FLAME, 0, at, at.z * 300), 5, {0.12F * size, 0},
          {0.24F * size, 0.25F * size}, {0.13F * size, 0.6F * size}, {0, size});
}

static void add_candle(room *room, surf_vec3 at, float height) {
    LATHE(room, placed(IRON, 0xb08a3c, at, 0), 7, {0.06F, 0}, {0.055F, 0.02F}, {0, 0.02F});
    LATHE(room, placed(GLAZE, 0xf0e4c4, at, 0), 6, {0.022F, 0.02F}, {0.022F, height}, {0, height});
    add_flame(room, V(at.x, at.y + height + 0.005, at.z), 0.08F);
}

static void add_fireplace(room *room) {
    surf_vec3 at = V(-R, 0, 0.3);
    solid stone = placed(MASONRY, STONE, at, 0), soot = placed(HEARTH, STONE, at, 0);
    add_box(room, placed(FLAGS, 0x847e76, at, 0), V(0, 0, -0.9), V(0.85, 0.07, 0.9), LEFT | BOTTOM);
    add_box(room, stone, V(0, 0.07, -0.78), V(0.52, 1.04, -0.5), LEFT | BOTTOM | TOP);
    add_box(room, stone, V(0, 0.07, 0.5), V(0.52, 1.04, 0.78), LEFT | BOTTOM | TOP);
    add_box(room, soot, V(0, 0.07, -0.5), V(0.06, 1.04, 0.5), ALL_SIDES & ~RIGHT);
    add_box(room, placed(TIMBER, DARK_OAK, at, 0), V(0, 1.04, -0.88), V(0.62, 1.2, 0.88), LEFT);
    add_box(room, stone, V(0, 1.2, -0.62), V(0.38, H + 2 * POKE, 0.62), LEFT | BOTTOM);
    LATHE(room, placed(EMBERS, 0, V(-R + 0.33, 0.07, 0.3), 0), 9, {0.27F, 0}, {0.18F, 0.05F},
          {0, 0.07F});
    for (int i = 0; i < 3; i++) {
        solid log = placed(TIMBER, 0x38281e, V(-R + 0.24 + 0.1 * i, 0.11 + 0.06 * (i == 1), 0.3),
                           (float)(i * 17 - 15));
        add_box(room, log, V(-0.04, 0, -0.3), V(0.04, 0.08, 0.3), 0);
        add_flame(room, V(-R + 0.3 + 0.04 * (i == 1), 0.2, 0.16 + 0.14 * i), i == 1 ? 0.44F : 0.3F);
    }
    add_jar(room, V(-R + 0.5, 1.2, -0.3), 0.22F, 0x3f7690);
    add_candle(room, V(-R + 0.5, 1.2, 0.72), 0.2F);
    add_candle(room, V(-R + 0.5, 1.2, 0.92), 0.13F);
}

static void add_books(room *room, surf_vec3 at, uint32_t count) {
    static const uint32_t covers[] = {0x8c3028, 0x35587a, 0x4e6e44, 0xb08a48, 0x5a3c5e};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t hash = surf_hash2(count, i, 0);
        float width = 0.045F + 0.03F * surf_hash_unit(hash);
        float height = 0.19F + 0.08F * surf_hash_unit(surf_mix(hash));
        add_box(room, placed(BOOK, covers[(2 * i + count) % 5], at, 0), V(0, 0, 0),
                V(width, height, 0.17 + 0.01 * (i % 3)), BOTTOM | BACK);
        at.x += width + 0.004F;
    }
}

static void add_shelves(room *room) {
    solid wood = placed(TIMBER, OAK, V(-1.85, 0, -R), 0);
    add_box(room, wood, V(0, 0, 0), V(0.05, 2.02, 0.34), BACK | BOTTOM);
    add_box(room, wood, V(1.08, 0, 0), V(1.13, 2.02, 0.34), BACK | BOTTOM);
    add_box(room, placed(PLANKS, OAK, wood.at, 0), V(0.05, 0, 0), V(1.08, 0.62, 0.32),
            ALL_SIDES & ~FRONT);
    for (int i = 0; i < 4; i++)
        add_box(room, wood, V(0.05, 0.62 + 0.44 * i, 0), V(1.08, 0.66 + 0.44 * i, 0.35),
                BACK | LEFT | RIGHT);
    add_books(room, V(-1.78, 1.1, -R + 0.1), 9);
    add_books(room, V(-1.2, 1.54, -R + 0.1), 6);
    add_jar(room, V(-0.95, 1.1, -R + 0.2), 0.2F, 0xb4623c);
    add_bottle(room, V(-1.68, 1.54, -R + 0.22), 0x3c7a54);
    add_bottle(room, V(-1.52, 1.54, -R + 0.2), 0x7c4a24);
    add_jar(room, V(-1.55, 0.66, -R + 0.19), 0.3F, 0xd8c8a4);
    add_jar(room, V(-1.2, 0.66, -R + 0.2), 0.24F, 0x3f7690);
}

/* A top on four legs. */
static void add_trestle(room *room, solid wood, surf_vec3 size, float leg) {
    add_box(room, wood, V(-size.x / 2, size.y - 0.055, -size.z / 2),
            V(size.x / 2, size.y, size.z / 2), 0);
    wood.finish = TIMBER;
    wood.tint = OAK;
    for (int i = 0; i < 4; i++) {
        float x = (size.x / 2 - leg * 1.1F) * (i & 1 ? 1.0F : -1.0F);
        float z = (size.z / 2 - leg * 1.1F) * (i & 2 ? 1.0F : -1.0F);
        add_box(room, wood, V(x - leg / 2, 0, z - leg / 2),
                V(x + leg / 2, size.y - 0.055, z + leg / 2), TOP | BOTTOM);
    }
}

static void add_table(room *room) {
    add_trestle(room, placed(PLANKS, PINE, V(1.05, 0, -1.35), -4), V(1.45, 0.76, 0.78), 0.08F);
    add_trestle(room, placed(TIMBER, PINE, V(1.35, 0, -0.6), 24), V(0.38, 0.45, 0.38), 0.05F);
    add_trestle(room, placed(TIMBER, PINE, V(-0.75, 0, 1.45), 62), V(0.4, 0.4, 0.36), 0.05F);
    add_jar(room, V(1.5, 0.76, -1.5), 0.27F, 0xb4623c);
    add_bottle(room, V(1.25, 0.76, -1.56), 0x3c7a54);
    LATHE(room, placed(GLAZE, 0xe0d4b8, V(0.6, 0.76, -1.4), 0), 10, {0.07F, 0}, {0.15F, 0.08F},
          {0.13F, 0.08F}, {0.06F, 0.025F}, {0, 0.02F});
    add_box(room, placed(BOOK, 0x8c3028, V(1.08, 0.76, -1.18), 20), V(-0.14, 0, -0.1),
            V(0.14, 0.05, 0.1), BOTTOM);
}

static void add_barrel(room *room, surf_vec3 at, float size) {
    LATHE(room, placed(STAVES, OAK, at, 10), 14, {0.3F * size, 0}, {0.365F * size, 0.28F * size},
          {0.38F * size, 0.5F * size}, {0.365F * size, 0.72F * size}, {0.3F * size, size},
          {0.27F * size, size}, {0.27F * size, 0.96F * size}, {0, 0.96F * size});
}

static void add_chest(room *room) {
    solid wood = placed(PLANKS, 0x8a5a38, V(-1.72, 0, -1.12), 90);
    solid band = placed(IRON, 0x4a4a50, wood.at, 90);
    add_box(room, wood, V(-0.4, 0, -0.24), V(0.4, 0.36, 0.24), BOTTOM | TOP);
    add_box(room, wood, V(-0.415, 0.36, -0.255), V(0.415, 0.48, 0.255), 0);
    add_box(room, band, V(-0.3, 0, -0.265), V(-0.24, 0.49, 0.265), BOTTOM);
    add_box(room, band, V(0.24, 0, -0.265), V(0.3, 0.49, 0.265), BOTTOM);
    band.tint = 0xb08a3c;
    add_box(room, band, V(-0.045, 0.28, 0.24), V(0.045, 0.41, 0.272), BACK);
}

void furnish(room *room) {
    add_shell(room);
    add_fireplace(room);
    add_shelves(room);
    add_table(room);
    add_chest(room);
    add_barrel(room, V(-1.68, 0, 1.62), 0.85F);
    add_barrel(room, V(1.62, 0, 0.3), 0.62F);
    add_box(room, placed(RUG, 0xa03428, V(0.05, 0, 0.55), 6), V(-0.95, 0, -0.68),
            V(0.95, 0.012, 0.68), BOTTOM);
}
