find_package(Threads REQUIRED)
# rdm1link's time goes to system calls, so optimising it as a whole would only lengthen the build.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)

# The RDM1 link on a socket. Like the codec, it never allocates and needs only the C library.
add_library(rdm1_link STATIC endpoint/socket/link.c endpoint/socket/socket.c endpoint/socket/tcp.c
            endpoint/socket/udp.c)
target_include_directories(rdm1_link PUBLIC ${PROJECT_SOURCE_DIR}/capture)
target_link_libraries(rdm1_link PUBLIC rdm1_codec)

# RPC and RPC-over-RDMA messages, without I/O.
add_library(rdm1_link_rpc STATIC rpc/arrival.c rpc/compound.c rpc/credits.c rpc/draft.c rpc/null.c
            rpc/record_mark.c rpc/rpcrdma.c)
target_include_directories(rdm1_link_rpc PUBLIC ${PROJECT_SOURCE_DIR}/capture)
target_link_libraries(rdm1_link_rpc PUBLIC rdm1_analysis)

add_library(rdm1_address STATIC endpoint/address.c)
target_link_libraries(rdm1_address PUBLIC rdm1_link PkgConfig::GLIB Threads::Threads)

# All of rdm1link except main(), as a library that the man page generator can link too.
add_library(rdm1_link_program STATIC program.c)
function(rdm1link_folder folder)
  list(TRANSFORM ARGN REPLACE .+ ${folder}/\\0.c OUTPUT_VARIABLE files)
  target_sources(rdm1_link_program PRIVATE ${files})
endfunction()

# tests/system/layers lists the folders that each of these folders may include.
rdm1link_folder(endpoint endpoint events)
rdm1link_folder(endpoint/socket connection flow headers recording udp_peers)
rdm1link_folder(endpoint/verbs failure verbs)
rdm1link_folder(commands bridge convert fault fault_table listener option_table options peer ping probe run serve)
rdm1link_folder(conform analyser chunk chunk_cases client_cases client_exit conform export nfs_call nfs_cases
                process_group report requester responder selection server_cases server_command stderr_relay transaction trial)
target_link_libraries(rdm1_link_program PUBLIC rdm1_address rdm1_cli rdm1_link_rpc rdm1_report rdm1_transport rdm1_trace rdm1_verbs)
add_executable(rdm1link main.c)
target_link_libraries(rdm1link PRIVATE rdm1_link_program)

install(TARGETS rdm1link)
install(DIRECTORY expect DESTINATION ${CMAKE_INSTALL_DATADIR}/rdm1)
rdm1_manual(rdm1link rdm1_link_program)
