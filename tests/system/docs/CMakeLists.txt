add_executable(rule_tables rule_tables.c)
target_link_libraries(rule_tables PRIVATE rdm1_analysis)
set_target_properties(rule_tables PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_custom_target(manual_pages
  COMMAND ${CMAKE_COMMAND} -E env RDM1_BUILD=${PROJECT_BINARY_DIR} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests
          $<TARGET_FILE:Python3::Interpreter> -B ${CMAKE_CURRENT_SOURCE_DIR}/manual.py VERBATIM)
add_dependencies(manual_pages rule_tables rdm1check)
add_dependencies(manuals manual_pages)

rdm1_python_tests(pages names commands go released)
