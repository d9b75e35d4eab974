find_package(Threads REQUIRED)

rdm1_unit_test(link rdm1_link)
rdm1_unit_test(sockets rdm1_link Threads::Threads -Wl,--wrap=setsockopt)
rdm1_unit_test(address rdm1_address -Wl,--wrap=getaddrinfo)
rdm1_unit_test(record_mark rdm1_record_mark)
rdm1_python_tests(no_heap command serve ping bridge relay ipv6 conform conform_server conform_client
                  conform_exit)
if(RDM1_PLUGIN)
  rdm1_python_tests(recording faults nfs)
endif()
