# Rust that has leaked from a slot and a bolt, and dried: a decal that tiles.
version: 1
wetsim:
  liquid: rust_water
  size: 256
  meters_per_uv: 0.35
  wrap: true               # what runs off the bottom comes in at the top
  stains:
    - {uv: [0.35, 0.1], major: 0.07, minor: 0.012, direction: [1, 0], leak_ticks: 450}
    - {uv: [0.8, 0.6], major: 0.014, leak_ticks: 500}
  output:
    decal: wetsim-leak.png
