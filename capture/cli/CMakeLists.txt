add_library(rdm1_cli STATIC child.c help.c messages.c parse.c rule_names.c signals.c table.c values.c)
target_include_directories(rdm1_cli PUBLIC ${PROJECT_SOURCE_DIR}/capture)
target_link_libraries(rdm1_cli PUBLIC rdm1_analysis)

add_library(rdm1_generate STATIC EXCLUDE_FROM_ALL generate/completion.c generate/manual.c)
target_link_libraries(rdm1_generate PUBLIC rdm1_cli)

# rdm1_generator(NAME LIBRARY) builds the program generate_NAME, for the table NAME_program in LIBRARY.
function(rdm1_generator name library)
  add_executable(generate_${name} ${PROJECT_SOURCE_DIR}/capture/cli/generate/main.c)
  target_compile_definitions(generate_${name} PRIVATE PROGRAM=${name}_program)
  target_link_libraries(generate_${name} PRIVATE ${library} rdm1_generate)
  target_link_options(generate_${name} PRIVATE ${RDM1_WITHOUT_LTO})
  set_target_properties(generate_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  if(NOT BUILD_TESTING)
    set_target_properties(generate_${name} PROPERTIES EXCLUDE_FROM_ALL TRUE)
  endif()
endfunction()

# The generated files are checked in, so that they can be read in the source tree and a cross build needs no
# generator. This target rewrites them.
add_custom_target(manuals)

# rdm1_manual(NAME LIBRARY): installs docs/man/NAME.1 and the calling folder's NAME.bash, adds both to
# the target `manuals`, and tests that they are current.
function(rdm1_manual name library)
  set(page ${PROJECT_SOURCE_DIR}/docs/man/${name}.1)
  set(completion ${CMAKE_CURRENT_SOURCE_DIR}/${name}.bash)
  rdm1_generator(${name} ${library})
  add_custom_target(manual_${name} COMMAND generate_${name} write ${page} ${completion} VERBATIM)
  add_dependencies(manuals manual_${name})
  add_test(NAME manuals/${name} COMMAND generate_${name} check ${page} ${completion})
  install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${completion} RENAME ${name} DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endfunction()
