# Gives a target the project's warnings.
function(animac_options target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 $<$<BOOL:${ANIMAC_WERROR}>:/WX>)
  else()
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wno-missing-field-initializers
      $<$<NOT:$<BOOL:${CMAKE_UNITY_BUILD}>>:-Wshadow>
      # GCC takes a source that is compiled with others for a header.
      $<$<AND:$<BOOL:${CMAKE_UNITY_BUILD}>,$<CXX_COMPILER_ID:GNU>>:-Wno-subobject-linkage>
      -fno-math-errno # lets a square root be one instruction
      $<$<BOOL:${ANIMAC_WERROR}>:-Werror>)
  endif()
endfunction()

# Turns a list of folders such as core/rig into their libraries, such as animac_core_rig.
macro(animac_libraries_of list)
  list(TRANSFORM ${list} REPLACE / _)
  list(TRANSFORM ${list} PREPEND animac_)
endmacro()

# All the sources beneath one folder of src/, as a library. USES names other folders.
function(animac_folder folder)
  cmake_parse_arguments(arg "" "" "USES;EXCEPT;PUBLIC;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${folder}/*.cpp)
  list(TRANSFORM arg_EXCEPT PREPEND ${PROJECT_SOURCE_DIR}/src/${folder}/)
  list(REMOVE_ITEM sources "" ${arg_EXCEPT})
  set(target ${folder})
  animac_libraries_of(target)
  animac_libraries_of(arg_USES)
  add_library(${target} STATIC ${sources})
  set_property(GLOBAL APPEND PROPERTY animac_libraries ${target})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target} PUBLIC ${arg_USES} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  animac_options(${target})
  animac_reuse_headers(${target} animac_headers)
endfunction()
