# Makes what an engine loads. Bake it with `surftool convert convert.yaml`, and look at a result
# with `surftool info blocks.dds`. `surftool convert --help` lists the keys.
version: 1
convert:
  input:                           # any of a material's maps, or one path for a lone picture
    albedo: convert-inputs/blocks_albedo.png
    height: convert-inputs/blocks_height.png
  max_size: 64                     # shrink until no side is longer
  height_scale: 0.02               # white stands this share of the width above black
  encode: {quality: normal}        # fast, normal or best; each output's role picks its format
  output:                          # the ending picks the file: png, tga, dds, ktx2, hdr or exr
    albedo: blocks.dds             # BC7 in sRGB, with mips
    normal: blocks_normal.dds      # made from the height, as BC5
    height: blocks_height.png
