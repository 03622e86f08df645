#pragma once

#include <catch2/catch.hpp>
#include <glm/geometric.hpp>

#include "core/engine/animator.hpp"
#include "core/rig/pose.hpp"
#include "load/program/load.hpp"
#include "support/memory_files.hpp"

namespace animac::test {

using Catch::Contains;
using Point = glm::dvec3;

// A rig, played a frame at a time.
class RigPlayer {
 public:
  // `rig` is its text, or the name of a file or of a shipped rig. Throws Error.
  explicit RigPlayer(const std::string& rig, std::vector<std::string> settings = {},
                     Resources& resources = memory_files());

  // Plays every frame up to the one that contains this time.
  RigPlayer& play_to(double time_s);
  RigPlayer& step();

  ParamId id(const std::string& path) const;
  double operator[](const std::string& path) const { return animator.frame().values[id(path)]; }
  const PosedBone& bone(const std::string& name) const;
  Point end(const std::string& name) const { return bone(name).end.position; }
  double time_s() const { return animator.frame().start_s; }
  void send(const Action& action) { animator.receive(action, time_s()); }
  void set(const std::string& path, double value) {
    send(SetValue{id(path), static_cast<float>(value)});
  }

  const LoadedProgram loaded;
  Animator animator;
  std::vector<PosedBone> posed;
};

// The message that loading it throws, or "".
std::string load_error(const std::string& rig, Resources& resources = memory_files());

}  // namespace animac::test
