find_package(Threads REQUIRED)

# One stand-in library, installed under the names of both libibverbs and librdmacm.
add_library(standin_rdma MODULE standin/cm.c standin/device.c standin/queues.c standin/wire.c)
set_target_properties(standin_rdma PROPERTIES OUTPUT_NAME ibverbs SUFFIX .so.1 C_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY standin)
target_include_directories(standin_rdma PRIVATE ${IBVERBS_INCLUDE_DIRS} ${RDMACM_INCLUDE_DIRS})
target_link_libraries(standin_rdma PRIVATE Threads::Threads)
add_custom_command(TARGET standin_rdma POST_BUILD
                   COMMAND ${CMAKE_COMMAND} -E create_symlink libibverbs.so.1 standin/librdmacm.so.1)

rdm1_python_tests(no_heap command serve ping bridge relay ipv6 conform conform_server conform_client
                  conform_exit conform_expect conform_restart rdma_ping rdma_conform rdma_export)
if(RDM1_PLUGIN)
  rdm1_python_tests(recording faults nfs)
endif()
