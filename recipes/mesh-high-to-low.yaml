# A crate of a thousand triangles, baked onto a box of twelve.
version: 1
mesh:
  model: ../fixtures/crate_low.obj
  high: ../fixtures/crate.obj
  size: 128
  samples: 16
  front: 0.03   # the rivets stand 2 cm proud of the box
  rear: 0.07    # and the grooves lie 6 cm within it
  green: opengl # Unreal wants directx
  preview_size: 160
  output:
    normal: mesh-high-to-low_normal.png
    height: mesh-high-to-low_height.png
    ao: mesh-high-to-low_ao.png
    id: mesh-high-to-low_id.png
    preview: mesh-high-to-low_preview.png
