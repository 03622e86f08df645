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

# One folder of src/ as the library animac_<name>. USES names other folders.
function(animac_folder name)
  cmake_parse_arguments(arg "" "" "SOURCES;USES;PUBLIC;PRIVATE" ${ARGN})
  list(TRANSFORM arg_USES PREPEND animac_)
  add_library(animac_${name} STATIC ${arg_SOURCES})
  target_compile_features(animac_${name} PUBLIC cxx_std_20)
  target_include_directories(animac_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(animac_${name} PUBLIC ${arg_USES} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  animac_options(animac_${name})
  animac_reuse_headers(animac_${name} animac_headers)
endfunction()
