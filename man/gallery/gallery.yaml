# The README's smaller pictures. `make gallery` bakes these and the showcase.
version: 1
jobs:
  - wear:
      input: ../../fixtures/panel.png
      material: painted_metal
      amount: 0.75
      output: parts/worn.png
  - mesh:
      size: [776, 384]
      draws:
        - paint: {image: ../../fixtures/panel.png, filter: nearest}
          sprites: [{source: [0, 0, 128, 128], transform: [3, 0, 0, 3, 0, 0]}]
        - paint: {image: parts/worn.png, filter: nearest}
          sprites: [{source: [0, 0, 128, 128], transform: [3, 0, 0, 3, 392, 0]}]
      output: before-after.png
  - mesh: {size: 1024, background: "#3f7f94", draws: [], output: parts/paint.png}
  - wear:
      input: parts/paint.png
      model: ../../fixtures/crate.obj
      material: painted_metal
      amount: 0.7
      preview_size: &size [400, 400]
      output: {preview: wear.png}
  - lightbake:
      map: ../../fixtures/chapel.bsp
      palette: ../../fixtures/chapel.lmp
      preview_size: *size
      output: {preview: lightbake.png}
  - wetsim:
      size: 800
      meters_per_uv: 0.5
      base_color: "#d8d2c8"
      ticks: 700
      stains:
        - {uv: [0.36, 0.27], major: 0.15, spines: 16, satellites: 18}
        - {uv: [0.74, 0.42], major: 0.12, minor: 0.05, direction: [1, -0.5], spines: 6, satellites: 5}
      preview_size: *size
      output: {preview: wetsim.png}
  - mesh:
      model: ../../fixtures/crate.obj
      preview_size: *size
      show: ao
      output: {preview: mesh.png}
