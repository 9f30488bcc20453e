version: 1
jobs:
  - wetsim: {method: classic, input: small.png, ticks: 2, stains: &one {uv: [0.5, 0.5]}, output: a.png}
  - wetsim: {size: 16, ticks: 2, cell_size: 0.05, stains: *one, output: {normal: b.png}}
  - wetsim: {model: crate_low.obj, size: 16, ticks: 2, cell_size: 0.2, stains: *one, output: c.png}
  - wetsim: {look: photo, size: 16, ticks: 9, cell_size: 0.05, gravity: [0, 0], rain: 9, wicking: 0.5, stains: [{uv: [0.5, 0.5], major: 0.4}, {uv: [0.2, 0.2], spines: 2}], output: d.png}
  - wetsim: {look: photo, size: 16, ticks: 2, cell_size: 0.05, leak_cycles: 2, stains: {uv: [0.5, 0.5], leak_ticks: 2}, output: e.png}
  - wetsim: {model: crate_low.obj, size: 16, ticks: 2, cell_size: 0.2, stains: {uv: [0.5, 0.5], major: 0.5}, output: f.glb}
