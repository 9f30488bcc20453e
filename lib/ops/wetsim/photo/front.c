/* Fronts that spread through a region in order of cost, by Dijkstra's method. */
#include "ops/wetsim/photo/region.h"

#include <stdlib.h>

#define LEG 7.0F        /* the longest straight part of a way */
#define WEFT_COST 0.28F /* beyond that of a step along the warp */
#define BIAS_COST 0.2F

typedef struct waiting {
    float cost;
    uint32_t cell;
} waiting;

typedef SURF_ARRAY(waiting) queue;

static bool goes_first(waiting a, waiting b) {
    return a.cost < b.cost || (a.cost == b.cost && a.cell < b.cell);
}

static void enqueue(photo_region *r, queue *q, waiting item) {
    if (!SURF_PUSH(*q, item)) {
        r->grid->status = SURF_E_MEMORY;
        return;
    }
    size_t at = q->count - 1;
    for (; at > 0 && goes_first(item, q->items[(at - 1) / 2]); at = (at - 1) / 2)
        q->items[at] = q->items[(at - 1) / 2];
    q->items[at] = item;
}

static waiting dequeue(queue *q) {
    waiting first = q->items[0], last = q->items[--q->count];
    size_t at = 0;
    for (size_t child = 1; child < q->count; at = child, child = 2 * at + 1) {
        if (child + 1 < q->count && goes_first(q->items[child + 1], q->items[child])) child++;
        if (!goes_first(q->items[child], last)) break;
        q->items[at] = q->items[child];
    }
    q->items[at] = last;
    return first;
}

/* The last straight part of the way to a cell. Steps between neighbours alone would spread as a
 * diamond; measuring from some cells back, as Nash and Koenig's Theta* does, makes a circle. */
typedef struct leg {
    uint32_t start;
    float slowness, steps; /* summed along it */
} leg;

static float effort(const photo_front *front, surf_vec3 way, float length) {
    float weave = surf_length(front->warp);
    if (weave == 0 || length == 0) return length;
    float along = fabsf(surf_dot(way, front->warp)) / weave;
    float across = sqrtf(SURF_MAX(length * length - along * along, 0.0F));
    float bias = 2 * along * across / (length * length);
    across *= 1 + WEFT_COST * weave;
    return sqrtf(along * along + across * across) * (1 + BIAS_COST * weave * bias * bias);
}

typedef struct march {
    photo_region *region;
    const photo_front *front;
    float *cost;
    leg *legs;
    queue queue;
} march;

static void try_leg(march *m, uint32_t from, leg last, uint32_t to) {
    const photo_region *r = m->region;
    surf_vec3 way = photo_offset(r->grid, r->at[last.start], r->at[to]);
    float length = surf_length(way);
    if (length > LEG) return;
    last = (leg){last.start, last.slowness + m->front->slowness[to], last.steps + 1};
    float cost = m->cost[last.start] + effort(m->front, way, length) * last.slowness / last.steps;
    cost = SURF_MAX(cost, m->cost[from]);
    if (!(cost < m->cost[to])) return;
    m->cost[to] = cost;
    m->legs[to] = last;
    enqueue(m->region, &m->queue, (waiting){cost, to});
}

void surf_region_march(photo_region *r, const photo_front *front, float *cost) {
    march m = {r, front, cost, .legs = calloc(r->count, sizeof(leg))};
    if (!m.legs) r->grid->status = SURF_E_MEMORY;
    for (uint32_t i = 0; i < r->count && m.legs; i++) {
        m.legs[i].start = i;
        if (cost[i] < front->limit) enqueue(r, &m.queue, (waiting){cost[i], i});
        cost[i] = SURF_MIN(cost[i], front->limit);
    }
    while (m.queue.count) {
        waiting next = dequeue(&m.queue);
        if (next.cost > cost[next.cell]) continue;
        for (int side = 0; side < r->sides; side++) {
            uint32_t to = r->next[next.cell][side];
            if (cost[to] <= next.cost) continue;
            try_leg(&m, next.cell, m.legs[next.cell], to);
            try_leg(&m, next.cell, (leg){next.cell, 0, 0}, to);
        }
    }
    free(m.legs);
    free(m.queue.items);
}

/* Barnes, Lehman and Mulla's priority flood (2014). */
void surf_region_flood(photo_region *r, uint32_t source, float rise, float *head) {
    float *reached = r->spare;
    for (uint32_t i = 0; i < r->count; i++) reached[i] = i == source;
    queue q = {0};
    enqueue(r, &q, (waiting){head[source], source});
    while (q.count) {
        waiting next = dequeue(&q);
        for (int side = 0; side < r->sides; side++) {
            uint32_t to = r->next[next.cell][side];
            if (reached[to] > 0) continue;
            reached[to] = 1;
            head[to] = SURF_MAX(head[to], next.cost + rise);
            enqueue(r, &q, (waiting){head[to], to});
        }
    }
    free(q.items);
}
