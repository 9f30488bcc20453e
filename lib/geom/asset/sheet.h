/* What the parts of painting on sheets share. */
#ifndef SURF_GEOM_ASSET_SHEET_H
#define SURF_GEOM_ASSET_SHEET_H

#include "geom/asset/sets.h"

#define SURF_SHEET_MAPS 3
#define SURF_MAX_SHEET_MATERIALS UINT16_MAX

/* A sheet's map, and the role of the texture that it stands for. */
typedef struct surf_sheet_map {
    surf_pbr_map map;
    surf_texture_role role;
} surf_sheet_map;

static inline surf_sheet_map surf_sheet_map_at(size_t index) {
    static const surf_sheet_map maps[SURF_SHEET_MAPS] = {{SURF_PBR_ALBEDO, SURF_TEXTURE_BASE_COLOR},
                                                         {SURF_PBR_ORM, SURF_TEXTURE_ROUGHNESS},
                                                         {SURF_PBR_NORMAL, SURF_TEXTURE_NORMAL}};
    return maps[index];
}

static inline surf_material *surf_sheet_material(const surf_painting *painting,
                                                 const surf_sheet *sheet, size_t index) {
    return &painting->asset->materials.items[sheet->materials[index]];
}

/* Whether the texture has a picture that lies as the sheet does. */
static inline bool surf_lies_on_sheet(const surf_material *material, surf_texture_role role) {
    surf_texture placement = surf_material_placement(material);
    return material->textures[role].image &&
           surf_same_placement(&material->textures[role], &placement);
}

/* Whether occlusion is the red of the picture that holds roughness. */
static inline bool surf_packs_occlusion(const surf_material *material) {
    return surf_lies_on_sheet(material, SURF_TEXTURE_OCCLUSION) &&
           material->textures[SURF_TEXTURE_OCCLUSION].image ==
               material->textures[SURF_TEXTURE_ROUGHNESS].image;
}

/* Fills `maps` and `owners` of a sheet that has been laid, has its size, and has its pictures. */
surf_status surf_sheet_fold(const surf_painting *painting, surf_sheet *sheet, surf_error *err);

#endif
