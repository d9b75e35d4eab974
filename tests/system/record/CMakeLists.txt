rdm1_c_test(source rdm1_record)
set_tests_properties(record/source PROPERTIES SKIP_RETURN_CODE 77)

# The stand-in for libibverbs.so.1, and in minimal/ the same with only the functions that are required.
add_library(standin OBJECT standin/completions.c standin/device.c standin/memory.c standin/queue_pair.c)
set_target_properties(standin PROPERTIES C_VISIBILITY_PRESET default)
target_include_directories(standin PUBLIC ${IBVERBS_INCLUDE_DIRS})
foreach(library standin_verbs standin_minimal)
  add_library(${library} MODULE $<TARGET_OBJECTS:standin>)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME ibverbs SUFFIX .so.1)
endforeach()
set_target_properties(standin_minimal PROPERTIES LIBRARY_OUTPUT_DIRECTORY minimal)
target_link_options(standin_minimal PRIVATE -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/standin/required.map)
rdm1_c_test(standin standin PkgConfig::GLIB)
set_tests_properties(record/standin PROPERTIES SKIP_RETURN_CODE 77)

rdm1_python_tests(devices options annotate)
# These tests need root, to create their own network namespaces.
rdm1_python_tests(record on_trouble faults privilege ownership statistics watch adapter refusals follow)
if(RDM1_PLUGIN)
  rdm1_python_tests(verbs extcap)
endif()
