# A model with no lightmap UVs: charts are cut and packed, and the .glb holds them.
version: 1
lightbake:
  model: ../fixtures/crate.obj
  albedo: ../fixtures/crate_paint.png
  size: 128
  atlas_size: 256              # the lit albedo keeps more detail than the light needs
  samples: 16
  lights:
    - {type: sky, intensity: 0.5, color: "#c0d8ff"}
    - {type: sun, direction: [-1, -0.9, -0.15], intensity: 5, color: "#fff0dc", radius: 2}
  preview_size: 256
  output:
    lightmap: lightbake-model.png
    atlas: lightbake-model_atlas.png
    model: lightbake-model.glb
    preview: lightbake-model_preview.png
