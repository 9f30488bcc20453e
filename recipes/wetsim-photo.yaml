# The photo look. Raise `size` and `preview_size` to see its detail.
version: 1
jobs:
  - name: wall                 # a splash and a glancing hit
    wetsim:
      look: photo
      input: &blocks
        albedo: ../fixtures/blocks_albedo.png
        height: ../fixtures/blocks_height.png
        roughness: ../fixtures/blocks_roughness.png
      size: 128
      meters_per_uv: 0.3
      stains:
        - {uv: [0.36, 0.34], major: 0.11, spines: 12, satellites: 12}
        - {uv: [0.62, 0.72], major: 0.1, minor: 0.04, direction: [1, -0.5], spines: 12}
      ticks: 300
      preview_size: 128
      output: {preview: wetsim-photo_wall.png}
  - name: leak                 # rust water has run here for years
    wetsim:
      look: photo
      input: *blocks
      size: 96
      meters_per_uv: 0.2
      liquid: rust_water
      leak_cycles: 40
      stains: [{uv: [0.5, 0.15], major: 0.07, minor: 0.01, direction: [1, 0], leak_ticks: 100}]
      ticks: 100
      output: {albedo: wetsim-photo_leak.png}
  - name: floor                # a pool runs ahead along the joints
    wetsim:
      look: photo
      input: *blocks
      size: 96
      meters_per_uv: 0.2
      gravity: [0, 0]
      liquid: oil
      stains: [{uv: [0.5, 0.5], major: 0.06, volume: 10}]
      ticks: 300
      output: {albedo: wetsim-photo_floor.png, normal: wetsim-photo_floor_normal.png}
  - name: rain                 # puddles with damp margins, which tile
    wetsim:
      look: photo
      input: *blocks
      size: 64
      meters_per_uv: 0.16
      gravity: [0, 0]
      wrap: true
      liquid: water
      rain: 20000
      ticks: 1500
      output: {albedo: wetsim-photo_rain.png, orm: wetsim-photo_rain_orm.png}
  - name: cloth
    wetsim:
      look: photo
      size: 64
      meters_per_uv: 0.08
      base_color: "#e2dbcc"
      wicking: 1
      weave: [0, 1]
      stains: [{uv: [0.5, 0.5], major: 0.018, volume: 4}]
      ticks: 600
      output: wetsim-photo_cloth.png
