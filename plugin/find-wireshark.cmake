# Settles RDM1_PLUGIN as true or false. If it is true, this defines PkgConfig::WIRESHARK and WIRESHARK_SERIES.
# If AUTO became false, `plugin_omitted` is the message for the user.
if(NOT RDM1_PLUGIN)
  return()
endif()

# pkg_check_modules keeps its answer in the cache, but Wireshark may have been upgraded or removed since.
unset(WIRESHARK_FOUND CACHE)
pkg_check_modules(WIRESHARK IMPORTED_TARGET GLOBAL QUIET wireshark>=4.0)
string(CONCAT no_headers "the headers of Wireshark 4.0 or later were not found.\n"
       "On Debian or Ubuntu they come with: apt-get install libwireshark-dev libwiretap-dev libwsutil-dev")
string(TOUPPER ${RDM1_PLUGIN} plugin_wanted)

if(WIRESHARK_FOUND)
  string(REGEX MATCH "^[0-9]+\\.[0-9]+" WIRESHARK_SERIES "${WIRESHARK_VERSION}")
  message(STATUS "Building the plugin for Wireshark ${WIRESHARK_SERIES}")
elseif(plugin_wanted STREQUAL AUTO)
  set(plugin_omitted "Building rdm1check, rdm1cap and rdm1link, but not the plugin: ${no_headers}")
  # This hides the cache entry, which stays AUTO for the next run.
  set(RDM1_PLUGIN OFF)
else()
  message(FATAL_ERROR "RDM1_PLUGIN is ON, but ${no_headers}\n"
                      "To build only the commands, configure with -DRDM1_PLUGIN=OFF.")
endif()
