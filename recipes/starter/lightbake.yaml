# Bake with `surftool build lightbake.yaml`. Every key is in `surftool lightbake --help`.
version: 1
lightbake:
  # A compiled Quake or Half-Life map. A path may lead into a PAK: id1/pak0.pak/maps/e1m1.bsp
  map: lightbake-inputs/room.bsp
  palette: lightbake-inputs/room.lmp # Half-Life maps need none
  # wads: [valve]                    # WADs or their folders, for textures that the map lacks
  # texturing: tiling                # tiling textures, with the light on a second UV set
  # light: traced                    # work the light out again from the map's light entities
  styles:
    1: 264 # the strength of the flickering lamp; 256 is the light as stored
  preview_size: [480, 360]
  output:
    atlas: room_<page>.png
    model: room.glb # open it in Blender or Godot
    preview: room_preview.png
