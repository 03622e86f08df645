animac_folder(scope
  SOURCES corrector.cpp interleave.cpp output.cpp profile.cpp routing.cpp
  USES base
  PRIVATE hwy::hwy)
