#include "load/formats/controls/map_file.hpp"

#include "load/formats/controls/control_reader.hpp"
#include "load/formats/controls/scene_file.hpp"

namespace animac {

MapFile read_map(TomlFile& file, const Rig& rig) {
  const TomlValue root = file.root();
  root.reject_key("bone", "a map holds only controls and scenes, and this has bones",
                  "give it as the rig");
  read_controllers(file);
  MapFile map;
  TargetReader targets(rig.params(), &map.warnings);
  map.controls = read_controls(root, rig, targets);
  set_file(map.controls, file.name(), file.text());
  map.scenes = read_scenes(root, rig.params(), targets);
  map.replaces_default = replaces_default_map(root);
  file.finish();
  return map;
}

std::vector<std::string> read_controllers(TomlFile& file) {
  return file.root()["controller"].texts();
}

}  // namespace animac
