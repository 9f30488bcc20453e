version: 1
jobs:
  - lightbake: {map: room.bsp, palette: room.lmp, mip: 3, faces: [0, 1], output: {atlas: a.png, model: a.glb}}
  - lightbake: {model: crate_low.obj, size: 32, samples: 1, lights: {type: sky}, output: c.png}
