cmake_minimum_required(VERSION 3.22)
project(animac VERSION 0.1.0 DESCRIPTION "Draws moving figures on an oscilloscope" LANGUAGES CXX)

option(ANIMAC_PROGRAM "Build the program; the library alone needs no sound, MIDI or screen packages" ON)
include(CMakeDependentOption)
cmake_dependent_option(ANIMAC_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL} ANIMAC_PROGRAM OFF)
option(ANIMAC_PANEL "Build the window, with SDL2 and Dear ImGui" ON)
if(ANIMAC_PROGRAM)
  option(ANIMAC_PLUGIN "Offer the target animac_plugins, with a window if the program has one" ${ANIMAC_PANEL})
endif()
option(ANIMAC_WERROR "Treat warnings as errors" OFF)
option(ANIMAC_QUICK "Leave the application code unoptimised, to rebuild sooner" OFF)
option(ANIMAC_FUZZ "Build the fuzzer with libFuzzer; scripts/fuzz does" OFF)
set(ANIMAC_TEST_FOLDERS . CACHE STRING "A regular expression for the folders of tests/ to build")
set(ANIMAC_TEST_SPEC "" CACHE STRING "Which tests ctest runs, as Catch2 would be told; all if empty")
set(ANIMAC_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The program and the plug-ins link the same objects. These are options, and not CMake's properties,
# since those would give executables other flags than their precompiled headers have.
if(NOT WIN32)
  add_compile_options(-fPIC -fvisibility=hidden $<$<COMPILE_LANGUAGE:CXX>:-fvisibility-inlines-hidden>)
endif()

include(cmake/Dependencies.cmake)

# Most of a file's time goes on its headers, so files are compiled a few at once.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 10)
endif()
include(cmake/Sanitize.cmake)
include(cmake/Precompile.cmake)
include(cmake/Targets.cmake)

# The program finds its rigs from where it is itself, so an installation can be moved.
include(GNUInstallDirs)
set(animac_rigs ${CMAKE_INSTALL_DATADIR}/animac/rigs)
file(RELATIVE_PATH animac_rigs_from_program
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/animac/rigs)
file(RELATIVE_PATH animac_decoder_from_rigs ${CMAKE_INSTALL_FULL_DATADIR}/animac/rigs
  ${CMAKE_INSTALL_FULL_LIBEXECDIR}/animac/animac-decode${CMAKE_EXECUTABLE_SUFFIX})

if(PROJECT_IS_TOP_LEVEL AND NOT ANIMAC_SANITIZE)
  add_subdirectory(src)
else()
  add_subdirectory(src EXCLUDE_FROM_ALL) # build only what is linked
endif()

if(WIN32 AND ANIMAC_PROGRAM)
  include(packaging/windows/Program.cmake) # scripts/package lays out its files
elseif(PROJECT_IS_TOP_LEVEL AND NOT ANIMAC_SANITIZE)
  include(cmake/Install.cmake)
  if(ANIMAC_PROGRAM)
    include(cmake/Package.cmake)
  endif()
endif()

if(ANIMAC_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(NOT ANIMAC_SANITIZE AND NOT WIN32)
    add_subdirectory(bench)
  endif()
  if(PROJECT_IS_TOP_LEVEL AND NOT ANIMAC_SANITIZE AND NOT WIN32)
    add_subdirectory(examples)
  endif()
endif()
if((ANIMAC_TESTS AND "fuzz" MATCHES "${ANIMAC_TEST_FOLDERS}") OR ANIMAC_FUZZ)
  add_subdirectory(fuzz)
endif()
