# Throws liquid at a wall. Bake it with `surftool wetsim wetsim.yaml`, then open wall_preview.png.
# `surftool wetsim --help` lists the keys, and a flag such as `--liquid oil` overrides this file.
version: 1
wetsim:
  input:                   # put your own maps here, or remove these for a plain ground
    albedo: wetsim-inputs/blocks_albedo.png
    height: wetsim-inputs/blocks_height.png   # runs follow its joints
  look: photo              # or drawn, for bold and simple stains
  size: 512
  meters_per_uv: 0.6       # how wide the wall is
  liquid: blood            # or water, oil, mud, slime, paint, rust_water
  ticks: 600               # sixty to a second; remove it to run until all is dry
  seed: 1                  # another number is another splash
  stains:                  # [0, 0] is the top left, and sizes are in metres
    - {uv: [0.38, 0.33], major: 0.2, spines: 12, satellites: 12}   # a splash
    - {uv: [0.82, 0.4], major: 0.02, leak_ticks: 400}              # a leak
  preview_size: 512
  output:
    albedo: wall_wet.png
    normal: wall_normal.png
    metallic_roughness: wall_mr.png
    preview: wall_preview.png
