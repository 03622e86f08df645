animac_folder(hosts/library USES app/files)
add_library(animac::animac ALIAS animac_hosts_library)

# Those who link the library see include/, and nothing of the folders behind it.
target_include_directories(animac_hosts_library PRIVATE ${PROJECT_SOURCE_DIR}/include)
set_target_properties(animac_hosts_library PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/include
  INTERFACE_LINK_LIBRARIES $<LINK_ONLY:animac_app_files>)

animac_folder(hosts/decoder USES app/files)
add_executable(animac_decode $<TARGET_OBJECTS:animac_hosts_decoder>)
target_link_libraries(animac_decode PRIVATE animac_app_files)
set_target_properties(animac_decode PROPERTIES OUTPUT_NAME animac-decode LINKER_LANGUAGE CXX
  RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}> INSTALL_RPATH_USE_LINK_PATH ON)
if(CMAKE_SYSTEM_NAME STREQUAL Linux) # each plug-in has a copy
  target_link_options(animac_decode PRIVATE LINKER:--as-needed,--gc-sections)
endif()
add_dependencies(animac_hosts_library animac_decode)
set_property(SOURCE library/instrument.cpp PROPERTY COMPILE_DEFINITIONS
  ANIMAC_BUILT_DECODER="${PROJECT_BINARY_DIR}/animac-decode${CMAKE_EXECUTABLE_SUFFIX}")

if(ANIMAC_PROGRAM AND ANIMAC_PLUGIN)
  add_subdirectory(plugin)
endif()
