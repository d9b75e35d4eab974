find_package(Threads REQUIRED)

# The link layer. Like the codec, it never allocates and needs only the C library.
add_library(rdm1_link STATIC endpoint/socket/link.c endpoint/socket/socket.c endpoint/socket/tcp.c
            endpoint/socket/udp.c)
target_include_directories(rdm1_link PUBLIC ${PROJECT_SOURCE_DIR}/capture)
target_link_libraries(rdm1_link PUBLIC rdm1_codec)

add_library(rdm1_record_mark STATIC rpc/record_mark.c)
target_include_directories(rdm1_record_mark PUBLIC ${PROJECT_SOURCE_DIR}/capture)
target_link_libraries(rdm1_record_mark PUBLIC rdm1_codec)

add_library(rdm1_address STATIC endpoint/address.c)
target_link_libraries(rdm1_address PUBLIC rdm1_link PkgConfig::GLIB Threads::Threads)

add_executable(rdm1link main.c process.c)
function(rdm1link_folder folder)
  list(TRANSFORM ARGN REPLACE .+ ${folder}/\\0.c OUTPUT_VARIABLE files)
  target_sources(rdm1link PRIVATE ${files})
endfunction()

# Each folder includes only those before it.
rdm1link_folder(endpoint/socket flow headers recording udp_peers)
rdm1link_folder(rpc arrival credits draft null refusal rpcrdma)
rdm1link_folder(commands bridge connection convert fault fault_bytes fault_table listener options outbox
                ping run serve)
rdm1link_folder(conform analyser child client_cases client_exit conform report requester responder
                server_cases stderr_relay trial)
target_link_libraries(rdm1link PRIVATE rdm1_address rdm1_engine rdm1_record_mark rdm1_base rdm1_trace)

install(TARGETS rdm1link)
install(FILES ${PROJECT_SOURCE_DIR}/docs/man/rdm1link.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES rdm1link.bash RENAME rdm1link DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
