# `cpack`, run in the build tree, makes the Debian packages: rdm1-commands, which needs no Wireshark, and rdm1,
# which is the plugin.
set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_PACKAGE_CONTACT "The rdm1 project" CACHE STRING "The Debian package's Maintainer field")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
# register.cmake must see the real prefix.
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian-finish.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_COMMANDS_PACKAGE_NAME rdm1-commands)
set(CPACK_DEBIAN_COMMANDS_DESCRIPTION
"rdm1check reads captures of RDM1, RoCE, iWARP and InfiniBand, and says who broke
RFC 8166 and why a link failed or was slow. rdm1cap records a network interface
or an RDMA adapter. rdm1link tests servers and clients. None needs Wireshark.")
# The commands load these libraries at run time, so dpkg-shlibdeps cannot detect them.
set(CPACK_DEBIAN_COMMANDS_PACKAGE_RECOMMENDS "libibverbs1, ibverbs-providers, librdmacm1")
# Before 0.3, these files belonged to rdm1 and rdm1check (Debian Policy, sections 7.6.1 and 7.6.2).
set(CPACK_DEBIAN_COMMANDS_PACKAGE_BREAKS "rdm1 (<< 0.3~)")
set(CPACK_DEBIAN_COMMANDS_PACKAGE_CONFLICTS rdm1check)
set(CPACK_DEBIAN_COMMANDS_PACKAGE_REPLACES "rdm1 (<< 0.3~), rdm1check")

if(RDM1_PLUGIN)
  set(CPACK_DEBIAN_PLUGIN_PACKAGE_NAME rdm1)
  set(CPACK_DEBIAN_PLUGIN_DESCRIPTION
"The Wireshark plugin, which decodes the RDM1 framing and checks RDM1, RoCE,
iWARP and InfiniBand traffic against RFC 8166. It also adds a profile, and
rdm1cap as a capture source. The commands are in the package rdm1-commands.")
  set(CPACK_DEBIAN_PACKAGE_RELEASE ws${WIRESHARK_SERIES})
  # The plugin loads only in the Wireshark series that it was built for, and relays packets only to the rdm1check of
  # the same version.
  string(REPLACE "." ";" series ${WIRESHARK_SERIES})
  list(POP_FRONT series major minor)
  math(EXPR next "${minor} + 1")
  string(JOIN ", " CPACK_DEBIAN_PLUGIN_PACKAGE_DEPENDS
         "rdm1-commands (= ${PROJECT_VERSION}-${CPACK_DEBIAN_PACKAGE_RELEASE})"
         "tshark (>= ${major}.${minor}~)" "tshark (<< ${major}.${next}~)")
  set(CPACK_DEBIAN_PLUGIN_PACKAGE_SUGGESTS wireshark)
  # rdm1check needs the plugin for the file formats that only Wireshark reads.
  set(CPACK_DEBIAN_COMMANDS_PACKAGE_SUGGESTS rdm1)
endif()
include(CPack)
