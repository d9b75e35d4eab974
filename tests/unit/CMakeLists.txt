# Captures and the engine's runs over them, which the property test builds too.
add_library(unit_builders STATIC)
foreach(name bytes capture headers load messages peers queue_pair_wire run scratch seed socket_wire)
  target_sources(unit_builders PRIVATE support/${name}.c)
endforeach()
target_include_directories(unit_builders PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(unit_builders PUBLIC rdm1_engine)

add_library(unit_support STATIC support/events.c support/files.c support/unit.c support/verdict.c)
target_link_libraries(unit_support PUBLIC unit_builders rdm1_file PkgConfig::CMOCKA PkgConfig::ZLIB)

# One program for each layer, with a cmocka group for each of its files.
foreach(layer base codec nfs net event transport analysis report engine relay file check record link)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/test_*.c)
  add_executable(unit_${layer} ${sources})
  target_link_libraries(unit_${layer} PRIVATE unit_support)
  target_compile_options(unit_${layer} PRIVATE -O0)
  add_test(NAME unit/${layer} COMMAND unit_${layer})
  # GLib's slice allocator would hide overruns and leaks from the sanitizer.
  set_tests_properties(unit/${layer} PROPERTIES TIMEOUT 600 ENVIRONMENT G_SLICE=always-malloc)
endforeach()
target_link_libraries(unit_relay PRIVATE rdm1_relay)
target_link_libraries(unit_check PRIVATE rdm1_check)
target_link_libraries(unit_record PRIVATE rdm1_record)
find_package(Threads REQUIRED)
target_link_libraries(unit_link PRIVATE rdm1_link rdm1_address rdm1_link_rpc Threads::Threads
                      -Wl,--wrap=setsockopt,--wrap=getaddrinfo)
