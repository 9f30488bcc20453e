version: 1
include: house.yaml
vars: {to: a}
wear: {preset: light, input: "smal?.png", output: "${to}/<dir>/<stem>_<variant>.png"}
exclude: none
overrides: {small.png: {seed: 2}}
