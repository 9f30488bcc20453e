version: 1
together: true
jobs:
  - wear: {input: brick.wad, textures: b*, output: {wad: a.wad, albedo: <name>.png}}
  - lightbake:
      map: room.bsp
      palette: room.lmp
      texinfo: keys.texinfo.json
      light: traced
      bounces: 1
      dirt: false
      samples: 1
      output: {map: a.bsp, lux: a.lux}
