# A game-ready crate from a detailed one: the box gets new UVs, and the crate's shape and materials
# are baked onto it and put into its own material.
version: 1
mesh:
  model: ../fixtures/crate_low.obj
  high: ../fixtures/crate.obj
  unwrap: always
  projection: adaptive # no distances to set, no gaps at hard edges, and no skew
  size: 96
  samples: 8
  preview_size: 160
  output:
    model: mesh-unwrap.glb
    albedo: mesh-unwrap_albedo.png
    metallic_roughness: mesh-unwrap_metallic_roughness.png
    normal: mesh-unwrap_normal.png
    ao: mesh-unwrap_ao.png
    layout: mesh-unwrap_layout.png
    preview: mesh-unwrap_preview.png
