add_executable(rdm1check batch.c capture.c input.c main.c options.c preferences.c report_json.c
                         report_junit.c report_text.c result.c rule_names.c signals.c
                         stage.c tshark.c values.c)
target_link_libraries(rdm1check PRIVATE rdm1_engine rdm1_file)

file(RELATIVE_PATH installed_plugins ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_PREFIX}/${RDM1_PLUGIN_ROOT})
target_compile_definitions(rdm1check PRIVATE WIRESHARK_SERIES="${WIRESHARK_SERIES}"
  PLUGINS_FROM_BUILT_BIN="../${RDM1_PLUGIN_ROOT}" PLUGINS_FROM_INSTALLED_BIN="${installed_plugins}")

install(TARGETS rdm1check COMPONENT check)
install(FILES ${PROJECT_SOURCE_DIR}/docs/man/rdm1check.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT check)
install(FILES rdm1check.bash RENAME rdm1check DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        COMPONENT check)
