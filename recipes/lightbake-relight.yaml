# The chapel by night: the map's own torches, a moon in place of its sun, and one light more.
version: 1
lightbake:
  map: ../fixtures/chapel.bsp
  palette: ../fixtures/chapel.lmp
  light: traced
  bounces: 1
  samples: 16
  dirt: true
  supersample: 2
  worldspawn:
    _sunlight: 520
    _sunlight_color: 130 170 255
    _sunlight2: 0
    _minlight: 20
  lights:
    - {position: [0, 0, 120], intensity: 140, delay: 5, color: "#ffc080"}
  preview_size: [400, 250]
  output:
    map: lightbake-relight.bsp
    lit: lightbake-relight.lit
    preview: lightbake-relight_preview.png
