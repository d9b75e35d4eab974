# All of rdm1cap except main(), as a library that the man page generator can link too.
add_library(rdm1cap_program STATIC program.c)
target_link_libraries(rdm1cap_program PUBLIC rdm1_record rdm1_annotate rdm1_cut rdm1_scrub)
add_executable(rdm1cap main.c)
target_link_libraries(rdm1cap PRIVATE rdm1cap_program)

install(TARGETS rdm1cap)
rdm1_manual(rdm1cap rdm1cap_program)
