# Rain on steel plates: drops gather, and the heavy ones run.
version: 1
wetsim:
  input:
    albedo: ../fixtures/plates_albedo.png
    normal: ../fixtures/plates_normal.png
    orm: ../fixtures/plates_orm.png
  liquid: water
  meters_per_uv: 0.25
  rain: 2200               # drops on a square metre in a second
  ticks: 200
  wrap: true
  output:
    albedo: wetsim-rain.png
    normal: wetsim-rain_normal.png
    orm: wetsim-rain_orm.png
