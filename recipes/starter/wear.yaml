# Ages a model. Bake it with `surftool wear wear.yaml`, then open crate_preview.png.
# `surftool wear --help` lists the keys, and a flag such as `--amount 0.9` overrides this file.
version: 1
wear:
  model: wear-inputs/crate.obj   # put your own glTF, GLB or OBJ here
  # input: wall.png              # or a texture in its place, with `look: photo`, a `material`,
                                 # and the output `albedo` for `model`
  amount: 0.7                    # 0 is the input, 1 is a ruin
  seed: 1                        # another number is another pattern
  stains: 1.3                    # each effect has a strength: 1 is usual, 0 is none
  size: 512                      # of new pictures; try 2048
  materials:                     # keys for one material; the others go by their names and values
    iron: {chips: 1.5}
  preview_size: 400
  output:
    model: crate_worn.glb
    preview: crate_preview.png
