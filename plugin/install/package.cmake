# `cpack`, run in the build tree, makes two Debian packages: rdm1check, which needs no Wireshark, and rdm1.
set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_PACKAGE_CONTACT "The rdm1 project" CACHE STRING "The Debian package's Maintainer field")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
# register.cmake must see the real prefix.
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/finish-package.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_CHECK_PACKAGE_NAME rdm1check)
set(CPACK_DEBIAN_CHECK_DESCRIPTION
"rdm1check reads pcap and pcapng captures of RDM1, RoCE, iWARP and InfiniBand,
and says who broke RFC 8166 and why a link failed or was slow. It needs no
Wireshark.")
# Until 0.2, its files were in rdm1 (Debian Policy, section 7.6.1).
set(CPACK_DEBIAN_CHECK_PACKAGE_REPLACES "rdm1 (<< 0.2~)")
set(CPACK_DEBIAN_CHECK_PACKAGE_BREAKS ${CPACK_DEBIAN_CHECK_PACKAGE_REPLACES})

set(CPACK_DEBIAN_MAIN_PACKAGE_NAME rdm1)
set(CPACK_DEBIAN_MAIN_DESCRIPTION
"A recorder (rdm1cap) and a test link (rdm1link), with the manual and samples.
The checker is in the package rdm1check.")
# rdm1cap loads libibverbs at run time, where shlibdeps cannot see it.
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS "libibverbs1, librdmacm1, ibverbs-providers")

if(RDM1_PLUGIN)
  string(APPEND CPACK_DEBIAN_MAIN_DESCRIPTION "
It also has the Wireshark plugin, which decodes the RDM1 framing and checks
RDM1, RoCE, iWARP and InfiniBand traffic against RFC 8166.")
  set(CPACK_DEBIAN_PACKAGE_RELEASE ws${WIRESHARK_SERIES})
  # A plugin loads only in the series that it was built for, and relays packets only to its own rdm1check.
  string(REPLACE "." ";" series ${WIRESHARK_SERIES})
  list(POP_FRONT series major minor)
  math(EXPR next "${minor} + 1")
  set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS "rdm1check (= ${PROJECT_VERSION}-${CPACK_DEBIAN_PACKAGE_RELEASE})")
  string(APPEND CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS ", tshark (>= ${major}.${minor}~), tshark (<< ${major}.${next}~)")
  set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS wireshark)
  # For the formats that only Wireshark reads.
  set(CPACK_DEBIAN_CHECK_PACKAGE_SUGGESTS "rdm1, tshark")
else()
  set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS "rdm1check (= ${PROJECT_VERSION})")
endif()
include(CPack)
