# The code that rdm1link -w shares with rdm1cap.
add_library(rdm1_trace STATIC metadata.c trace.c)
target_link_libraries(rdm1_trace PUBLIC rdm1_file rdm1_verbs)

rdm1_require(PCAP libpcap>=1.10 libpcap-dev)
rdm1_require(CAP libcap libcap-dev)
find_package(Threads REQUIRED)
add_library(rdm1_devices_json STATIC devices_json.c)
target_link_libraries(rdm1_devices_json PUBLIC rdm1_verbs PkgConfig::JSON_C)
add_library(rdm1_flight STATIC flight.c history.c)
target_link_libraries(rdm1_flight PUBLIC rdm1_excerpt)
add_library(rdm1_record STATIC adapter.c backlog.c devices.c extcap.c file_sink.c filter.c live.c netdev.c options.c
            output.c poller.c privilege.c record.c refusal.c series.c silence.c statistics.c trouble_sink.c watch.c)
target_link_libraries(rdm1_record PUBLIC rdm1_cli rdm1_trace rdm1_devices_json rdm1_flight PkgConfig::PCAP
                      PkgConfig::CAP Threads::Threads)
