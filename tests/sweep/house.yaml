version: 1
presets: {light: {amount: 0}}
