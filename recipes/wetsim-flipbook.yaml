# One drop hits the floor and dries, as sixteen frames on one sheet.
version: 1
wetsim:
  method: classic
  size: 64
  meters_per_uv: 0.02      # the picture is 2 cm across
  gravity: [0, 0]
  dry_ticks: 300
  ticks: 320
  frame_count: 16
  flipbook: true           # without it, write <tick> or <frame> in the path
  stains:
    - uv: [0.5, 0.5]
      impact: {diameter: 0.004, speed: 3, angle: 60}
  output:
    decal: wetsim-flipbook.png
