version: 1
lightbake: {map: room.bsp, light: traced, bounces: 0, dirt: false, samples: 1, output: {map: a.bsp}}
