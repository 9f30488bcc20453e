# A lit surface with no map: a tiling texture, and a light picture of 13 by 9 samples for each style.
version: 1
lightbake:
  input: ../fixtures/chapel-wall.png
  palette: ../fixtures/chapel.lmp
  lightmaps:
    0: ../fixtures/chapel-moonlight.png
    1: ../fixtures/chapel-torchlight.png
  styles:
    1: {scale: 300, color: [1, 0.9, 0.8]}
  output: lightbake-surface.png
