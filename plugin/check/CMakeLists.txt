# All of rdm1check but its main function, so that the generator of its manual can link the option table.
add_library(rdm1_check STATIC batch.c capture.c input.c options.c preferences.c report.c result.c
                              follow/certainty.c follow/follow.c follow/lines.c follow/pipe_clock.c
                              tshark/stage.c tshark/tshark.c)
find_package(Threads REQUIRED)
target_link_libraries(rdm1_check PUBLIC rdm1_cli rdm1_file rdm1_relay Threads::Threads)

file(RELATIVE_PATH installed_plugins ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_PREFIX}/${RDM1_PLUGIN_ROOT})
target_compile_definitions(rdm1_check PRIVATE WIRESHARK_SERIES="${WIRESHARK_SERIES}"
  PLUGINS_FROM_BUILT_BIN="../${RDM1_PLUGIN_ROOT}" PLUGINS_FROM_INSTALLED_BIN="${installed_plugins}")

add_executable(rdm1check main.c)
target_link_libraries(rdm1check PRIVATE rdm1_check)

install(TARGETS rdm1check)
rdm1_manual(rdm1check rdm1_check)
