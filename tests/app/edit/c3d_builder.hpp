#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <vector>

namespace animac::test {

// Writes a C3D file, with two analogue samples in each frame.
struct C3dBuilder {
  enum Processor { intel = 84, dec = 85, mips = 86 };
  using Frame = std::vector<std::optional<glm::dvec3>>;  // in the file's units and axes

  std::vector<std::string> labels;
  std::vector<Frame> frames;
  double rate_hz = 60;
  Processor processor = intel;
  double scale = -1;  // negative for floats
  std::string units = "mm", up = "+Y";
  std::vector<std::string> angles;  // the labels that are not of markers

  std::string word(std::size_t value) const {
    const auto low = static_cast<char>(value), high = static_cast<char>(value >> 8U);
    return processor == mips ? std::string{high, low} : std::string{low, high};
  }

  std::string real(double value) const {
    auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(value));
    if (processor == dec && value != 0) bits += 2U << 23U;
    return processor == intel ? word(bits) + word(bits >> 16U) : word(bits >> 16U) + word(bits);
  }

  std::string record(char group, const std::string& name, const std::string& body) const {
    return std::string{static_cast<char>(name.size()), group} + name + word(body.size() + 3) +
           body + '\0';
  }

  std::string texts(const std::string& name, const std::vector<std::string>& all) const {
    constexpr std::size_t width = 16, most = 255;
    std::string records;
    for (std::size_t first = 0; first < all.size(); first += most) {
      const std::size_t count = std::min(all.size() - first, most);
      std::string body{'\xff', 2, width, static_cast<char>(count)};
      for (std::size_t i = first; i < first + count; ++i)
        body.append(all[i]).append(width - all[i].size(), ' ');
      records += record(1, first == 0 ? name : name + std::to_string(first / most + 1), body);
    }
    return records;
  }

  std::string bytes() const {
    const std::string two_words{2, 1, 2};
    std::string parameters =
        std::string{1, 0x50, 0, static_cast<char>(processor)} + texts("LABELS", labels) +
        texts("UNITS", {units}) + texts("Y_SCREEN", {up}) + texts("ANGLES", angles) +
        record(-1, "POINT", "") + record(-2, "TRIAL", "") +
        record(2, "ACTUAL_START_FIELD", two_words + word(1) + word(0)) +
        record(2, "ACTUAL_END_FIELD", two_words + word(frames.size()) + word(frames.size() >> 16U));
    parameters.resize((parameters.size() / 512 + 1) * 512);
    parameters[2] = static_cast<char>(parameters.size() / 512);
    std::string file = std::string{2, 0x50} + word(frames.front().size()) + word(2) + word(1) +
                       word(std::min<std::size_t>(frames.size(), 65535)) + word(0) + real(scale) +
                       word(2 + parameters.size() / 512) + word(1) + real(rate_hz);
    file.resize(512);
    file += parameters;
    const auto put = [&](double value, double step) {
      file += scale < 0 ? real(value) : word(static_cast<std::size_t>(std::lround(value / step)));
    };
    for (const Frame& frame : frames) {
      for (const std::optional<glm::dvec3>& point : frame) {
        for (int axis = 0; axis < 3; ++axis) put(point.value_or(glm::dvec3(scale))[axis], scale);
        put(point ? 1 : -1, 1);
      }
      for (const double sample : {7, -7}) put(sample, 1);
    }
    return file;
  }
};

}  // namespace animac::test
