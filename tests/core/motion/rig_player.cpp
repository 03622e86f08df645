#include "core/motion/rig_player.hpp"

namespace animac::test {
namespace {

LoadedAct loaded_from(const std::string& rig, std::vector<std::string> settings) {
  const TempDir folder;
  const bool is_text = rig.find('=') != std::string::npos;
  return load_act({is_text ? folder.write("rig.toml", rig) : rig, std::move(settings)});
}

}  // namespace

Puppet::Puppet(const std::string& rig, std::vector<std::string> settings)
    : loaded(loaded_from(rig, std::move(settings))), animator(loaded.act) {
  step();
}

Puppet& Puppet::step() {
  animator.advance();
  posed = pose(loaded.act.rig, animator.frame().values);
  return *this;
}

Puppet& Puppet::play_to(double time_s) {
  while (animator.frame().end_s <= time_s + 1e-9) step();
  return *this;
}

ParamId Puppet::id(const std::string& path) const {
  return loaded.act.rig.params().match(path).at(0);
}

const PosedBone& Puppet::bone(const std::string& name) const {
  return posed.at(loaded.act.rig.params().member_of(id("bone." + name + ".phi")));
}

std::string fault_in(const std::string& rig) {
  try {
    loaded_from(rig, {});
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace animac::test
