version: 1
jobs:
  - wear: {input: small.png, palette: four.gpl, variants: 2, output: a<variant>.png}
  - wear: {input: {albedo: small.png, normal: small.png}, output: {normal: b.png, mask: c.png}}
  - wear: {input: small.png, model: crate_low.obj, samples: 1, output: d.png}
  - wear: {input: levels_floor.png, material: levels, surface: floor, output: e.png}
  - wear: {plan: {rows: [aa], rooms: {a: 0.5}}, output: f.png}
  - wear: {input: small.png, look: photo, grunge: {chips: small.png}, output: {normal: photo.png}}
  - wear: {input: small.png, model: crate_low.obj, material: auto, samples: 1, stains: 0, output: photo_model.png}
  - wear: {input: a0.png, lamp_threshold: 0.4, protect: small.png, output: {preview: g.png}}
