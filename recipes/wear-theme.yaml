# A theme of four level pictures, in which each palette index plays a role. A game uses the worn set
# only if all four files exist, so `together` writes all of them or none.
version: 1
together: true
jobs:
  - wear: &theme
      material: levels
      seed: 2
      input: ../fixtures/levels_wall.png
      surface: wall
      output: T_painted_wall_worn_D.png
  - wear:
      <<: *theme
      input: ../fixtures/levels_upper.png
      surface: upper
      output: T_painted_upper_worn_D.png
  - wear:
      <<: *theme
      input: ../fixtures/levels_floor.png
      surface: floor
      output: T_painted_floor_worn_D.png
  - wear:
      <<: *theme
      input: ../fixtures/levels_floor.png   # the floor serves as the ceiling too
      surface: ceiling
      output: T_painted_ceiling_worn_D.png
