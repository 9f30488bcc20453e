# A modder's round trip: the chapel's stone and iron are worn inside the map, which is then relit,
# with its columns shaded as round. The worn textures also go out by name, for an engine's folder.
version: 1
jobs:
  - wear:
      input: ../fixtures/chapel.bsp
      palette: &palette ../fixtures/chapel.lmp
      textures: [wall, column, trim, flagstones]
      material: stone
      moss: 1
      amount: 0.7
      output: {map: wear-map/mossy.bsp, albedo: wear-map/textures/<name>.png}
  - wear:
      input: wear-map/mossy.bsp
      palette: *palette
      textures: [iron, "{*", +0embers]
      material: metal
      amount: 0.8
      output: wear-map/rusty.bsp
  - lightbake:
      map: wear-map/rusty.bsp
      palette: *palette
      light: traced
      worldspawn: {_phong_angle: 50}
      preview_size: [400, 250]
      output:
        map: wear-map/ruin.bsp
        lit: wear-map/ruin.lit
        lux: wear-map/ruin.lux
        preview: wear-map/preview.png
