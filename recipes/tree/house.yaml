# Settings that any recipe may include.
version: 1
vars:
  age: 0.4
presets:
  steel: {material: metal, amount: "${age}"}
  damp: {material: stone, moss: 1.5}
