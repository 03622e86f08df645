# A test program says `USES support`. If it runs animac it also needs `add_dependencies(... animac)`.
add_library(animac_support STATIC program.cpp temp_dir.cpp)
target_include_directories(animac_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(animac_support PRIVATE ANIMAC_PROGRAM="${PROJECT_BINARY_DIR}/animac")
animac_options(animac_support)
