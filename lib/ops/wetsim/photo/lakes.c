/* Lakes, in integers. Each cell drains to its pit, and the cells of one pit are a hollow. In
 * rounds, every hollow that is full has its floor raised to its sill, and joins the hollow beyond
 * with its surplus. Each level is then found by bisection. Compare Barnes, Callaghan and Wickert's
 * Fill-Spill-Merge (2021). */
#include "ops/wetsim/photo/rain.h"

#include <stdlib.h>
#include <string.h>

/* Hollow 0 is all that drains away, and never fills. */
typedef struct hollow {
    int64_t held, sill, room, low, high;
    uint32_t beyond, into;
} hollow;

typedef struct border {
    uint32_t cells[2];
} border;

typedef struct basin {
    const photo_region *region;
    int64_t *floor;
    uint32_t *hollow_of;
    hollow *hollows;
    uint32_t count;
    SURF_ARRAY(border) borders;
} basin;

static int64_t area_of(const basin *b, uint32_t cell) {
    return b->region->cells.items[cell]->area;
}

/* Leaves in hollow_of the number of each cell's pit. `down` is scratch. */
static void find_pits(basin *b, const bool *drains, uint32_t *down) {
    const photo_region *r = b->region;
    b->count = 1;
    for (uint32_t i = 0; i < r->count; i++) {
        down[i] = i;
        for (int side = 0; side < r->sides && !drains[i]; side++) {
            uint32_t next = r->next[i][side];
            if (b->floor[next] < b->floor[down[i]] ||
                (b->floor[next] == b->floor[down[i]] && next < down[i]))
                down[i] = next;
        }
        b->hollow_of[i] = down[i] != i ? UINT32_MAX : drains[i] ? 0 : b->count++;
    }
    for (uint32_t i = 0; i < r->count; i++) {
        uint32_t pit = i;
        while (b->hollow_of[pit] == UINT32_MAX) pit = down[pit];
        for (uint32_t k = i; k != pit; k = down[k]) b->hollow_of[k] = b->hollow_of[pit];
    }
}

static void find_sills(basin *b) {
    for (uint32_t k = 0; k < b->count; k++)
        b->hollows[k] = (hollow){b->hollows[k].held, INT64_MAX, .into = k};
    size_t kept = 0;
    for (size_t i = 0; i < b->borders.count; i++) {
        border edge = b->borders.items[i];
        uint32_t sides[2] = {b->hollow_of[edge.cells[0]], b->hollow_of[edge.cells[1]]};
        if (sides[0] == sides[1]) continue;
        b->borders.items[kept++] = edge;
        int64_t sill = SURF_MAX(b->floor[edge.cells[0]], b->floor[edge.cells[1]]);
        for (int k = 0; k < 2; k++) {
            hollow *own = &b->hollows[sides[k]];
            if (sides[k] && sill < own->sill) own->sill = sill, own->beyond = sides[!k];
        }
    }
    b->borders.count = kept;
}

static uint32_t root_of(hollow *hollows, uint32_t k) {
    while (hollows[k].into != k) k = hollows[k].into = hollows[hollows[k].into].into;
    return k;
}

static bool is_full(const hollow *own) {
    return own->sill != INT64_MAX && own->room <= own->held;
}

/* False if no hollow is full. */
static bool overflow(basin *b) {
    hollow *hollows = b->hollows;
    uint32_t cells = b->region->count, full = 0, left = 0;
    find_sills(b);
    for (uint32_t i = 0; i < cells; i++) {
        hollow *own = &hollows[b->hollow_of[i]];
        if (own->sill != INT64_MAX && own->sill > b->floor[i])
            own->room += (own->sill - b->floor[i]) * area_of(b, i);
    }
    for (uint32_t k = 0; k < b->count; k++) {
        hollows[k].low = INT64_MIN;
        if (!is_full(&hollows[k])) continue;
        full++;
        hollows[k].low = hollows[k].sill;
        hollows[k].held -= hollows[k].room;
        uint32_t own = root_of(hollows, k), other = root_of(hollows, hollows[k].beyond);
        hollows[SURF_MAX(own, other)].into = SURF_MIN(own, other);
    }
    if (!full) return false;
    /* A root comes before those that have joined it, so they can be numbered afresh in one pass. */
    for (uint32_t k = 0; k < b->count; k++) {
        uint32_t root = root_of(hollows, k);
        int64_t held = hollows[k].held;
        hollows[k].held = 0;
        hollows[k].beyond = root == k ? left++ : hollows[root].beyond;
        hollows[hollows[k].beyond].held += held;
    }
    for (uint32_t i = 0; i < cells; i++) {
        const hollow *own = &hollows[b->hollow_of[i]];
        b->floor[i] = SURF_MAX(b->floor[i], own->low);
        b->hollow_of[i] = own->beyond;
    }
    b->count = left;
    return true;
}

static void find_levels(basin *b) {
    uint32_t cells = b->region->count;
    for (uint32_t k = 0; k < b->count; k++) b->hollows[k].low = INT64_MAX / 4;
    for (uint32_t i = 0; i < cells; i++) {
        hollow *own = &b->hollows[b->hollow_of[i]];
        own->low = SURF_MIN(own->low, b->floor[i]);
    }
    /* Each bit of the depth in turn, from that of the deepest flood. */
    for (int64_t bit = FILM_MAX_DEPTH / 2; bit > 0 && b->count > 1; bit /= 2) {
        for (uint32_t k = 0; k < b->count; k++) b->hollows[k].room = 0;
        for (uint32_t i = 0; i < cells; i++) {
            hollow *own = &b->hollows[b->hollow_of[i]];
            if (b->hollow_of[i] && own->low + bit > b->floor[i])
                own->room += (own->low + bit - b->floor[i]) * area_of(b, i);
        }
        for (uint32_t k = 1; k < b->count; k++)
            if (b->hollows[k].room <= b->hollows[k].held) b->hollows[k].low += bit;
    }
    for (uint32_t i = 0; i < cells; i++)
        if (b->hollow_of[i]) b->floor[i] = SURF_MAX(b->floor[i], b->hollows[b->hollow_of[i]].low);
}

static bool gather(basin *b, const int64_t *water) {
    const photo_region *r = b->region;
    b->hollows = calloc(b->count, sizeof *b->hollows);
    for (uint32_t i = 0; i < r->count && b->hollows; i++) {
        b->hollows[b->hollow_of[i]].held += water[i];
        for (int side = 1; side < r->sides; side += 2)
            if (b->hollow_of[r->next[i][side]] != b->hollow_of[i] &&
                !SURF_PUSH(b->borders, (border){{i, r->next[i][side]}}))
                return false;
    }
    return b->hollows;
}

int64_t surf_region_fill_lakes(photo_region *r, const int64_t *bed, const int64_t *water,
                               const bool *drains, int64_t *level) {
    memcpy(level, bed, r->count * sizeof *level);
    basin b = {r, level, .hollow_of = calloc(r->count, 2 * sizeof(uint32_t))};
    int64_t lost = 0;
    if (b.hollow_of) find_pits(&b, drains, b.hollow_of + r->count);
    if (b.hollow_of && gather(&b, water)) {
        while (r->grid->status == SURF_OK && overflow(&b)) film_spend(r->grid, r->count);
        find_levels(&b);
        lost = b.hollows[0].held;
    } else {
        r->grid->status = SURF_E_MEMORY;
    }
    free(b.hollow_of);
    free(b.hollows);
    free(b.borders.items);
    return lost;
}
