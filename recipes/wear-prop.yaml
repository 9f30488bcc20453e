# A prop goes in, and comes out worn. Its materials, `wood` and `iron`, are known by their names.
version: 1
wear:
  model: ../fixtures/crate.obj
  amount: 0.7
  size: 256
  preview_size: 256
  output:
    model: wear-prop.glb
    preview: wear-prop.png
