include(Catch)
animac_precompile(test_headers O0 <random> <catch2/catch.hpp>)
animac_precompile(test_headers O1 <random> <catch2/catch.hpp>)

# One folder of tests/ as the program test_<name>, with the ctest label <name>.
# A test that cannot run here prints "SKIPPED: why" and returns.
function(animac_tests name)
  cmake_parse_arguments(arg "" "" "SOURCES;USES;LINKS;PROPERTIES" ${ARGN})
  list(TRANSFORM arg_USES PREPEND animac_)
  add_executable(test_${name} ${arg_SOURCES})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(test_${name} PRIVATE ANIMAC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(test_${name} PRIVATE ${arg_USES} ${arg_LINKS} Catch2::Catch2WithMain)
  animac_options(test_${name})
  animac_reuse_headers(test_${name} test_headers)
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22)
    target_compile_options(test_${name} PRIVATE -Wno-c2y-extensions) # they use __COUNTER__
  endif()
  catch_discover_tests(test_${name} PROPERTIES
    LABELS ${name} TIMEOUT 300 SKIP_REGULAR_EXPRESSION "SKIPPED:" ${arg_PROPERTIES})
endfunction()

set(folders base rig control motion beam scope screen engine depth formats import devices terminal cli playing
    tape live calibrate lanes film building moving adl harness panel api picture)
# Every sanitizer compiles everything again, so two of them keep to the tests that they can learn from.
if(ANIMAC_SANITIZE STREQUAL realtime)
  set(folders base control beam scope engine depth playing tape live moving api)
elseif(ANIMAC_SANITIZE STREQUAL thread)
  set(folders base engine devices playing live calibrate panel api film)
endif()
foreach(folder support ${folders})
  add_subdirectory(${folder})
endforeach()
add_subdirectory(install)
add_subdirectory(survival)
