# Flat paint, worn by a model's shape: chips on edges, dirt in corners, dust on top.
version: 1
wear:
  input: ../fixtures/crate_paint.png
  model: ../fixtures/crate.obj
  material: painted_metal
  amount: 0.7
  samples: 8
  preview_size: 256
  output:
    albedo: wear-model.png
    preview: wear-model_preview.png
