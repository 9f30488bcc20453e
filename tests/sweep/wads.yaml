version: 1
wear: {input: seeds/wad/3.wad, textures: b*, output: {wad: a.wad, albedo: <name>.png}}
