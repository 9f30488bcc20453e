version: 1
lightbake:
  map: room.bsp
  palette: room.lmp
  texinfo: keys.texinfo.json
  light: traced
  bounces: 1
  dirt: false
  samples: 1
  output: {lux: a.lux}
