# The photo look on a colour and a height map. The other maps were not given, and are made.
version: 1
wear:
  input:
    albedo: ../fixtures/blocks_albedo.png
    height: ../fixtures/blocks_height.png
  look: photo
  material: stone
  meters: 0.6
  amount: 0.7
  moss: 0.8
  output:
    albedo: wear-photo.png
    normal: wear-photo_normal.png
    orm: wear-photo_orm.png
