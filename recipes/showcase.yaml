# Four operations in a chain: a room is worn, stained, lit and previewed, and the preview is framed.
# The sizes are a quick draft's. The README's picture has the values marked "final".
version: 1
jobs:
  - name: resample
    mesh:
      size: 256 # final: 2048
      draws:
        - mode: strip
          positions: [[0, 0], [256, 0], [0, 256], [256, 256]] # final: [[0, 0], [2048, 0], [0, 2048], [2048, 2048]]
          uvs: &whole [[0, 0], [1, 0], [0, 1], [1, 1]]
          paint: {image: ../fixtures/room_albedo.png, filter: linear}
      output: showcase/new.png

  - name: wear
    wear:
      input: showcase/new.png
      model: ../fixtures/room.obj
      material: stone
      amount: 0.55
      scale: 0.6
      moss: 0.7
      cracks: 0.4
      dust: 0.4
      samples: 1 # final: 16
      output: showcase/worn.png

  - name: stain
    wetsim:
      input: showcase/worn.png
      model: ../fixtures/room.obj
      liquid: blood
      ticks: 60 # final: 900
      stains:
        - {ray: {from: [0, 1.75, -1.25], direction: [-1, 0, 0]}, major: 0.36, spines: 14,
           satellites: 16, volume: 1.6}
        - {ray: {from: [-0.35, 1, -0.95], direction: [0, -1, 0]}, major: 0.42, minor: 0.3,
           spines: 9, satellites: 12}
      output: showcase/stained.png

  - name: light
    lightbake:
      model: ../fixtures/room.obj
      albedo: showcase/stained.png
      uv_set: 0
      size: 256 # final: 1024
      samples: 4 # final: 64
      supersample: 1 # final: 2
      bounces: 2
      range: 16
      exposure: 1.35
      emissive_strength: 2.5
      lights:
        - {type: sun, direction: [-0.2, -0.62, 1], intensity: 12, color: "#fff0dc", radius: 1}
        - {type: sky, color: "#c0d8ff"}
        - {type: area, position: [0.55, 1.6, -2.08], direction: [0, -0.2, 1], size: [1, 1.1],
           intensity: 5, color: "#d8e6ff"}
        - {type: point, position: [-1.45, 0.55, 0.3], intensity: 1.6, color: "#ffb070", radius: 0.08}
        - {type: point, position: [0.5, 2, 0.8], intensity: 3, color: "#ffe0b8", radius: 0.15}
      camera: {position: [1.85, 1.55, 1.85], target: [-0.6, 0.95, -0.9], fov: 52}
      preview_size: [320, 180] # final: [1280, 720]
      output:
        preview: showcase/lit.png

  - name: frame
    mesh:
      input: showcase/lit.png
      draws: # a vignette
        - mode: strip
          positions: [[0, 0], [320, 0], [0, 180], [320, 180]] # final: [[0, 0], [1280, 0], [0, 720], [1280, 720]]
          uvs: *whole
          paint: {radial: {center: [0.5, 0.5], radius: 0.75, stops: [0.55, 1], colors: ["#00000000", "#000000a0"]}}
      output: showcase.png
