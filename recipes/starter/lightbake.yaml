# Bake with `surftool build lightbake.yaml`. Every key is in `surftool lightbake --help-all`.
version: 1
jobs:
  # Any glTF, GLB or OBJ, written back with its light. `man surftool-lightbake` shows how to open it
  # in Godot 4, three.js and Blender.
  - lightbake:
      model: lightbake-inputs/porch.obj
      texturing: lightmap
      size: 96 # a draft: try 1024
      # texels_per_meter: 32 # a fixed scale, on as many pages as it takes
      samples: 32
      lights: # besides the model's own lamps and emissive materials
        - {type: sun, direction: [-0.4, -0.8, 1], intensity: 4, color: "#fff0dc", radius: 1}
        - {type: sky, intensity: 0.4, color: "#c0d8ff"}
        # - {type: environment, image: sky.hdr, rotation: 0}
      preview_size: [480, 360]
      output:
        model: porch.glb
        preview: porch_preview.png

  # A compiled Quake or Half-Life map. A path may lead into a PAK: id1/pak0.pak/maps/e1m1.bsp
  - lightbake:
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
