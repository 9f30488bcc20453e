# Bakes two recipes with CMake into out/ in the build folder. `ctest` compares with the goldens
# that the target `goldens-update` records.
cmake_minimum_required(VERSION 3.20)
project(textures NONE)

find_package(surftool 1.0 REQUIRED)

surftool_bake(textures ALL RECIPES props.yaml puddle.yaml OUTPUT_DIRECTORY out)

enable_testing()
surftool_check(goldens RECIPES props.yaml puddle.yaml)
