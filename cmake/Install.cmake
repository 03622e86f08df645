# What `cmake --install` installs, as the components `program` and `library`. The target
# animac_product builds it all.

include(CMakePackageConfigHelpers)
add_custom_target(animac_product ALL)
add_dependencies(animac_product animac_library)

# The library uses the rigs too.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(DIRECTORY rigs/ DESTINATION ${animac_rigs} PATTERN *.py EXCLUDE PATTERN __pycache__ EXCLUDE)

file(READ LICENSE licence)
string(STRIP "${licence}" licence)
configure_file(packaging/copyright.in copyright @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/copyright TYPE DOC)

add_dependencies(animac_product animac_decode)
install(TARGETS animac_decode DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/animac)

if(ANIMAC_PROGRAM)
  include(${CMAKE_CURRENT_LIST_DIR}/InstallProgram.cmake)
endif()
if(TARGET animac_plugins)
  include(${CMAKE_CURRENT_LIST_DIR}/PluginInstall.cmake)
endif()

# The library

# Gives the static libraries of ours that `target` is made of, and all else that those link.
function(animac_linked_by target ours_name others_name)
  set(ours "")
  set(others "")
  set(waiting ${target})
  while(waiting)
    list(POP_FRONT waiting item)
    if(item IN_LIST ours OR item IN_LIST others OR item MATCHES "^::@") # CMake's mark of a folder
      continue()
    endif()
    set(imported ON)
    if(TARGET ${item})
      get_target_property(imported ${item} IMPORTED)
    endif()
    if(imported)
      list(APPEND others ${item})
    else()
      list(APPEND ours ${item})
      get_property(links TARGET ${item} PROPERTY LINK_LIBRARIES)
      list(APPEND waiting ${links})
    endif()
  endwhile()
  set(${ours_name} ${ours} PARENT_SCOPE)
  set(${others_name} ${others} PARENT_SCOPE)
endfunction()

# One archive, of objects that are compiled already.
animac_linked_by(animac_hosts_library ours others)
list(TRANSFORM ours REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(animac_library STATIC ${objects})
add_dependencies(animac_library animac_hosts_library)
set_target_properties(animac_library PROPERTIES
  OUTPUT_NAME animac EXPORT_NAME animac LINKER_LANGUAGE CXX)
target_compile_features(animac_library INTERFACE cxx_std_20)
if(IS_ABSOLUTE ${animac_rigs})
  target_compile_definitions(animac_library INTERFACE ANIMAC_RIGS="${animac_rigs}")
else()
  target_compile_definitions(animac_library INTERFACE
    $<INSTALL_INTERFACE:ANIMAC_RIGS="$<INSTALL_PREFIX>/${animac_rigs}">)
endif()

# Its user must find again whatever it links, and these lines of animacConfig.cmake do so.
set(finding "")
list(REMOVE_ITEM others FastFloat::fast_float glm::glm) # which are only headers
foreach(item ${others})
  if(item MATCHES "^PkgConfig::(.+)")
    # Under a name of our own, since the user's project may look for the same.
    string(APPEND finding "animac_find_module(${CMAKE_MATCH_1} ${${CMAKE_MATCH_1}_MODULE_NAME})\n")
    set(item PkgConfig::animac_${CMAKE_MATCH_1})
  elseif(item MATCHES "^Boost::(.+)")
    string(APPEND finding "find_dependency(Boost CONFIG COMPONENTS ${CMAKE_MATCH_1})\n")
  elseif(item MATCHES "^([A-Za-z0-9_]+)::")
    string(APPEND finding "find_dependency(${CMAKE_MATCH_1})\n")
  endif()
  set_property(TARGET animac_library APPEND PROPERTY
    INTERFACE_LINK_LIBRARIES $<INSTALL_INTERFACE:$<LINK_ONLY:${item}>>)
endforeach()
configure_file(packaging/animacConfig.cmake.in package/animacConfig.cmake @ONLY)
# Later versions only add to the header.
write_basic_package_version_file(package/animacConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/animac)
install(TARGETS animac_library EXPORT animacTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/animac TYPE INCLUDE)
install(EXPORT animacTargets NAMESPACE animac:: DESTINATION ${package})
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package})
