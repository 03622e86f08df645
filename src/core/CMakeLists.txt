animac_folder(core/base
  PUBLIC fmt::fmt)
animac_folder(core/rig USES core/base
  PUBLIC glm::glm)
animac_folder(core/control USES core/rig)
animac_folder(core/motion USES core/rig)
animac_folder(core/beam USES core/rig
  PRIVATE hwy::hwy)
animac_folder(core/scope USES core/base
  PRIVATE hwy::hwy)
animac_folder(core/deck USES core/rig)
animac_folder(core/voice USES core/beam)
animac_folder(core/engine USES core/control core/motion core/voice core/scope core/deck
  PRIVATE Boost::context)

if(NOT MSVC)
  # Nothing reads the floating-point flags, and without them GCC makes clamps free of branches.
  target_compile_options(animac_core_beam PRIVATE -fno-trapping-math)
  target_compile_options(animac_core_rig PRIVATE -fno-trapping-math)
  target_compile_options(animac_core_scope PRIVATE -fno-trapping-math)
  target_compile_options(animac_core_voice PRIVATE -fno-trapping-math)
endif()

# It includes the system's headers.
set_source_files_properties(engine/fiber.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Highway has these include themselves.
set_source_files_properties(
  beam/mesh/posed_mesh.cpp beam/mesh/triangle_grid.cpp beam/patch_painter.cpp beam/probe.cpp
  beam/occluders.cpp beam/ring_shadows.cpp
  beam/rings.cpp beam/shade/shader.cpp beam/speed/line_times.cpp beam/speed/retimer.cpp
  beam/tour/pair_tree.cpp beam/tour/point_boxes.cpp beam/tour/stops.cpp beam/trace.cpp
  scope/interleave.cpp scope/spot_grid.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
