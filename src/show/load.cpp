#include "show/load.hpp"

#include <utility>

#include "formats/map_file.hpp"
#include "formats/profile_file.hpp"
#include "formats/rig_file.hpp"
#include "formats/setting.hpp"
#include "show/shipped.hpp"

namespace animac {

LoadedAct load_act(const ActRequest& request) {
  TomlFile rig_toml = TomlFile::read(find_rig(request.rig));
  auto [rig, oscillators, controls, warnings] = read_rig(rig_toml);
  for (const std::string& setting : request.settings) apply_setting(rig, setting);

  bool has_controls = !controls.empty();
  for (const std::string& path : request.maps) {
    TomlFile map_toml = TomlFile::read(path);
    const MapFile map = read_map(map_toml, rig.params());
    has_controls |= map_toml.root().has("control");
    controls = overlay(std::move(controls), map.controls);
    warnings.insert(warnings.end(), map.warnings.begin(), map.warnings.end());
  }
  if (!has_controls) controls = default_controls(rig);
  return {{std::move(rig), std::move(oscillators), std::move(controls)}, std::move(warnings)};
}

OutputSetup load_output(const SignalRequest& request, OutputSetup setup) {
  if (request.rate_hz) setup.rate_hz = *request.rate_hz;
  if (request.scope) {
    const ProfileFile file = read_profile_file(find_scope(*request.scope));
    setup.profile = file.profile;
    if (file.routing) setup.routing = *file.routing;
  }
  if (request.channels) setup.routing = parse_routing(*request.channels);
  return setup;
}

}  // namespace animac
