version: 1
jobs:
  - mesh:
      size: 4
      draws:
        - paint: {linear: {start: [0, 0], end: [4, 0], colors: ["#000000", "#ffffff"]}}
          mode: strip
          positions: [[0, 0], [4, 0], [0, 4], [4, 4]]
      output: a.png
  - mesh:
      model: forms.obj
      high: forms.obj
      cage: forms.obj
      match_names: true
      material: glass
      size: 4
      samples: 1
      bent_space: tangent
      id_by: island
      output: {bent_normal: b<UDIM>.png, thickness: c<UDIM>.png, id: d<UDIM>.png, coverage: e<UDIM>.png}
  - mesh:
      model: forms.obj
      high: forms.obj
      projection: averaged
      size: 4
      show: position
      preview_size: 16
      output: {height: f.png, preview: g.png}
