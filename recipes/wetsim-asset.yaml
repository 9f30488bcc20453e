# A crate goes in, and comes out with paint on it.
version: 1
wetsim:
  model: ../fixtures/crate.obj
  placement: {scale: 0.2}  # as if it were 20 cm; it is written as it was
  size: 128                # of the maps that it lacks
  liquid: paint
  color: "#f0c020"
  materials:
    "*": {porosity: 0.6}
  ticks: 200
  stains:
    - ray: {from: [-0.02, 0.13, 1], direction: [0, 0, -1]}
      major: 0.07
      spines: 12
      satellites: 12
  preview_size: 96
  output:
    model: wetsim-asset.glb
    preview: wetsim-asset_preview.png
