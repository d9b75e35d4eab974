add_executable(headers_only_file headers_only_file.c)
target_link_libraries(headers_only_file PRIVATE rdm1_edit)
add_executable(scrub_with_fixed_key scrub_with_fixed_key.c)
target_link_libraries(scrub_with_fixed_key PRIVATE rdm1_scrub)

rdm1_python_tests(headers_only planted reports scrub)
if(RDM1_PLUGIN)
  rdm1_python_tests(checksums wireshark)
endif()
