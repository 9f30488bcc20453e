# Whole materials: every map wears from one set of masks.
version: 1
jobs:
  - name: blocks
    wear:
      input:
        albedo: ../fixtures/blocks_albedo.png
        normal: ../fixtures/blocks_normal.png
        roughness: ../fixtures/blocks_roughness.png
        height: ../fixtures/blocks_height.png   # the joints are found from this
        ao: ../fixtures/blocks_ao.png
      material: stone
      amount: 0.7
      moss: 1
      output:
        albedo: wear-pbr_blocks.png
        normal: wear-pbr_blocks_normal.png
        roughness: wear-pbr_blocks_roughness.png
        height: wear-pbr_blocks_height.png
        ao: wear-pbr_blocks_ao.png
        moss_mask: wear-pbr_blocks_moss.png     # every effect has a mask
  - name: plates
    wear:
      input:
        albedo: ../fixtures/plates_albedo.png
        normal: ../fixtures/plates_normal.png
        orm: ../fixtures/plates_orm.png
      material: painted_metal                   # paint peels to bare metal, which then rusts
      amount: 0.7
      colors: {rust: "#8f4a1e"}
      output:
        albedo: wear-pbr_plates.png
        normal: wear-pbr_plates_normal.png
        orm: wear-pbr_plates_orm.png
        preview: wear-pbr_plates_preview.png    # lit
