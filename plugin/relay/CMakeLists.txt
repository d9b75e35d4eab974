# The plugin writes the relay stream and rdm1check reads it, so both link this library.
add_library(rdm1_relay STATIC relay.c)
target_link_libraries(rdm1_relay PUBLIC rdm1_engine)
