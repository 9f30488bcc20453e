/* Laying keys from the command line over a recipe's. */
#ifndef CLI_JOB_OVERRIDES_H
#define CLI_JOB_OVERRIDES_H

#include "codec/yaml.h"

/* When `input: a.png` meets `--input.normal n.png`, the lone value is kept in the map under this
 * key, which no file or flag can spell. */
#define LONE_KEY "\n"

/* Maps are merged key by key, and any other value of `over` replaces that of `under`. Check the
 * arena afterwards. */
doc_node override_merge(surf_arena *arena, const doc_node *under, const doc_node *over);
/* A map that holds `value` under a dotted key. */
doc_node override_at(surf_arena *arena, const char *dotted_key, doc_node value);
doc_node override_text(const char *text);

#endif
