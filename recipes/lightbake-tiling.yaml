# The same level in far less memory: its textures tile, and the light is on a second UV set.
version: 1
lightbake:
  map: ../fixtures/chapel.bsp
  palette: ../fixtures/chapel.lmp
  texturing: tiling
  output:
    model: lightbake-tiling.glb
    lightmap: lightbake-tiling_light.png
    textures: lightbake-tiling_textures/<page>.png
