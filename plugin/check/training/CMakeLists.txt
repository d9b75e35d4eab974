# Profile-guided optimisation, which saves about 30% of the engine's time: a packet takes hundreds of branches
# that nearly always go one way. An instrumented copy of rdm1check reads the samples, and the libraries are then
# compiled with its counts.
set(trained rdm1_codec rdm1_nfs rdm1_base rdm1_event rdm1_net rdm1_transport rdm1_analysis rdm1_report
            rdm1_engine rdm1_file rdm1_check)
set(counts ${CMAKE_CURRENT_BINARY_DIR}/counts)

add_executable(rdm1check_training EXCLUDE_FROM_ALL ../main.c)
set_target_properties(rdm1check_training PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF EXPORT_COMPILE_COMMANDS OFF
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(rdm1check_training PRIVATE ${PROJECT_SOURCE_DIR}/plugin ${PROJECT_SOURCE_DIR}/capture)
target_compile_definitions(rdm1check_training PRIVATE $<TARGET_PROPERTY:rdm1_check,COMPILE_DEFINITIONS>)
target_compile_options(rdm1check_training PRIVATE -fprofile-generate -g0)
target_link_options(rdm1check_training PRIVATE -fprofile-generate)
target_link_libraries(rdm1check_training PRIVATE PkgConfig::GLIB PkgConfig::JSON_C PkgConfig::ZLIB Threads::Threads)

file(GLOB samples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/samples/*.pcap*)
add_custom_command(OUTPUT report.txt DEPENDS rdm1check_training ${samples} VERBATIM
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${counts}
  # Some of the samples fail. Several jobs would race on the counts.
  COMMAND sh -c [["$@" >report.txt; test $? = 1]] sh $<TARGET_FILE:rdm1check_training> --jobs 1 ${samples})
add_custom_target(training DEPENDS report.txt)

foreach(library IN LISTS trained ITEMS rdm1_cli rdm1_relay)
  get_target_property(folder ${library} SOURCE_DIR)
  get_target_property(sources ${library} SOURCES)
  foreach(source IN LISTS sources)
    # GCC finds a file's counts by this name, which must be the same in both of its compilations.
    string(MAKE_C_IDENTIFIER ${library}/${source} name)
    set_source_files_properties(${folder}/${source} DIRECTORY . ${folder}
                                PROPERTIES COMPILE_OPTIONS "-dumpdir;${counts}/;-dumpbase;${name}")
    target_sources(rdm1check_training PRIVATE ${folder}/${source})
  endforeach()
endforeach()

foreach(library IN LISTS trained)
  # Code that the samples never reach is optimised as usual, and not for size.
  target_compile_options(${library} PRIVATE -fprofile-use -fprofile-partial-training -fprofile-correction
                                            -Wno-missing-profile -Wno-error=coverage-mismatch)
  add_dependencies(${library} training)
endforeach()
