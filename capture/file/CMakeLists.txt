rdm1_require(ZLIB zlib zlib1g-dev)

add_library(rdm1_file STATIC block.c buffer.c destination.c erf.c feed.c growing.c reader.c records.c
            rotation.c writer.c)
target_include_directories(rdm1_file PUBLIC ${PROJECT_SOURCE_DIR}/capture)
target_link_libraries(rdm1_file PUBLIC rdm1_engine PRIVATE PkgConfig::ZLIB)
