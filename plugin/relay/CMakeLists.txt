# The plugin writes what rdm1check reads, so both link this.
add_library(rdm1_relay STATIC relay.c)
target_link_libraries(rdm1_relay PUBLIC rdm1_engine)
