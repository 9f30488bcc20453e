version: 1
jobs:
  - mesh:
      size: 8
      antialias: true
      draws: {paint: {image: small.png}, sprites: {source: [0, 0, 4, 4], at: [1, 1]}}
      output: a.png
  - mesh:
      model: crate_low.obj
      high: crate_low.obj
      size: 16
      samples: 1
      preview_size: 16
      output: {ao: b.png, normal: c.png, curvature: d.png, id: e.png, layout: f.png, preview: g.png}
