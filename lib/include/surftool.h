/* libsurftool: wear, light, liquid and meshes in texture space, with the same pixels on every CPU,
 * compiler and thread count. The manual is libsurftool(3).
 *
 * - A call that can fail returns a surf_status and fills *err, which may be NULL.
 * - Calls borrow their arguments. What a call returns through `out` is the caller's to destroy,
 *   and is NULL on failure. Every _destroy accepts NULL.
 * - A params struct is filled by its _init, given sizeof the struct, and then changed field by
 *   field. Later versions only add fields at the end, so compiled programs keep working.
 * - Row 0 of a picture is its top.
 * - Include this file. The parts that it lists may be divided otherwise in a later version. */
#ifndef SURFTOOL_H
#define SURFTOOL_H

#define SURF_VERSION "1.1.0"

#include "surftool/asset.h"
#include "surftool/bake.h"
#include "surftool/compare.h"
#include "surftool/convert.h"
#include "surftool/core.h"
#include "surftool/draw.h"
#include "surftool/encode.h"
#include "surftool/film.h"
#include "surftool/image.h"
#include "surftool/levels.h"
#include "surftool/light.h"
#include "surftool/map.h"
#include "surftool/material.h"
#include "surftool/preview.h"
#include "surftool/sink.h"
#include "surftool/stains.h"
#include "surftool/surfaces.h"
#include "surftool/textures.h"
#include "surftool/unwrap.h"
#include "surftool/wear.h"
#include "surftool/wet.h"

#endif
