# What animac.exe has that the program has nowhere else.

enable_language(RC)
set(icon ${PROJECT_SOURCE_DIR}/packaging/icon/animac.ico)
if(EXISTS ${icon})
  set(icon_line "1 ICON \"${icon}\"") # SDL gives it to the window too
endif()
configure_file(${CMAKE_CURRENT_LIST_DIR}/animac.rc.in animac.rc @ONLY)
# Apart from the program, since windres takes none of the compiler's options.
add_library(animac_resources OBJECT ${PROJECT_BINARY_DIR}/animac.rc)
set_target_properties(animac_resources PROPERTIES COMPILE_OPTIONS "" LINKER_LANGUAGE CXX)
set_source_files_properties(${PROJECT_BINARY_DIR}/animac.rc PROPERTIES
  OBJECT_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/animac.manifest)
target_link_libraries(animac PRIVATE animac_resources)

# The readers' limits on nesting were set for Linux's stack.
target_link_options(animac PRIVATE LINKER:--stack,8388608)
