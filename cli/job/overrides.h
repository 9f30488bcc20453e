/* Laying one set of keys over another: flags over a job's, and a job's over its preset's. */
#ifndef CLI_JOB_OVERRIDES_H
#define CLI_JOB_OVERRIDES_H

#include "codec/yaml.h"

/* When `input: a.png` meets `--input.normal n.png`, the lone value is kept in the map under this
 * key, which no file or flag can spell. */
#define LONE_KEY "\n"

/* Maps are merged key by key, and any other value of `over` replaces that of `under`. Check the
 * arena afterwards. */
doc_node override_merge(surf_arena *arena, const doc_node *under, const doc_node *over);
/* The same, but a map and a lone value replace each other too. */
doc_node override_lay(surf_arena *arena, const doc_node *under, const doc_node *over);
/* Roughly how many values that would go through, to bound it by. */
size_t override_cost(const doc_node *under, const doc_node *over);
doc_node override_without(surf_arena *arena, const doc_node *map, const char *key);
/* A map that holds `value` under a dotted key. */
doc_node override_at(surf_arena *arena, const char *dotted_key, doc_node value);
doc_node override_text(const char *text);

#endif
