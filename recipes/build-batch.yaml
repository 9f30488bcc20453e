# A pattern that makes a job for each match, and a job that reads one of their results.
version: 1
x-old: &old {amount: 0.6, seed: 3}
jobs:
  - name: age
    wear:
      <<: *old
      input: "../fixtures/b*_albedo.png"
      material: stone
      output: build-batch/<stem>.png
  - name: stain
    wetsim:
      input: build-batch/blocks_albedo.png
      liquid: oil
      stains: [{uv: [0.4, 0.25], major: 0.15}]
      output: build-batch/stained.png
