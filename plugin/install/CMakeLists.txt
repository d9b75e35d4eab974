# Installs the docs, and gives the plugin its place in Wireshark.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/samples DESTINATION ${CMAKE_INSTALL_DOCDIR}
        FILES_MATCHING REGEX "\\.(md|png|pcap|pcapng|gz)$" PATTERN man EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/rdm1-commands RENAME copyright)

if(RDM1_PLUGIN)
  # The extcap link and the profile go with the plugin, since they lie in the folders of one Wireshark series.
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME plugin)
  install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
  set(plugin_dir ${RDM1_PLUGIN_ROOT}/${WIRESHARK_SERIES}/epan)
  set(profile_dir ${CMAKE_INSTALL_DATADIR}/rdm1/profile)
  install(TARGETS rdm1 LIBRARY DESTINATION ${plugin_dir})
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/plugin/profile/ DESTINATION ${profile_dir})

  pkg_get_variable(sdk_plugins wireshark plugindir)
  if(WIRESHARK_SERIES VERSION_LESS 4.6)
    set(sdk_extcap ${WIRESHARK_LIBDIR}/wireshark/extcap)
  else()
    set(sdk_extcap ${WIRESHARK_PREFIX}/libexec/wireshark/extcap)
  endif()
  set(RDM1_EXTCAP_DIR "" CACHE PATH "Wireshark's global extcap folder, if it is not the usual one")
  if(RDM1_EXTCAP_DIR)
    set(sdk_extcap ${RDM1_EXTCAP_DIR})
  endif()
  configure_file(register.cmake.in register.cmake @ONLY)
  install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/register.cmake)
endif()
