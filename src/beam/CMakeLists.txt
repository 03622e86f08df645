animac_folder(beam
  SOURCES
    artist.cpp beam.cpp box_index.cpp budget.cpp edges.cpp exposure.cpp facing.cpp
    hatch.cpp pen.cpp planner.cpp probe.cpp probe_scalar.cpp profiles.cpp
    resting_track.cpp route.cpp scan.cpp shadow.cpp sight.cpp solid.cpp
    spacing.cpp spin.cpp tour.cpp trace.cpp trace_scalar.cpp wire.cpp
    art/deformer.cpp art/sheet.cpp
    depth/pass.cpp depth/stereo.cpp depth/sweep.cpp depth/swing.cpp
    shade/finisher.cpp shade/linger.cpp shade/outline.cpp shade/shader.cpp shade/shading.cpp
    shade/sway.cpp
    skin/ribs.cpp skin/sculptor.cpp
  USES rig
  PRIVATE hwy::hwy)

if(NOT MSVC)
  # Nothing reads the floating-point flags, and without them GCC makes clamps free of branches.
  target_compile_options(animac_beam PRIVATE -fno-trapping-math)
endif()

# Highway has these include themselves.
set_source_files_properties(probe.cpp trace.cpp shade/shader.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
