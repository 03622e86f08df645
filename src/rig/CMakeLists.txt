animac_folder(rig
  SOURCES angles.cpp camera.cpp param_spec.cpp param_table.cpp pose.cpp rig.cpp spine.cpp texture.cpp
  USES base
  PUBLIC glm::glm)
