# Only with `ctest -C lab`, which tests/lab/run calls: it downloads a kernel and takes minutes.
set(environment RDM1_BUILD=${PROJECT_BINARY_DIR} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests PYTHONDONTWRITEBYTECODE=1)

# add_lab_test(NAME SCRIPT PROPERTY VALUE...)
function(add_lab_test name script)
  add_test(NAME lab/${name} CONFIGURATIONS lab COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(lab/${name} PROPERTIES LABELS lab TIMEOUT 3600 SKIP_RETURN_CODE 77
                       ENVIRONMENT "${environment}" ${ARGN})
endfunction()

# The two that boot guests hold a lock, because they build their boot image in one folder.
add_lab_test(guests guests.py FIXTURES_SETUP recordings RESOURCE_LOCK image)
foreach(part nfs failures bottlenecks recorder)
  add_lab_test(${part} test_${part}.py FIXTURES_REQUIRED recordings)
endforeach()
add_lab_test(conform_guest conform_guest.py FIXTURES_SETUP conformance RESOURCE_LOCK image)
add_lab_test(conform test_conform.py FIXTURES_REQUIRED conformance)
