# One program holds every target. With ANIMAC_FUZZ it is a fuzzer, and otherwise it only replays.
if(ANIMAC_SANITIZE MATCHES "^(realtime|thread)$")
  return()
endif()

add_executable(animac_fuzz
  bodies.cpp imports.cpp messages.cpp networks.cpp sandbox.cpp tapes.cpp targets.cpp texts.cpp
  ${PROJECT_SOURCE_DIR}/tests/support/temp_dir.cpp)
target_include_directories(animac_fuzz PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(animac_fuzz PRIVATE ANIMAC_FUZZ_PROPS="${CMAKE_CURRENT_SOURCE_DIR}/props")
target_link_libraries(animac_fuzz PRIVATE animac_app ZLIB::ZLIB)
animac_options(animac_fuzz)
animac_reuse_headers(animac_fuzz animac_headers)

if(NOT ANIMAC_FUZZ)
  target_sources(animac_fuzz PRIVATE replay.cpp)
  add_test(NAME "Every fuzzing seed is read, and no input that once failed does so now"
    COMMAND animac_fuzz ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties("Every fuzzing seed is read, and no input that once failed does so now"
    PROPERTIES LABELS fuzz TIMEOUT 300)
  return()
endif()

target_sources(animac_fuzz PRIVATE fuzzer.cpp)
target_link_options(animac_fuzz PRIVATE -fsanitize=fuzzer)
# The folders that only draw are checked too, but do not guide the search, which they would slow.
get_property(libraries GLOBAL PROPERTY animac_libraries)
set_target_properties(${libraries} PROPERTIES UNITY_BUILD_BATCH_SIZE 10) # quick to mend
list(FILTER libraries EXCLUDE REGEX "core_(beam|scope|engine)|screen")
foreach(target ${libraries} animac_fuzz)
  target_compile_options(${target} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)
endforeach()
