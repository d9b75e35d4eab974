# Profile-guided optimisation, which saves about 30% of the engine's time: a packet takes hundreds of branches
# that nearly always go one way. Instrumented copies of rdm1check and the flight recorder read the samples, and
# the libraries are then compiled with their counts.
set(trained rdm1_codec rdm1_nfs rdm1_base rdm1_event rdm1_net rdm1_transport rdm1_analysis rdm1_report
            rdm1_engine rdm1_file rdm1_check rdm1_edit rdm1_excerpt rdm1_flight)
set(counts ${CMAKE_CURRENT_BINARY_DIR}/counts)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

find_package(Threads REQUIRED)
add_library(instrumented STATIC EXCLUDE_FROM_ALL)
target_include_directories(instrumented PUBLIC ${PROJECT_SOURCE_DIR}/plugin ${PROJECT_SOURCE_DIR}/capture)
target_compile_definitions(instrumented PRIVATE $<TARGET_PROPERTY:rdm1_check,COMPILE_DEFINITIONS>)
target_compile_options(instrumented PRIVATE -fprofile-generate -g0)
target_link_options(instrumented PUBLIC -fprofile-generate)
target_link_libraries(instrumented PUBLIC PkgConfig::GLIB PkgConfig::JSON_C PkgConfig::ZLIB Threads::Threads)

add_executable(check_training EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/plugin/check/main.c)
add_executable(flight_training EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/capture/record/flight_training.c)
target_link_libraries(check_training PRIVATE instrumented)
target_link_libraries(flight_training PRIVATE instrumented)

file(GLOB samples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/samples/*.pcap*)
add_custom_command(OUTPUT report.txt DEPENDS check_training flight_training ${samples} VERBATIM
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${counts}
  COMMAND flight_training ${samples}
  # Some of the samples fail. Several jobs would race on the counts.
  COMMAND sh -c [["$@" >report.txt; test $? = 1]] sh $<TARGET_FILE:check_training> --jobs 1 ${samples})
add_custom_target(training DEPENDS report.txt)

foreach(library IN LISTS trained ITEMS rdm1_cli rdm1_relay)
  get_target_property(folder ${library} SOURCE_DIR)
  get_target_property(sources ${library} SOURCES)
  foreach(source IN LISTS sources)
    # GCC finds a file's counts by this name, which must be the same in both of its compilations.
    string(MAKE_C_IDENTIFIER ${library}/${source} name)
    set_source_files_properties(${folder}/${source} DIRECTORY . ${folder}
                                PROPERTIES COMPILE_OPTIONS "-dumpdir;${counts}/;-dumpbase;${name}")
    target_sources(instrumented PRIVATE ${folder}/${source})
  endforeach()
endforeach()

foreach(library IN LISTS trained)
  # Code that the samples never reach is optimised as usual, and not for size.
  target_compile_options(${library} PRIVATE -fprofile-use -fprofile-partial-training -fprofile-correction
                                            -Wno-missing-profile -Wno-error=coverage-mismatch)
  add_dependencies(${library} training)
endforeach()
