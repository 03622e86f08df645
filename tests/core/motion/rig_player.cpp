#include "core/motion/rig_player.hpp"

namespace animac::test {
namespace {

LoadedProgram loaded_from(const std::string& rig, std::vector<std::string> settings) {
  const TempDir folder;
  const bool is_text = rig.find('=') != std::string::npos;
  return load_program({is_text ? folder.write("rig.toml", rig) : rig, std::move(settings)});
}

}  // namespace

RigPlayer::RigPlayer(const std::string& rig, std::vector<std::string> settings)
    : loaded(loaded_from(rig, std::move(settings))), animator(loaded.program) {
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

std::string load_error(const std::string& rig) {
  try {
    loaded_from(rig, {});
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace animac::test
