add_executable(promises damage.c promises.c traffic.c)
target_link_libraries(promises PRIVATE unit_builders)
add_test(NAME property/promises COMMAND promises)
set_tests_properties(property/promises PROPERTIES TIMEOUT 600 COST 60)
