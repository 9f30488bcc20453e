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
      base_color: "#dcd8d0"
      look: photo
      size: 800
      meters_per_uv: 0.5
      ticks: 600
      stains:
        - {uv: [0.34, 0.33], major: 0.19, spines: 12, satellites: 12}
        - {uv: [0.72, 0.62], major: 0.16, minor: 0.06, direction: [1, -0.7], spines: 12, satellites: 12}
      preview_size: *size
      output: {preview: wetsim.png}
  - mesh:
      model: ../../fixtures/crate.obj
      preview_size: *size
      show: ao
      output: {preview: mesh.png}
