# Ages a texture. Bake it with `surftool wear wear.yaml`, then open panel_preview.png.
# `surftool wear --help` lists every key, and a flag such as `--amount 0.9` overrides this file.
version: 1
wear:
  input: wear-inputs/panel.png   # put your own picture here
  material: painted_metal        # or generic, metal, copper, stone, brick, concrete, tile, wood
  amount: 0.65                   # 0 is the input, 1 is a ruin
  seed: 1                        # another number is another pattern
  stains: 1.3                    # each effect has a strength: 1 is usual, 0 is none
  output:
    albedo: panel_worn.png
    preview: panel_preview.png   # new beside worn, tiled 3 x 3
