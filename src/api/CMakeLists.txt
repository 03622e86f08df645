animac_folder(api
  SOURCES instrument.cpp
  USES show)
add_library(animac::animac ALIAS animac_api)

# Those who link the library see include/, and nothing of the folders behind it.
target_include_directories(animac_api PRIVATE ${PROJECT_SOURCE_DIR}/include)
set_target_properties(animac_api PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/include
  INTERFACE_LINK_LIBRARIES $<LINK_ONLY:animac_show>)
