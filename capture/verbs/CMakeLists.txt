# Only the headers of libibverbs and librdmacm are needed: the libraries are loaded at run time.
rdm1_require(IBVERBS libibverbs libibverbs-dev)
rdm1_require(RDMACM librdmacm librdmacm-dev)
rdm1_require(MNL libmnl libmnl-dev)
include(CheckStructHasMember)
set(CMAKE_REQUIRED_INCLUDES ${IBVERBS_INCLUDE_DIRS})
check_struct_has_member("struct ibv_port_attr" active_speed_ex infiniband/verbs.h HAVE_ACTIVE_SPEED_EX)

add_library(rdm1_verbs STATIC connect.c connection_state.c handle.c inventory.c library.c netlink.c queues.c
            sniffer.c survey.c sysfs.c)
target_include_directories(rdm1_verbs PUBLIC ${PROJECT_SOURCE_DIR}/capture PRIVATE ${IBVERBS_INCLUDE_DIRS}
                           ${RDMACM_INCLUDE_DIRS})
target_compile_definitions(rdm1_verbs PRIVATE HAVE_ACTIVE_SPEED_EX=$<BOOL:${HAVE_ACTIVE_SPEED_EX}>)
target_link_libraries(rdm1_verbs PUBLIC rdm1_base rdm1_codec PkgConfig::GLIB PRIVATE PkgConfig::MNL ${CMAKE_DL_LIBS})
