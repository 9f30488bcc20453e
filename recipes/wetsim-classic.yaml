# The classic method, whose state agrees to the byte with games that run the same rules. The
# #state line in the .fnv file is the digest to compare with theirs.
version: 1
wetsim:
  method: classic
  size: 256
  ticks: 240               # four seconds; it is dry after about 1800
  drip_rate: 0.6           # more stays put, so runs are shorter and darker
  base_color: "#c7a899"
  stains:
    - {uv: [0.3, 0.25], major: 0.5, spines: 14, satellites: 6, seed: 3}
    # A glancing hit, a second later.
    - {tick: 60, uv: [0.72, 0.4], major: 0.5, minor: 0.2, direction: [1, 0.6], spines: 5}
    # Sixty small drops over two seconds.
    - {tick: 100, uv: [0.55, 0.7], major: 0.08, spray: {count: 60, radius: 0.35, ticks: 120}}
  output:
    albedo: wetsim-classic.png
    metallic_roughness: wetsim-classic_mr.png
    decal: wetsim-classic_decal.png
