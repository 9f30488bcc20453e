# Frames of the braziers flickering, as palette pictures through a light table made from the
# palette. After the first frame only the faces that they reach are built; --json counts them.
version: 1
lightbake:
  map: ../fixtures/chapel.bsp
  palette: ../fixtures/chapel.lmp
  mode: indexed
  mip: 2
  time: 0
  time_end: 0.3
  styles:
    5: 256 # the pool's glow is held still
    6: {pattern: mgtk}
  output: lightbake-flicker_<frame>_<page>.png
