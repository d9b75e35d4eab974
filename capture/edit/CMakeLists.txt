# The code shared by the commands that copy a capture.
add_library(rdm1_copy STATIC copy.c)
target_link_libraries(rdm1_copy PUBLIC rdm1_cli rdm1_file)

add_library(rdm1_annotate STATIC annotate/annotate.c annotate/assign.c annotate/conflict.c annotate/rewrite.c)
target_link_libraries(rdm1_annotate PUBLIC rdm1_copy rdm1_devices_json rdm1_trace)

# The packet editor, the locator that classifies payload bytes, and --headers-only.
add_library(rdm1_edit STATIC checksums.c datagrams.c editor.c fed_editor.c headers_only.c parsed.c)
foreach(name byte_map crc directions edited fpdus locator long_messages messages plain_tcp sends)
  target_sources(rdm1_edit PRIVATE locate/${name}.c)
endforeach()
target_link_libraries(rdm1_edit PUBLIC rdm1_engine rdm1_file PRIVATE PkgConfig::ZLIB)

add_library(rdm1_scrub STATIC)
foreach(name addresses command fields flow_set headers management metadata output packets pseudonyms scrub)
  target_sources(rdm1_scrub PRIVATE scrub/${name}.c)
endforeach()
target_link_libraries(rdm1_scrub PUBLIC rdm1_copy rdm1_edit)

# What cut and --on-trouble share.
add_library(rdm1_excerpt STATIC excerpt/comments.c excerpt/runs.c excerpt/strays.c excerpt/tracker.c)
target_link_libraries(rdm1_excerpt PUBLIC rdm1_edit)

add_library(rdm1_cut STATIC cut/command.c cut/cut.c cut/kept.c cut/selection.c cut/trouble.c)
target_link_libraries(rdm1_cut PUBLIC rdm1_copy rdm1_excerpt)
