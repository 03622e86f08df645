# A test program says `USES support`. If it runs animac it also needs `add_dependencies(... animac)`.
add_library(animac_support STATIC process.cpp temp_dir.cpp)
target_include_directories(animac_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
set(program ${PROJECT_BINARY_DIR}/animac)
if(CMAKE_CROSSCOMPILING_EMULATOR)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  file(GENERATE OUTPUT ${program}-emulated CONTENT "#!/bin/sh\nexec '${emulator}' '${program}' \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  string(APPEND program -emulated)
endif()
target_compile_definitions(animac_support PRIVATE ANIMAC_PROGRAM="${program}")
animac_options(animac_support)
