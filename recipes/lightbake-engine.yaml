# A model lit by a picture of the sky, and written back with its lightmap for an engine.
version: 1
lightbake:
  model: starter/lightbake-inputs/porch.obj
  texturing: lightmap
  size: 64
  texels_per_meter: 8          # this takes two pages
  samples: 16
  lights:
    - {type: environment, image: ../fixtures/sky.hdr, rotation: 90}
  preview_size: [256, 192]
  output:
    model: lightbake-engine.glb
    lightmap: lightbake-engine_<page>.exr
    preview: lightbake-engine_preview.png
