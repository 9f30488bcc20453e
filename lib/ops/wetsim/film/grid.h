/* The grid that liquid lies on: those cubes of a 3D lattice that the surface passes through. It
 * knows nothing of pictures or UVs, so seams and stretch cannot show, and a flat canvas is just a
 * lattice one cube thick. Cells are made a brick at a time, when liquid first comes near.
 *
 * Float positions count cells from the lattice's corner. */
#ifndef SURF_OPS_WETSIM_FILM_GRID_H
#define SURF_OPS_WETSIM_FILM_GRID_H

#include "base/hash.h"
#include "base/memory.h"
#include "image/image.h"
#include "ops/wetsim/film/point.h"
#include "ops/wetsim/model.h"

#define FILM_BRICK 8   /* cells along a brick's side */
#define FILM_SIDES 6   /* -x, +x, -y, +y, -z, +z */
#define FILM_BLOCKS 64 /* each way, in a coarse map of the lattice */
#define FILM_MAX_CELLS 4000000
#define FILM_MAX_BYTES (UINT64_C(2) << 30) /* of cells, shapes and outlines */
/* A step is about one look at one cell, and takes tens of nanoseconds at most. */
#define FILM_MAX_STEPS UINT64_C(10000000000)
#define FILM_MAX_SPAN 32768 /* cells along a side of the lattice */
/* The depth of a full cell. At the usual cell size, a micrometre is 16. */
#define FILM_CELL_DEPTH 32000
#define FILM_USUAL_CELL 0.002F

/* The fields are in order of how often they are read, since the passes wait mostly on memory. */
typedef struct film_cell {
    /* What flows. */
    int32_t wet;
    int32_t gain;    /* this pass's change to `wet`, kept apart so that order cannot matter */
    int32_t cling;   /* the depth that never drains */
    int32_t bed;     /* the level that it flows on, as a depth */
    int32_t stirred; /* inflow since the last drying pass */
    int16_t fluidity;
    bool open;    /* within a wet outline, so that liquid may enter */
    bool awake;   /* listed for the next flow pass */
    bool flowing; /* it has reason to stay so */
    bool linked;
    uint16_t shelter[2]; /* distance from dry ground in 256ths, for even and odd drying passes */
    int16_t porosity;
    int16_t gate[FILM_SIDES];           /* the length of surface that each side cuts */
    int16_t pull[FILM_SIDES];           /* that length times gravity out through it */
    struct film_cell *next[FILM_SIDES]; /* set by surf_film_link; NULL where there is none */

    /* What dries. */
    int32_t dried; /* the depth of liquid that has dried here */
    int32_t soaked;
    uint32_t age;
    uint32_t opened, closed; /* the film's clock when it last did each */
    int32_t buried;          /* what had dried before fresh liquid came over it */
    /* When that was, and in the low half, when the crust had dried; or 0. */
    uint64_t burial;

    /* For beads and rims. */
    uint64_t visit;
    film_point centre; /* of the surface within the cube */
    int32_t pin;       /* the depth at which an outline gives way here */
    uint32_t held;     /* it does not before this time */
    uint32_t claims, owner;
    int32_t urge;
    bool channel; /* a bead has been here, and what follows keeps to its track */
    bool glazed;  /* a stray bead has thinned what clings here */

    /* The rest of that surface. */
    int16_t area;
    film_point normal;
    int32_t ground;    /* the height map's level, as a depth */
    int16_t facing[3]; /* the shading normal */
    uint16_t place[3];

    int16_t covered;      /* the part of `area` that liquid has ever covered */
    bool tried, enclosed; /* for the photo look: whether it lies within another part of a model */
    const struct film_outline *outlines;
    float inset;   /* how far within the wet outline the centre is */
    uint32_t slot; /* in the film's list of outlined cells */

    /* For the photo look. */
    struct photo_entry *entries; /* the fields that reach it */
    uint32_t site;               /* in the region that was made last */
    uint32_t material;           /* of a model */
} film_cell;

typedef struct film_brick {
    uint16_t place[3]; /* in bricks */
    uint16_t count;
    film_cell *cells;
    uint16_t *index; /* for each cube, 1 + its cell's place in `cells`, or 0 */
} film_brick;

typedef SURF_ARRAY(film_cell *) film_cells;

typedef struct film_grid {
    const surf_wet_model *model; /* NULL for a flat canvas */
    const surf_image *height_map, *porosity;
    const surf_wet_choice
        *materials;       /* of an asset, or NULL; they give porosity in place of a map */
    float plain_porosity; /* without either */
    int32_t relief;       /* the depth of the height map's whole range */
    int32_t span[3];
    bool wrap;
    float cell_size;  /* metres */
    surf_vec3 corner; /* of the lattice, in the model's space */
    float per_unit;   /* cells in one of the model's units */
    float area;       /* of the whole surface, in cells */
    film_point gravity;

    surf_arena arena;
    film_brick **bricks; /* a hash table */
    size_t brick_count, brick_capacity, cell_count;
    SURF_ARRAY(uint32_t) triangles; /* scratch */
    uint64_t visits;
    uint64_t bytes, steps; /* spent so far */
    /* Stays set. Calls that fail make no more cells, so passes need one check, at their end. */
    surf_status status;
} film_grid;

