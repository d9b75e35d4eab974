add_library(rdm1 MODULE analysis_tree.c diagnosis_window.c feed.c findings.c header_tree.c info.c interfaces.c kept.c
                        listener.c payload.c plugin.c preferences.c protocols.c reassembly_tree.c report.c
                        response_times.c results.c show.c statistics.c tables.c verbs.c
                        hooks/locate.c hooks/procedure.c hooks/rpc.c hooks/rpc_conversation.c hooks/rpcordma.c)
set_target_properties(rdm1 PROPERTIES PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${RDM1_PLUGIN_ROOT}/${WIRESHARK_SERIES}/epan)
target_link_libraries(rdm1 PRIVATE rdm1_engine rdm1_relay PkgConfig::WIRESHARK wiretap)
# The SDK's headers declare functions that its library does not export.
target_link_options(rdm1 PRIVATE -Wl,-z,defs)

# json-c shares three symbol names with json-glib, which a desktop's theme or input method may load into
# Wireshark. So the plugin has a copy of its own, hidden, where the system provides the archive.
find_library(JSON_C_ARCHIVE NAMES libjson-c.a json-c HINTS ${JSON_C_LIBRARY_DIRS} REQUIRED)
target_link_libraries(rdm1 PRIVATE rdm1_base ${JSON_C_ARCHIVE})
target_link_options(rdm1 PRIVATE -Wl,--exclude-libs,ALL)
