/* ---- Plans: which squares of a level are worn --------------------------------------------------
 */

typedef enum surf_plan_state {
    SURF_PLAN_BY_RULE = 0,
    SURF_PLAN_NEW = 1,
    SURF_PLAN_WORN = 2
} surf_plan_state;

typedef struct surf_plan {
    uint32_t struct_size;
    uint32_t width, height; /* in squares */
    uint32_t seed;
    uint32_t force; /* a surf_plan_state for every square */
    float upkeep;   /* 0..1 */
    /* For each square, row by row: the worn share of its room (0 for no room), and optionally a
     * surf_plan_state that is laid there. */
    const float *worn_shares;
    const uint8_t *states;
} surf_plan;

SURF_API void surf_plan_init(surf_plan *plan, size_t size);
/* A GREY8 picture with a texel for each square: 255 if it is worn, else 0. `decayed` may be NULL.
 */
SURF_API surf_status surf_plan_map(const surf_plan *plan, surf_image **out, size_t *decayed,
                                   surf_error *err);

/* How a plan lies in the world, in which y is up: its columns run along x and its rows along z. */
typedef struct surf_plan_grid {
    uint32_t struct_size;
    float square_size; /* 3 */
    float push;        /* along the normal, so that a wall reads the square it faces; 0.3 */
    float origin[2];   /* x and z of the first square's corner */
} surf_plan_grid;

SURF_API void surf_plan_grid_init(surf_plan_grid *grid, size_t size);
/* Whether a point of a face with this unit normal is worn. Outside the map nothing is. A NULL grid
 * is the default one. */
SURF_API bool surf_plan_is_worn(const surf_image *map, const surf_plan_grid *grid,
                                const float position[3], const float normal[3]);
