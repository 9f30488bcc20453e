version: 1
lightbake:
  model: features.gltf
  texturing: lightmap
  size: 16
  texels_per_meter: 4
  samples: 1
  bounces: 0
  two_sided: true
  lights: {type: environment, image: small.png}
  output: {model: l.glb, lightmap: l<page>.exr}
