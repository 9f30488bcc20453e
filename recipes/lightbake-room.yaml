# A room lit by the sun through its window, a fire, a lamp and three bounces.
# These are draft settings. For the final bake: --size 1024 --samples 64 --supersample 2
version: 1
lightbake:
  model: ../fixtures/room.obj
  uv_set: 0                    # its own UVs never overlap, so the lightmap can share them
  size: 256
  samples: 4
  supersample: 1
  bounces: 3
  range: 16
  emissive_strength: 1.6       # the flames, from room_emissive.png
  lights:
    - {type: sun, direction: [-0.2, -0.62, 1], intensity: 12, color: "#fff0dc", radius: 1}
    - {type: sky, color: "#c0d8ff"}
    # An area light in the window stands for a brighter sky, and is clean at these few samples.
    - {type: area, position: [0.55, 1.6, -2.08], direction: [0, -0.2, 1], size: [1, 1.1],
       intensity: 5, color: "#d8e6ff"}
    - {type: point, position: [-1.45, 0.55, 0.3], intensity: 1.6, color: "#ffb070", radius: 0.08}
    - {type: point, position: [0.5, 2, 0.8], intensity: 3, color: "#ffe0b8", radius: 0.15}
  # A cut-away. To stand inside: {position: [1.8, 1.5, 1.8], target: [-0.6, 1, -0.8], fov: 60}
  camera: {zoom: 1.15}
  preview_size: [400, 300]
  output:
    lightmap: lightbake-room.png
    preview: lightbake-room_preview.png
