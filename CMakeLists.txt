cmake_minimum_required(VERSION 3.20)
project(rdm1 VERSION 0.3.0 LANGUAGES C
        DESCRIPTION "Decode, check and record RPC-over-RDMA (RFC 8166)")

set(RDM1_PLUGIN AUTO CACHE STRING "Build the Wireshark plugin: ON, OFF, or AUTO if Wireshark's headers are found")
set_property(CACHE RDM1_PLUGIN PROPERTY STRINGS AUTO ON OFF)
option(RDM1_WERROR "Make compiler warnings errors" OFF)
option(RDM1_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(RDM1_FUZZ "Build the libFuzzer targets (needs clang; see tests/fuzz/run)" OFF)
option(BUILD_TESTING "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The build tree has the shape of an install prefix, so that rdm1check finds the plugin in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_definitions(_GNU_SOURCE RDM1_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes
                    -Wmissing-prototypes -Wvla -Wundef -Wwrite-strings)
if(RDM1_WERROR)
  add_compile_options(-Werror)
endif()
if(RDM1_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
  # tshark is not instrumented, so the tests preload the sanitizer's runtime. The commands that tshark starts
  # inherit that, and must use the same shared library.
  set(runtime libasan.so)
  if(CMAKE_C_COMPILER_ID STREQUAL Clang)
    set(runtime libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so)
  endif()
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=${runtime}
                  OUTPUT_VARIABLE RDM1_PRELOAD OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(CMAKE_C_COMPILER_ID STREQUAL Clang)
    cmake_path(GET RDM1_PRELOAD PARENT_PATH runtime_folder)
    add_link_options(-shared-libasan -Wl,-rpath,${runtime_folder})
  endif()
endif()

# A packet passes through many small functions in many files; inlining them saves a quarter of the time.
if(NOT RDM1_SANITIZE AND NOT RDM1_FUZZ AND NOT CMAKE_BUILD_TYPE STREQUAL Debug)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION)
  add_compile_options(-O3 -fno-plt)
  if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_INTERPROCEDURAL_OPTIMIZATION AND BUILD_TESTING)
    # The libraries hold machine code too, so that the forty test programs do not each optimise them again.
    add_compile_options(-ffat-lto-objects)
    set(RDM1_WITHOUT_LTO -fno-lto)
  endif()
  if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    # GCC clears a small struct with `rep stos`, which takes longer to start than memset takes to finish.
    add_compile_options(-mstringop-strategy=libcall)
    # Joining a struct's members into one vector load stalls the processor when they have only just been stored.
    add_compile_options(-fno-tree-slp-vectorize)
  endif()
  if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 11
     AND NOT CMAKE_CROSSCOMPILING)
    option(RDM1_PGO "Optimise with a profile taken on the samples" ON)
  endif()
endif()

if(RDM1_FUZZ)
  # Not -fsanitize=fuzzer-no-link: that also traces every comparison, which makes the engine three times slower.
  add_compile_options(-fsanitize-coverage=inline-8bit-counters,pc-table)
endif()

include(GNUInstallDirs)
# Each component is a Debian package. The other one is `plugin`.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME commands)
find_package(PkgConfig REQUIRED)

# Defines the target PkgConfig::<prefix>, or stops and names the Debian package that holds the module.
macro(rdm1_require prefix module package)
  pkg_check_modules(${prefix} IMPORTED_TARGET GLOBAL ${module})
  if(NOT ${prefix}_FOUND)
    message(FATAL_ERROR "${module} was not found. On Debian or Ubuntu: apt-get install ${package}\n" ${ARGN})
  endif()
endmacro()

# RHEL 9 has this GLib. With the two definitions, the compiler reports the use of anything newer.
rdm1_require(GLIB glib-2.0>=2.68 libglib2.0-dev)
add_compile_definitions(GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68 GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_68)
rdm1_require(JSON_C json-c>=0.14 libjson-c-dev)

include(plugin/find-wireshark.cmake)

# Below the prefix ~/.local, this is the user's personal plugin folder.
set(RDM1_PLUGIN_ROOT lib/wireshark/plugins)

if(BUILD_TESTING)
  enable_testing()
endif()

add_subdirectory(plugin/core)
add_subdirectory(plugin/relay)
add_subdirectory(capture/cli)
add_subdirectory(capture/file)
add_subdirectory(capture/verbs)
add_subdirectory(capture/edit)
add_subdirectory(capture/record)
add_subdirectory(capture/rdm1cap)
add_subdirectory(capture/link)
if(RDM1_PLUGIN)
  add_subdirectory(plugin/dissector)
endif()
add_subdirectory(plugin/check)
if(RDM1_PGO)
  add_subdirectory(packaging/training)
endif()

add_subdirectory(plugin/install)
include(packaging/debian.cmake)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()

# Last, so that it is not lost among the other messages.
if(plugin_omitted)
  message(NOTICE "\n${plugin_omitted}\n")
endif()
