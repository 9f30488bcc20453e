# Bakes maps from a model's shape. Run it with `surftool mesh mesh.yaml`; `surftool mesh --help`
# lists the keys and outputs.
version: 1
jobs:
  - mesh:
      model: mesh-inputs/corner.obj # OBJ, glTF or GLB, with UVs; `surftool info` audits them
      size: 256
      samples: 64                   # rays from each texel
      ao_distance: 1.5              # in the model's units; by default a quarter of its size
      output:
        ao: corner_ao.png
        curvature: corner_curvature.png
        layout: corner_layout.png   # the UVs, with overlap in red
        preview: corner_preview.png # the model, wearing its baked occlusion
  - mesh:
      model: mesh-inputs/block.obj
      high: mesh-inputs/block_high.obj # every map is taken from this finer model
      projection: adaptive             # finds its own distances, and skews no flat face
      unwrap: auto                     # makes UVs, since the block has none
      size: 128
      samples: 16
      output:
        model: block.glb               # with the maps below in its material
        normal: block_normal.png
        ao: block_ao.png
