# Blood on a block wall. The height map leads the runs along the joints. Without `ticks` it runs
# until dry; try `--liquid` with water, oil, mud, slime, paint or rust_water.
version: 1
wetsim:
  input:
    albedo: ../fixtures/blocks_albedo.png
    normal: ../fixtures/blocks_normal.png
    roughness: ../fixtures/blocks_roughness.png
    height: ../fixtures/blocks_height.png
  meters_per_uv: 0.5       # the wall is half a metre across
  ticks: 600               # ten seconds: still wet
  stains:
    - {uv: [0.33, 0.26], major: 0.11, spines: 14, satellites: 14, volume: 1.3}
    # A glancing hit, a second later.
    - {tick: 60, uv: [0.7, 0.42], major: 0.1, minor: 0.04, direction: [1, -0.5], spines: 6}
  preview_size: 256
  output:
    albedo: wetsim-blood.png
    normal: wetsim-blood_normal.png
    orm: wetsim-blood_orm.png
    preview: wetsim-blood_preview.png
