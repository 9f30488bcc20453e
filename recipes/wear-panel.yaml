# Pixel art that stays inside its game's palette.
version: 1
wear:
  input: ../fixtures/panel.png
  palette: ../fixtures/panel_palette.png
  reserved: [[112, 127]]   # the lamps: these indices are never worn and never chosen
  material: painted_metal
  amount: 0.75
  seed: 1
  output:
    albedo: wear-panel.png
    mask: wear-panel_mask.png
    seams: wear-panel_seams.png
