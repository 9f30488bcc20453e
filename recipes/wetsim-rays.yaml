# Shots in the world, onto a crate that stands in it. The classic method paints flat in the
# texture, where each ray lands.
version: 1
wetsim:
  method: classic
  model: ../fixtures/crate.obj
  placement: {position: [4, 0, 0], rotation: [0, 90, 0]}
  size: 256
  meters_per_uv: 3
  gravity: [0, 0]
  ticks: 30
  stains:
    - ray: {from: [9, 0.3, 0], direction: [-1, 0, 0]}
      major: 0.8
      spines: 10
    - ray: {from: [9, 0.3, 0], direction: [-1, 0, 0]}
      major: 0.15
      spray: {count: 40, cone: 5}
  preview_size: 192
  output:
    albedo: wetsim-rays.png
    preview: wetsim-rays_preview.png
