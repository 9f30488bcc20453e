# Two jobs with an input each. When one input changes, only its job is baked again.
version: 1
jobs:
  - name: panel
    wear: {input: art/panel.png, material: metal, output: props_panel.png}
  - name: tiles
    wear: {input: art/tiles.png, material: stone, output: props_tiles.png}
