# Paint thrown at a crate. It lands in 3D, and runs down across the UV seams.
version: 1
wetsim:
  model: ../fixtures/crate.obj
  placement: {scale: 0.3}  # lengths are metres in the world: the crate is now 30 cm
  input: ../fixtures/crate_paint.png
  size: 512
  liquid: paint
  color: "#f0c020"         # its other colours follow
  ticks: 400
  stains:
    - ray: {from: [-0.03, 0.25, 1], direction: [0, 0, -1]}
      major: 0.075
      spines: 12
      satellites: 8
      volume: 1.6
  preview_size: 224
  output:
    albedo: wetsim-model.png
    preview: wetsim-model_preview.png
