# Four badly worn floors that tile in any order, and a wall that fades to new on its left.
version: 1
jobs:
  - wear:
      material: levels
      input: ../fixtures/levels_floor.png
      surface: floor
      amount: 0.7
      variants: 4
      soot: 0.5                        # a strength: half the usual
      figures: {crack_count: 4, blotch_scale: 0.5}
      output:
        albedo: wear-levels_floor<variant>.png
        preview: wear-levels_preview.png
  - wear:
      material: levels
      input: ../fixtures/levels_wall.png
      fade: {left: 96}
      output: wear-levels_edge.png
