# One library for each layer. tests/system/layers holds their includes to the same order.
function(rdm1_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "FILES;ABOVE")
  list(TRANSFORM layer_FILES PREPEND ${name}/)
  list(TRANSFORM layer_FILES APPEND .c)
  add_library(rdm1_${name} STATIC ${layer_FILES})
  target_include_directories(rdm1_${name} PUBLIC ${PROJECT_SOURCE_DIR}/plugin)
  target_link_libraries(rdm1_${name} PUBLIC ${layer_ABOVE})
endfunction()

# The codec and the NFS layer link nothing else and never allocate, so that the link layer can use them.
rdm1_layer(codec FILES decode encode encoding frame message private_data rpc)
rdm1_layer(nfs FILES attributes body layout3 layout4 leaves procedure reduction summary walk ABOVE rdm1_codec)
rdm1_layer(base FILES clock endpoint json junit port_text printable ABOVE PkgConfig::GLIB)
# The plugin chooses its own way to link json-c.
target_include_directories(rdm1_base PRIVATE ${JSON_C_INCLUDE_DIRS})
target_link_libraries(rdm1_base INTERFACE
                      $<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,MODULE_LIBRARY>,,PkgConfig::JSON_C>)
rdm1_layer(event FILES connection ABOVE rdm1_base rdm1_codec)
rdm1_layer(net FILES copies fragments ib ip link tunnel unwrap ABOVE rdm1_base rdm1_codec)
rdm1_layer(transport FILES cm deframer event_queue fabric flow framing handshake iwarp merged mpa omission
                           order queue_pair reads reasons recognition send sequencer sockets stream taps
                           transmissions transports
           ABOVE rdm1_event rdm1_net)
rdm1_layer(analysis FILES analysis assembly calls closing coverage deadlines drops evidence exchange failures
                          finding judge links offers omission operations path periods ranges reconnect timing
                          transfer waits windows
                          rules/binding rules/credits rules/framing rules/header rules/io_pattern rules/loops
                          rules/malformed rules/outcome rules/pauses rules/plain_tcp rules/recovery
                          rules/refusal rules/refused_calls rules/retries rules/returned rules/rule
                          rules/server_state rules/set_up rules/stalls rules/thresholds
           ABOVE rdm1_event rdm1_nfs)
rdm1_layer(report FILES bottleneck cause chart diagnosis histogram html links members policy procedures report
                        speed text timeline traffic_text verdict
           ABOVE rdm1_analysis)

add_library(rdm1_engine STATIC captured.c engine.c excerpt.c preferences.c recording.c)
target_link_libraries(rdm1_engine PUBLIC rdm1_report rdm1_transport)
