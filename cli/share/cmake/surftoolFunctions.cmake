# surftool_bake() and surftool_check(). See surftool-build(7).

cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.25)

# surftool_bake(<target> [ALL] RECIPES <recipe>... [OUTPUT_DIRECTORY <folder>]
#               [OUTPUTS <file>...] [DEPENDS <file or target>...] [OPTIONS <flag>...])
#
# Each recipe is a step of its own. OUTPUTS, for a single recipe, names the files that other rules
# depend on, relative to the output folder. DEPENDS names the inputs that other rules make.
function(surftool_bake target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ALL" "OUTPUT_DIRECTORY" "RECIPES;OUTPUTS;DEPENDS;OPTIONS")
  list(LENGTH arg_RECIPES recipe_count)
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "surftool_bake: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(recipe_count EQUAL 0)
    message(FATAL_ERROR "surftool_bake: name at least one file after RECIPES")
  elseif(arg_OUTPUTS AND recipe_count GREATER 1)
    message(FATAL_ERROR "surftool_bake: OUTPUTS needs a single recipe; use a call for each")
  endif()

  if(NOT arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY "${target}")
  endif()
  get_filename_component(folder "${arg_OUTPUT_DIRECTORY}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  list(TRANSFORM arg_OUTPUTS PREPEND "${folder}/")
  set(state "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.surftool")
  set(cache "${CMAKE_BINARY_DIR}/CMakeFiles/surftool-cache")
  if(SURFTOOL_CACHE)
    set(cache "${SURFTOOL_CACHE}")
  endif()

  # The Makefile generators add each depfile to the last one's list, so an input that was renamed
  # would leave the step undone for ever. Without this file they read the depfiles afresh.
  set(merged_depfiles "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/compiler_depend.internal")

  set(steps)
  foreach(recipe IN LISTS arg_RECIPES)
    get_filename_component(recipe "${recipe}" ABSOLUTE)
    get_filename_component(stem "${recipe}" NAME_WLE)
    set(digests "${folder}/${stem}.fnv")
    if(digests IN_LIST steps)
      message(FATAL_ERROR "surftool_bake: two recipes would write ${digests}; use a call for each")
    endif()
    # --keep-unchanged can leave the step's output untouched, which Make would take for undone.
    add_custom_command(
      OUTPUT "${digests}" ${arg_OUTPUTS}
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${state}"
      COMMAND "${CMAKE_COMMAND}" -E rm -f "${merged_depfiles}"
      COMMAND surftool::surftool build "${recipe}" -q -o "${folder}" --keep-unchanged --prune
              --cache "${cache}" --depfile "${state}/${stem}.d" --depfile-target "${digests}"
              --depfile-for cmake ${arg_OPTIONS}
      COMMAND "${CMAKE_COMMAND}" -E touch "${digests}"
      DEPENDS "${recipe}" ${arg_DEPENDS}
      DEPFILE "${state}/${stem}.d"
      COMMENT "Baking ${stem}"
      VERBATIM)
    list(APPEND steps "${digests}")
  endforeach()

  set(all)
  if(arg_ALL)
    set(all ALL)
  endif()
  add_custom_target(${target} ${all} DEPENDS ${steps})
endfunction()

# surftool_check(<test> RECIPES <recipe or folder>... [GOLDEN <folder>] [OPTIONS <flag>...])
#
# Adds a CTest test, which leaves its report in <test>-report, and a target <test>-update that
# accepts the present results.
function(surftool_check name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "GOLDEN" "RECIPES;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "surftool_check: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT arg_RECIPES)
    message(FATAL_ERROR "surftool_check: name at least one file or folder after RECIPES")
  endif()
  set(command surftool::surftool check ${arg_RECIPES})
  if(arg_GOLDEN)
    list(APPEND command --golden "${arg_GOLDEN}")
  endif()
  # An update compares nothing and needs every job, so it takes none of these with its value.
  string(REGEX REPLACE ";--(junit|report|shard)[=;][^;]*" "" update_options ";${arg_OPTIONS}")
  add_test(NAME ${name}
           COMMAND ${command} --report "${CMAKE_CURRENT_BINARY_DIR}/${name}-report" ${arg_OPTIONS}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  add_custom_target(${name}-update COMMAND ${command} ${update_options} --update
                    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
endfunction()

cmake_policy(POP)
