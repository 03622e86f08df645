include(Catch)
if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
  include_directories(SYSTEM support/catch3)
endif()
foreach(level O0 O1)
  animac_precompile(test_headers ${level} <random> <catch2/catch.hpp> ${animac_program_headers})
endforeach()

set(source_dir ${PROJECT_SOURCE_DIR})
if(WIN32)
  set(source_dir .) # they run on another machine, in a folder that has rigs/
endif()

# This folder of tests/, say core/rig, as the program test_core_rig with the ctest label core/rig.
# A test that cannot run here prints "SKIPPED: why" and returns.
function(animac_tests)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_SOURCE_DIR})
  string(REPLACE / _ name ${folder})
  cmake_parse_arguments(arg "" "" "SOURCES;USES;LINKS;PROPERTIES" ${ARGN})
  animac_libraries_of(arg_USES)
  add_executable(test_${name} ${arg_SOURCES})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(test_${name} PRIVATE ANIMAC_SOURCE_DIR="${source_dir}")
  target_link_libraries(test_${name} PRIVATE ${arg_USES} ${arg_LINKS} Catch2::Catch2WithMain)
  animac_options(test_${name})
  animac_reuse_headers(test_${name} test_headers)
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22)
    target_compile_options(test_${name} PRIVATE -Wno-c2y-extensions) # they use __COUNTER__
  endif()
  if(WIN32)
    return() # packaging/windows/run-tests.cmd runs them
  endif()
  set(timeout 300)
  if(ANIMAC_SANITIZE AND NOT ANIMAC_QUICK) # the slow tests, at a tenth of their speed
    set(timeout 1500)
  endif()
  catch_discover_tests(test_${name} TEST_SPEC ${ANIMAC_TEST_SPEC} PROPERTIES
    LABELS ${folder} TIMEOUT ${timeout} SKIP_REGULAR_EXPRESSION "SKIPPED:" ${arg_PROPERTIES})
endfunction()

set(folders
  core/base core/rig core/control core/motion core/beam core/beam/depth core/scope core/engine
  core/beam/effects core/beam/mesh
  load/text load/formats load/adl load/import load/training load/program screen media tape devices
  app/video
  app/live app/live/jack app/calibrate app/tape_tools app/film app/edit app/render app/harness
  app/session
  ui/terminal ui/panel ui/cli hosts/library hosts/plugin picture install survival)
list(FILTER folders INCLUDE REGEX "${ANIMAC_TEST_FOLDERS}")
foreach(folder support ${folders})
  add_subdirectory(${folder})
endforeach()
