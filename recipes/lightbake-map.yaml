# A Quake map under its own light, ready to import: lit pages, a model that wears them, and the
# view from the player's start. The coloured light in chapel.lit is found beside the map.
version: 1
lightbake:
  map: ../fixtures/chapel.bsp
  palette: ../fixtures/chapel.lmp
  preview_size: [480, 360]
  output:
    atlas: lightbake-map_<page>.png
    model: lightbake-map.glb
    preview: lightbake-map_preview.png
