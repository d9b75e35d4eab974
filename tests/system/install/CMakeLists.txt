rdm1_python_tests(configure package)
if(RDM1_PLUGIN)
  rdm1_python_tests(prefix profile)
endif()
