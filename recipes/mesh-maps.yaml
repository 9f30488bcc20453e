# The maps that texturing tools build their masks from. Distances follow from the model's size.
version: 1
mesh:
  model: ../fixtures/crate.obj
  size: 128
  samples: 32
  show: ao # the preview shows this map alone, on the model
  preview_size: 160
  output:
    ao: mesh-maps_ao.png
    bent_normal: mesh-maps_bent_normal.png
    curvature: mesh-maps_curvature.png
    thickness: mesh-maps_thickness.png
    position: mesh-maps_position.png
    world_normal: mesh-maps_world_normal.png
    id: mesh-maps_id.png
    coverage: mesh-maps_coverage.png
    layout: mesh-maps_layout.png
    preview: mesh-maps_preview.png
