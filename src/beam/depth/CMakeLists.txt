target_sources(animac_beam PRIVATE pass.cpp stereo.cpp sweep.cpp swing.cpp)
