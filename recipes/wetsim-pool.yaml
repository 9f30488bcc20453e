# A pool spreads on a floor and dries in humid air, as four frames on one sheet.
version: 1
wetsim:
  size: 128
  meters_per_uv: 0.14
  gravity: [0, 0]          # a floor
  humidity: 0.8            # above 0.5 it leaves a halo
  dry_ticks: 600
  base_color: "#d0ccc4"
  stains:
    - {uv: [0.5, 0.5], major: 0.04, spines: 9, satellites: 6, leak_ticks: 200, leak_rate: 10}
  frames: [10, 300, 1400, 4000]
  flipbook: true
  output: wetsim-pool.png
