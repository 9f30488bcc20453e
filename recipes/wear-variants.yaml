# Pictures that go together: variants, a transition and a progression.
version: 1
jobs:
  - name: variants         # they differ inside and share their borders, so any two tile
    wear: &panel
      input: ../fixtures/panel.png
      palette: ../fixtures/panel_palette.png
      material: metal
      amount: 0.7
      variants: 4
      output:
        albedo: wear-variants_<variant>.png
        preview: wear-variants_preview.png
  - name: transition       # the new picture can lie to its left, and any variant to its right
    wear:
      <<: *panel
      variants: 2
      fade: {left: 96}
      output: wear-variants_fade_<variant>.png
  - name: progression      # each frame keeps the wear of the one before
    wear:
      <<: *panel
      variants: 1
      amount: [0.25, 0.5, 1]
      output: wear-variants_age_<frame>.png
