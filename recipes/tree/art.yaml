# Wears a whole tree of textures into folders of the same shape.
version: 1
include: [house.yaml]
vars:
  target: pc
wear:
  preset: steel
  input: "art/**/*.png"
  output: "${target}/<dir>/<stem>.png"
exclude: ["**/wip_*"]
overrides:
  art/base: {seed: 2}
  art/caves: {preset: damp, amount: 0.8}
