# The README's smaller pictures. `make gallery` bakes these and the showcase.
version: 1
jobs:
  - wear:
      model: ../../fixtures/crate.obj
      amount: 0.7
      preview_size: [600, 500]
      camera: {zoom: 1.1}
      output: {preview: parts/crate_worn.png}
  - wear:
      model: ../../fixtures/crate.obj
      amount: 0
      preview_size: [600, 500]
      camera: {zoom: 1.1}
      output: {preview: parts/crate.png}
  - mesh:
      size: [1200, 500]
      draws:
        - paint: {image: parts/crate.png, filter: nearest}
          sprites: [{source: [0, 0, 600, 500], transform: [1, 0, 0, 1, 0, 0]}]
        - paint: {image: parts/crate_worn.png, filter: nearest}
          sprites: [{source: [0, 0, 600, 500], transform: [1, 0, 0, 1, 600, 0]}]
      output: prop.png
  - convert: {input: ../../fixtures/blocks_albedo.png, size: 384, output: parts/wall.png}
  - convert: {input: ../../fixtures/blocks_height.png, role: data, size: 384, output: parts/height.png}
  - wear:
      input: {albedo: parts/wall.png, height: parts/height.png}
      look: photo
      material: brick
      meters: 0.9
      amount: 0.7
      moss: 0.8
      output: {albedo: parts/worn.png}
  - mesh:
      size: [776, 384]
      draws:
        - paint: {image: parts/wall.png, filter: nearest}
          sprites: [{source: [0, 0, 384, 384], transform: [1, 0, 0, 1, 0, 0]}]
        - paint: {image: parts/worn.png, filter: nearest}
          sprites: [{source: [0, 0, 384, 384], transform: [1, 0, 0, 1, 392, 0]}]
      output: before-after.png
  - mesh: {size: 1024, background: "#3f7f94", draws: [], output: parts/paint.png}
  - wear:
      input: parts/paint.png
      model: ../../fixtures/crate.obj
      look: photo
      material: painted_metal
      amount: 0.62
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
