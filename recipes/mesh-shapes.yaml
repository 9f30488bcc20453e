# A picture made of meshes alone: strips, fans, indexed triangles, vertex colours and gradients.
# Positions are pixels, and y runs down.
version: 1
mesh:
  size: [512, 288]
  antialias: true
  draws:
    # The sky: a strip of four points is a quad.
    - mode: strip
      positions: &canvas [[0, 0], [512, 0], [0, 288], [512, 288]]
      paint:
        linear:
          start: [0, 0]
          end: [0, 205]
          stops: [0, 0.5, 0.8, 1]
          colors: ["#1d2350", "#8a4680", "#f0866a", "#ffd08a"]
    # The sun and its halo. Two stops close together make an edge.
    - mode: strip
      positions: *canvas
      paint:
        radial:
          center: [330, 140]
          radius: 170
          stops: [0, 0.17, 0.178, 0.4, 1]
          colors: ["#fffbe6", "#ffeab0", "#ffc07890", "#ff9c7038", "#ff9c7000"]
    # Far hills: a strip that zigzags between ridge and shore, fading into haze.
    - mode: strip
      positions: [[0, 150], [0, 205], [90, 172], [90, 205], [270, 150], [270, 205], [335, 178],
                  [335, 205], [410, 146], [410, 205], [512, 168], [512, 205]]
      paint: {linear: {start: [0, 145], end: [0, 205], colors: ["#96527e", "#e8947e"]}}
    # Two peaks: each a fan round its summit, with a colour for each point.
    - mode: fan
      positions: [[128, 72], [-20, 205], [70, 205], [150, 205], [205, 205], [290, 205]]
      colors: ["#6b4a8c", "#1f1c44", "#2a2452", "#3d2d62", "#83497a", "#c56c74"]
    - mode: fan
      positions: [[462, 118], [362, 205], [430, 205], [480, 205], [560, 205]]
      colors: ["#634584", "#c56c74", "#6c4074", "#2f2756", "#1f1c44"]
    # Snow: triangles that share their points by index.
    - positions: [[128, 72], [92, 104], [114, 99], [127, 116], [143, 100], [169, 106]]
      indices: [0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5]
      colors: ["#f6e2f0", "#8f86c0", "#a698cc", "#cdb2d8", "#ffd9d0", "#ffc9b4"]
    # The lake, and the peaks in it: colours with alpha blend over what is there.
    - mode: strip
      positions: [[0, 205], [512, 205], [0, 288], [512, 288]]
      colors: ["#b9657c", "#ffb888", "#1d2350", "#453470"]
    - positions: [[-20, 205], [290, 205], [128, 286], [362, 205], [560, 205], [462, 258]]
      colors: ["#15143ae0", "#4a2c5ca0", "#15143a30", "#4a2c5ca0", "#15143ae0", "#15143a30"]
    # With UVs a gradient is measured in them, so this round one is stretched with its quad.
    - mode: strip
      positions: [[292, 205], [368, 205], [292, 288], [368, 288]]
      uvs: [[-1, 0], [1, 0], [-1, 1], [1, 1]]
      paint: {radial: {center: [0, 0], radius: 1, colors: ["#fff0c0d0", "#ffc89050", "#ffc89000"]}}
  output: mesh-shapes.png
