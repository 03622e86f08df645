#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <bit>
#include <cmath>
#include <string>
#include <vector>

#include "core/engine/processor.hpp"
#include "load/import/polyline.hpp"

namespace animac::test {

using GplaStroke = std::vector<glm::dvec3>;

// One object, by default 5 in front of a 50 mm lens, where X and Y are 2 screen units each.
struct GplaFrame {
  std::vector<GplaStroke> strokes;
  std::vector<double> matrix{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, -5, 0, 0, 0, 1};
  double focal_length = -2.5;
};

// A square of side 0.4 on the screen, with its middle at `x`.
inline GplaFrame square_at(double x) {
  const double left = 2 * x - 0.4;
  const double right = 2 * x + 0.4;
  return {{{{left, -0.4, 0}, {right, -0.4, 0}, {right, 0.4, 0}, {left, 0.4, 0}, {left, -0.4, 0}}}};
}

inline std::string gpla_word(auto number) {
  std::string bytes;
  for (unsigned shift = 0; shift < 64; shift += 8)
    bytes += static_cast<char>(std::bit_cast<std::uint64_t>(number) >> shift);
  return bytes;
}

// Every count is `count`, whatever follows it.
inline std::string binary_gpla(const std::vector<GplaFrame>& frames, std::int64_t rate = 24,
                               std::int64_t count = 5) {
  std::string bytes =
      fmt::format("GPLA    {}{}FILE    fCount  {}fRate   {}DONE    ", gpla_word(std::int64_t{2}),
                  std::string(16, 0), gpla_word(count), gpla_word(rate));
  for (const GplaFrame& frame : frames) {
    bytes +=
        fmt::format("FRAME   focalLen{}OBJECTS OBJECT  MATRIX  ", gpla_word(frame.focal_length));
    for (const double number : frame.matrix) bytes += gpla_word(number);
    bytes += "DONE    STROKES ";
    for (const GplaStroke& stroke : frame.strokes) {
      bytes += fmt::format("STROKE  vertexCt{}VERTICES", gpla_word(count));
      for (const glm::dvec3& at : stroke)
        bytes += fmt::format("{}{}{}", gpla_word(at.x), gpla_word(at.y), gpla_word(at.z));
      bytes += "DONE    DONE    ";
    }
    bytes += "DONE    DONE    DONE    DONE    ";
  }
  return bytes + "END GPLA";
}

// As Python writes it.
inline std::string json_frame(const GplaFrame& frame) {
  std::vector<std::string> strokes;
  for (const GplaStroke& stroke : frame.strokes) {
    std::vector<std::string> points;
    for (const glm::dvec3& at : stroke) {
      points.push_back(fmt::format(R"({{"x":{},"y":{},"z":{}}})",
                                   std::isnan(at.x) ? "NaN" : fmt::to_string(at.x), at.y, at.z));
    }
    strokes.push_back(fmt::format("[{}]", fmt::join(points, ",")));
  }
  return fmt::format(
      R"({{"objects":[{{"name":"Caf\u00e9","vertices":[{}],"matrix":[{}]}}],"focalLength":{}}})",
      fmt::join(strokes, ","), fmt::join(frame.matrix, ","), frame.focal_length);
}

inline std::string json_gpla(const std::vector<GplaFrame>& frames) {
  std::vector<std::string> texts(frames.size());
  std::ranges::transform(frames, texts.begin(), json_frame);
  return fmt::format(R"({{"frames":[{}]}})", fmt::join(texts, ","));
}

// The box round the light of the next frame, at 48 kHz on x,y,z.
inline Bounds next_light(Processor& processor) {
  std::array<float, 3000> samples{};
  processor.process(samples);
  Bounds bounds;
  for (std::size_t i = 0; i < samples.size(); i += 3) {
    if (samples[i + 2] > 0.2F) bounds.add({samples[i], samples[i + 1], 0});
  }
  return bounds;
}

inline bool is_square_at(const Bounds& light, double x) {
  return std::abs(light.centre().x - x) + std::abs(light.centre().y) < 0.01 &&
         std::abs(light.extent().x - 0.4) + std::abs(light.extent().y - 0.4) < 0.02;
}

}  // namespace animac::test
