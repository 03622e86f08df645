#include "core/motion/rig_player.hpp"

namespace animac::test {
namespace {

LoadedProgram loaded_from(Resources& resources, const std::string& rig,
                          std::vector<std::string> settings) {
  if (rig.find('=') == std::string::npos) return load_rig(resources, rig, {std::move(settings)});
  MemoryResources with_text({{"rig.toml", rig}}, &resources);
  return load_rig(with_text, "rig.toml", {std::move(settings)});
}

}  // namespace

RigPlayer::RigPlayer(const std::string& rig, std::vector<std::string> settings,
                     Resources& resources)
    : loaded(loaded_from(resources, rig, std::move(settings))), animator(loaded.program) {
  step();
}

RigPlayer& RigPlayer::step() {
  animator.advance();
  posed = pose(loaded.program.rig, animator.frame().values);
  return *this;
}

RigPlayer& RigPlayer::play_to(double time_s) {
  while (animator.frame().end_s <= time_s + 1e-9) step();
  return *this;
}

ParamId RigPlayer::id(const std::string& path) const {
  return loaded.program.rig.params().match(path).at(0);
}

const PosedBone& RigPlayer::bone(const std::string& name) const {
  return posed.at(loaded.program.rig.params().member_of(id("bone." + name + ".phi")));
}

std::string load_error(const std::string& rig, Resources& resources) {
  try {
    loaded_from(resources, rig, {});
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace animac::test
