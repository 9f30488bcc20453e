# A second recipe, which a build system runs as a step of its own.
version: 1
wetsim:
  method: classic
  input: art/tiles.png
  ticks: 30
  stains:
    - {uv: [0.5, 0.3], major: 0.2}
  output: puddle.png
