animac_folder(scope
  SOURCES corrector.cpp interleave.cpp output.cpp profile.cpp routing.cpp
  USES base
  PRIVATE hwy::hwy)

# Lets GCC turn a choice between floats into vector code, as Clang does unasked.
target_compile_options(animac_scope PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-trapping-math>)

# Highway has it include itself.
set_source_files_properties(interleave.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
