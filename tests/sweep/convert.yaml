version: 1
jobs:
  - convert: {input: small.png, size: 8, alpha_cutoff: 0.5, output: a.tga}
  - convert: {input: a.tga, output: b.hdr}
  - convert: {input: b.hdr, size: 4, output: c.ktx2}
  - convert: {input: c.ktx2, encode: bc1, output: d.dds}
  - convert: {input: d.dds, output: e.exr}
  - convert: {input: e.exr, size: 2, palette: four.gpl, output: f.png}
  - convert: {input: {height: a.tga, ao: small.png}, size: 4, output: {normal: g.dds, orm: h.png}}
