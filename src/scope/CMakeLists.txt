animac_folder(scope
  SOURCES corrector.cpp interleave.cpp output.cpp profile.cpp routing.cpp spot_grid.cpp spot_meter.cpp
  USES base
  PRIVATE hwy::hwy)

# Lets GCC turn a choice between floats into vector code, as Clang does unasked.
target_compile_options(animac_scope PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-trapping-math>)

# Highway has these include themselves.
set_source_files_properties(interleave.cpp spot_grid.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
