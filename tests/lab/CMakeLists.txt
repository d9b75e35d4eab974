# Only with `ctest -C lab`, which tests/lab/run calls: it downloads a kernel and takes minutes.
set(environment RDM1_BUILD=${PROJECT_BINARY_DIR} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests PYTHONDONTWRITEBYTECODE=1)
add_test(NAME lab/guests CONFIGURATIONS lab COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/guests.py)
set_tests_properties(lab/guests PROPERTIES FIXTURES_SETUP recordings)
foreach(name nfs failures)
  add_test(NAME lab/${name} CONFIGURATIONS lab
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(lab/${name} PROPERTIES FIXTURES_REQUIRED recordings)
endforeach()
add_test(NAME lab/conform_guest CONFIGURATIONS lab
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/conform_guest.py)
add_test(NAME lab/conform CONFIGURATIONS lab COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_conform.py)
set_tests_properties(lab/conform_guest PROPERTIES FIXTURES_SETUP conformance)
set_tests_properties(lab/conform PROPERTIES FIXTURES_REQUIRED conformance)
set_tests_properties(lab/conform_guest lab/conform PROPERTIES LABELS lab TIMEOUT 3600 SKIP_RETURN_CODE 77
                     ENVIRONMENT "${environment}")
# Both build their boot image in one folder.
set_tests_properties(lab/guests lab/conform_guest PROPERTIES RESOURCE_LOCK image)
set_tests_properties(lab/guests lab/nfs lab/failures PROPERTIES LABELS lab TIMEOUT 1800 SKIP_RETURN_CODE 77
                     ENVIRONMENT "${environment}")
