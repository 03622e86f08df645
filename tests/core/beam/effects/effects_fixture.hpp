#pragma once

#include <fmt/format.h>

#include <glm/geometric.hpp>
#include <string>
#include <vector>

#include "core/beam/beam.hpp"
#include "load/formats/rig/rig_file.hpp"

namespace animac::test {

inline RigFile rig_from(const std::string& text) {
  TomlFile file(text, "fx.toml");
  return read_rig(file);
}

inline std::string effect(std::string_view kind, std::string_view lines = "") {
  return fmt::format("[[effect]]\nkind = \"{}\"\n{}\n", kind, lines);
}

// Of radius 0.5 about the origin, anticlockwise from the right.
inline std::string circle() {
  return effect("formula", "x = 'cos(tau * phase) / 2'\ny = 'sin(tau * phase) / 2'");
}

struct Spot {
  glm::vec2 at;
  float depth, light;

  bool operator==(const Spot&) const = default;
};
using Picture = std::vector<Spot>;

// Draws a rig in any number of samples, as a voice does. With no Z, every sample is lit.
class Canvas {
 public:
  explicit Canvas(const std::string& text, bool can_blank = true)
      : rig(rig_from(text).rig),
        values(rig.rest()),
        can_blank_(can_blank),
        beam_(rig, 48000, can_blank) {}

  float& operator[](const std::string& path) { return values[rig.params().match(path).at(0)]; }

  // Empty if there is nothing to draw.
  Picture draw(std::size_t size = 1000, const LiveInputs& live = {}) {
    beam_.draw(values, {.length = static_cast<float>(size), .samples = size}, live);
    const Samples& samples = beam_.samples();
    Picture picture(samples.resting_pace > 0 ? 0 : size);
    for (std::size_t i = 0; i < picture.size(); ++i)
      picture[i] = {{samples.x[i], samples.y[i]}, samples.depth[i], can_blank_ ? samples.z[i] : 1};
    return picture;
  }

  const Rig rig;
  Values values;

 private:
  bool can_blank_;
  Beam beam_;
};

// The share of the light that falls where this is true.
inline double light_where(const Picture& picture, const auto& is_there) {
  double there = 0, all = 0;
  for (const Spot& spot : picture) {
    all += spot.light;
    there += is_there(spot.at) ? spot.light : 0;
  }
  return there / all;
}

}  // namespace animac::test
