rdm1_require(CMOCKA cmocka libcmocka-dev "To build without the tests, configure with -DBUILD_TESTING=OFF.")
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# Most test code runs once, so optimising it costs more time than it saves.
if(RDM1_WITHOUT_LTO)
  add_compile_options(${RDM1_WITHOUT_LTO} -Og)
  add_link_options(${RDM1_WITHOUT_LTO})
endif()

# rdm1_c_test(NAME LIBRARY...): the cmocka program test_NAME.c of the calling folder.
function(rdm1_c_test name)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  add_executable(${folder}_${name} test_${name}.c)
  target_link_libraries(${folder}_${name} PRIVATE ${ARGN} PkgConfig::CMOCKA)
  target_include_directories(${folder}_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  add_test(NAME ${folder}/${name} COMMAND ${folder}_${name})
  set_tests_properties(${folder}/${name} PROPERTIES TIMEOUT 300)
endfunction()

# These start first, so that no processor waits for one of them at the end.
set(long_tests check/limits check/follow edit/cut edit/planted edit/reports link/conform_client
               link/conform_restart link/conform_server link/faults link/rdma_conform link/rdma_export)

# rdm1_python_tests(NAME...): the unittest files test_NAME.py of the calling folder.
function(rdm1_python_tests)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(environment RDM1_BUILD=${PROJECT_BINARY_DIR} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests
                  PYTHONPYCACHEPREFIX=${CMAKE_CURRENT_BINARY_DIR}/pycache RDM1_PRELOAD=${RDM1_PRELOAD})
  foreach(name ${ARGN})
    add_test(NAME ${folder}/${name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
    set_tests_properties(${folder}/${name} PROPERTIES ENVIRONMENT "${environment}"
                         SKIP_RETURN_CODE 77 TIMEOUT 900)
    if(${folder}/${name} IN_LIST long_tests)
      set_tests_properties(${folder}/${name} PROPERTIES COST 60)
    endif()
  endforeach()
endfunction()

# Stock tshark loads it too, and has no sanitizer's runtime.
add_library(forking_tshark MODULE support/forking_tshark.c)
set_target_properties(forking_tshark PROPERTIES PREFIX "" COMPILE_OPTIONS "" LINK_OPTIONS "")
target_link_libraries(forking_tshark PRIVATE ${CMAKE_DL_LIBS})

add_subdirectory(unit)
add_subdirectory(property)
add_subdirectory(fuzz)
foreach(folder layers cli record edit link install)
  add_subdirectory(system/${folder})
endforeach()
if(RDM1_PLUGIN)
  add_subdirectory(system/dissector)
  add_subdirectory(system/check)
  add_subdirectory(system/docs)
  add_subdirectory(lab)
endif()
