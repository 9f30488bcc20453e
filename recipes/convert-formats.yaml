# Every block format, quality and kind of file, from small pictures. A change of `size` gives
# another platform its own: surftool build convert-formats.yaml --set size=128
version: 1
vars: {size: 32}
jobs:
  - name: material
    convert:
      input:
        albedo: ../fixtures/blocks_albedo.png
        normal: ../fixtures/blocks_normal.png
        roughness: ../fixtures/blocks_roughness.png
        ao: ../fixtures/blocks_ao.png
      max_size: ${size}
      encode: {quality: best}
      output:
        albedo: convert/albedo.dds         # BC7, sRGB
        normal: convert/normal.dds         # BC5
        orm: convert/orm.ktx2              # BC7, packed from its parts
        roughness: convert/roughness.ktx2  # BC4
  - name: cut-out                          # every mip keeps as much as passes the alpha test
    convert: {input: ../fixtures/sprites.png, size: [44, 28], alpha_cutoff: 0.5, output: convert/sprites.tga}
  - convert: {input: convert/sprites.tga, alpha_cutoff: 0.5, output: convert/sprites.dds}
  - convert: {input: convert/sprites.tga, encode: {quality: fast}, output: convert/sprites_fast.dds}
  - convert: {input: convert/sprites.tga, encode: bc3, output: convert/sprites_bc3.dds}
  - convert: {input: convert/sprites.tga, encode: bc1, output: convert/sprites_bc1.ktx2}
  - name: light                            # linear floats, through both kinds of file, into BC6H
    convert: {input: ../fixtures/blocks_albedo.png, size: 32, output: convert/light.hdr}
  - convert: {input: convert/light.hdr, size: [48, 24], output: convert/light.exr}
  - convert: {input: convert/light.exr, output: convert/light.dds}
  - name: photographs                      # JPEG and WebP give the same pixels everywhere too
    convert:
      input: {albedo: ../fixtures/blocks_small.jpg, emissive: ../fixtures/blocks_small.webp}
      encode: rgba8
      output: {albedo: convert/jpeg.ktx2, emissive: convert/webp.dds}
