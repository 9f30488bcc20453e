version: 1
jobs:
  - wetsim: {method: classic, input: small.png, ticks: 2, stains: &one {uv: [0.5, 0.5]}, output: a.png}
  - wetsim: {size: 16, ticks: 2, cell_size: 0.05, stains: *one, output: {normal: b.png}}
  - wetsim: {model: crate_low.obj, size: 16, ticks: 2, cell_size: 0.2, stains: *one, output: c.png}
