# Which squares of a level are worn. wear-plan.gdshader reads the map in a game.
version: 1
wear:
  seed: 4
  plan:
    rows:                  # a letter is a square's room, and . is none
      - "hhhh..cc"
      - "hhhhppcc"
      - "hhhh..cc"
      - ".p....cc"
      - "ssss...."
    rooms: {h: 0.2, p: 0.5, c: 0.9, s: 0.7}
    upkeep: 0.1
    states:                # n is new, w is worn, and . is left to the rule
      - "nn......"
      - "nn......"
      - "........"
      - ".w......"
      - "........"
  # The preview wears this picture for itself. Give `worn` to show one of your own.
  input: ../fixtures/levels_floor.png
  material: levels
  output:
    map: wear-plan.png
    preview: wear-plan_preview.png