void surf_film_grid_free(film_grid *grid);
/* Zeroed memory that lasts as long as the grid. On failure, NULL, and the status is set. */
void *surf_film_alloc(film_grid *grid, size_t count, size_t size);
/* Counts work, and past the limit sets the status. */
static inline void film_spend(film_grid *grid, uint64_t steps) {
    grid->steps += steps;
    if (grid->steps > FILM_MAX_STEPS && grid->status == SURF_OK) grid->status = SURF_E_LIMIT;
}
void surf_film_list(film_grid *grid, film_cells *list, film_cell *cell);

/* A brick that has been made, or NULL. Any thread may ask. */
const film_brick *surf_film_find_brick(const film_grid *grid, int32_t x, int32_t y, int32_t z);
/* Makes the brick if need be. */
const film_brick *surf_film_brick(film_grid *grid, int32_t x, int32_t y, int32_t z);
/* Brings a cube's place into the lattice, if that wraps; false if it lies outside. */
bool surf_film_admit(const film_grid *grid, int32_t place[3]);
/* The cell at a point of the surface, made if need be. NULL if there is none. */
film_cell *surf_film_cell_at(film_grid *grid, surf_vec3 position);
/* Makes a cell's neighbours, and fills in `next`. */
void surf_film_link(film_grid *grid, film_cell *cell);
/* Lists, linked, the cells within `radius` of `at` that are joined to `from` through such cells. */
void surf_film_patch(film_grid *grid, film_cell *from, film_point at, int32_t radius,
                     film_cells *patch);
/* Calls `visit` with the place of each brick that may hold surface within `radius` of `centre`. */
void surf_film_near(film_grid *grid, surf_vec3 centre, float radius,
                    void (*visit)(void *user, const int32_t place[3]), void *user);
/* Changes gravity for the cells that there are, and those to come. */
void surf_film_tilt(film_grid *grid, film_point gravity);

/* One thread's place among the cells that have been made. Starts as {grid}. */
typedef struct film_finder {
    const film_grid *grid;
    const film_brick *brick;
    int32_t brick_place[3];
    bool has_brick;
} film_finder;

/* The cell of a cube, or NULL. */
const film_cell *surf_film_look_up(film_finder *finder, int32_t x, int32_t y, int32_t z);
/* The cell at a point, or NULL. *astray is set if the point is off a surface that has cells near.
 */
const film_cell *surf_film_find_cell(film_finder *finder, surf_vec3 position, bool *astray);

/* Noise in -FILM_ONE..FILM_ONE that tiles with the grid. The wavelength is a length. */
int32_t surf_film_noise(const film_grid *grid, uint32_t seed, film_point at, int32_t wavelength);
/* The same, drawn out along `down`, which has unit length. */
int32_t surf_film_streaks(const film_grid *grid, uint32_t seed, film_point at, film_point down,
                          int32_t wavelength);

static inline size_t film_cube_index(const int32_t place[3]) {
    size_t mask = FILM_BRICK - 1;
    return (((size_t)place[2] & mask) * FILM_BRICK + ((size_t)place[1] & mask)) * FILM_BRICK +
           ((size_t)place[0] & mask);
}

static inline film_cell *film_brick_cell(const film_brick *brick, const int32_t place[3]) {
    uint16_t index = brick && brick->count ? brick->index[film_cube_index(place)] : 0;
    return index ? &brick->cells[index - 1] : NULL;
}

/* A block is 2^shift cells a side. */
static inline int film_block_shift(const film_grid *grid) {
    int shift = 0;
    for (int axis = 0; axis < 3; axis++)
        while (grid->span[axis] >> shift >= FILM_BLOCKS) shift++;
    return shift;
}

/* The shortest way from one point to another. */
static inline film_point film_offset(const film_grid *grid, film_point from, film_point to) {
    film_point way = film_sub(to, from);
    if (!grid->wrap) return way;
    int32_t width = grid->span[0] * FILM_ONE, height = grid->span[1] * FILM_ONE;
    way.x = surf_wrap(way.x + width / 2, width) - width / 2;
    way.y = surf_wrap(way.y + height / 2, height) - height / 2;
    return way;
}

/* A number that no other cell has, whatever order cells were made in. */
static inline uint64_t film_cell_key(const film_cell *cell) {
    return (uint64_t)cell->place[2] << 32 | (uint64_t)cell->place[1] << 16 | cell->place[0];
}

static inline uint32_t film_cell_hash(const film_cell *cell, uint32_t seed) {
    return surf_hash3(seed, cell->place[0], cell->place[1], cell->place[2]);
}

/* Gravity along the surface. */
static inline film_point film_downhill(const film_grid *grid, const film_cell *cell) {
    return film_flatten(grid->gravity, cell->normal);
}

static inline surf_vec3 film_from_model(const film_grid *grid, surf_vec3 position) {
    return surf_scale(surf_sub(position, grid->corner), grid->per_unit);
}

#endif
