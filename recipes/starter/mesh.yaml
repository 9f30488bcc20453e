# Bakes maps from a model's shape. Run it with `surftool mesh mesh.yaml`; `surftool mesh --help`
# lists every key and output.
version: 1
mesh:
  model: mesh-inputs/corner.obj # OBJ, glTF or GLB, with UVs; `surftool info` audits them
  # high: detailed.glb          # take every map, and a `normal` map, from a finer model
  size: 256
  samples: 64                   # rays from each texel
  ao_distance: 1.5              # in the model's units; by default a quarter of its size
  output:
    ao: corner_ao.png
    curvature: corner_curvature.png
    layout: corner_layout.png   # the UVs, with overlap in red
    preview: corner_preview.png # the model, wearing its baked occlusion
