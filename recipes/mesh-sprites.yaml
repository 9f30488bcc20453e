# Sprites from a sheet, drawn over a picture that the first job makes by tiling the same sheet.
version: 1
jobs:
  - name: backdrop
    mesh:
      size: [384, 216]
      background: "#14262c"
      draws:
        # UVs past 1 repeat the image, and the points' colours tint it.
        - paint: {image: ../fixtures/sprites.png, wrap: repeat}
          mode: strip
          positions: [[0, 0], [384, 0], [0, 216], [384, 216]]
          uvs: [[0, 0], [3.2, -3.6], [0.5, 7.2], [3.7, 3.6]]
          colors: ["#4fb0a038", "#4fb0a014", "#4fb0a014", "#4fb0a038"]
      output: mesh-sprites-backdrop.png
  - name: garland
    mesh:
      input: mesh-sprites-backdrop.png
      draws:
        - paint: {image: ../fixtures/sprites.png}
          sprites:
            # A source is [x, y, width, height] on the sheet.
            # A transform [a, b, c, d, e, f] scales, turns, skews or flips, and places at (e, f).
            - {source: [128, 0, 64, 64], transform: [5.5, 0, 0, 3, 16, 12], tint: "#ffb86070"}
            - {source: &leaf [0, 0, 64, 64], transform: [1.4, -0.6, 0.6, 1.4, 190, 68], tint: "#5fae58"}
            - {source: *leaf, transform: [-1.4, -0.6, -0.6, 1.4, 194, 68], tint: "#5fae58"}
            - {source: *leaf, transform: [1.3, 0.5, -0.2, 1.1, 236, 88], tint: "#a9c94e"}
            - {source: *leaf, transform: [-1.3, 0.5, 0.2, 1.1, 148, 88], tint: "#a9c94e"}
            - {source: &blossom [64, 0, 64, 64], transform: [1.3, 0, 0, 1.3, 150, 62], tint: "#ffb3c4"}
            # `at` puts a sprite down at its own size.
            - {source: *blossom, at: [106, 92]}
            - {source: *blossom, at: [214, 92], tint: "#ffe2a0"}
            - {source: &sparkle [192, 0, 64, 64], transform: [0.6, 0, 0, 0.6, 200, 24]}
            - {source: *sparkle, transform: [0.35, 0, 0, 0.35, 150, 160], tint: "#ffe9a8"}
      output: mesh-sprites.png
