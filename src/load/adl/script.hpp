#pragma once

#include <cmath>
#include <memory>

#include "load/adl/curve.hpp"
#include "load/adl/language/parser.hpp"

namespace animac::adl {

inline constexpr std::size_t max_segments = 100'000;

struct Scene {
  bool is_rig = false;  // or else POV-Ray's
  std::string name;
  std::string filename;
  ScriptLocation location;
  double loop_s = 0;     // 0 plays it once
  bool repeats = false;  // loops at the whole script's length
  bool follows_keys = false;
};

inline double looped(double time_s, double loop_s) noexcept {
  return loop_s > 0 ? time_s - loop_s * std::floor(time_s / loop_s) : time_s;
}

// A value that changes, or an object that moves.
struct Component {
  std::size_t scene;
  std::vector<std::string> path;  // the words of its blocks
  ScriptLocation location;
  bool moves = false;
  std::size_t first = 0, end = 0;  // its segments

  // As written. The scene may supply defaults before the script is solved.
  std::optional<Vector> center, front, up;
  std::optional<bool> autorotate;
  Vector rest{0};  // the default start

  std::optional<Curve> curve;  // once solved

  std::string name() const;
  RestPose rest_pose() const;                            // throws Error
  const Curve& solved() const { return curve.value(); }  // NOLINT(*-unchecked-optional-access)
};

// A reference's target: a segment's property or, with none, the component's whole curve.
struct Source {
  std::size_t segment;
  std::optional<Property> property;
};

// A property as it is written.
struct Formula {
  std::size_t segment;
  Property property;
  ScriptLocation location;
  Expression value;
  std::vector<Source> sources;  // one for each reference in it
};

// A parsed script. `solve` fills in the rest.
struct Script {
  std::unique_ptr<const std::string> file;  // every `ScriptLocation` points to this
  std::vector<Scene> scenes;
  std::vector<Component> components;
  std::vector<Segment> segments;
  std::vector<Formula> formulas;  // in the order of their segments

  // The latest end of any segment. An endless segment counts by its start.
  double length_s() const;
};

// Parses decoded text. Throws Error.
Script read_script(std::string_view text, const std::string& file);

}  // namespace animac::adl
