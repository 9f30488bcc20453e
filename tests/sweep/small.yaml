# Makes the input of the other recipes here.
version: 1
mesh:
  size: 16
  background: "#ff0000"
  draws: {positions: [[1, 1], [15, 2], [4, 14]], paint: "#807060"}
  output: small.png
