animac_folder(hosts/library USES app/files)
add_library(animac::animac ALIAS animac_hosts_library)

# Those who link the library see include/, and nothing of the folders behind it.
target_include_directories(animac_hosts_library PRIVATE ${PROJECT_SOURCE_DIR}/include)
set_target_properties(animac_hosts_library PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/include
  INTERFACE_LINK_LIBRARIES $<LINK_ONLY:animac_app_files>)
