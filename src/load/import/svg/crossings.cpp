#include "load/import/svg/crossings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/vec2.hpp>
#include <numbers>

#include "load/text/parse_number.hpp"

namespace animac::svg {
namespace {

struct Chord {
  glm::dvec2 from, to;

  double side_of(const glm::dvec2& point) const {
    return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
  }
  bool parts(const Chord& other) const { return side_of(other.from) * side_of(other.to) < 0; }
};

// An arc's two flags are single digits, which need nothing between them.
double take_argument(std::string_view& data, bool is_flag) {
  data.remove_prefix(std::min(data.find_first_not_of(", \t\r\n"), data.size()));
  if (!is_flag) return take_number(data).value_or(0);
  data.remove_prefix(data.empty() ? 0 : 1);
  return 0;
}

// A list of points reads as path data whose command is already "L".
std::vector<Chord> chords_of(std::string_view data) {
  constexpr std::string_view commands = "MLHVCSQTAZmlhvcsqtaz";
  constexpr std::array<int, 10> before_the_end{0, 0, 0, 0, 4, 2, 2, 0, 5, 0};  // of its arguments
  std::vector<Chord> chords;
  glm::dvec2 pen{0};
  glm::dvec2 start{0};
  for (std::size_t command = commands.find('L'); !data.empty();) {
    const std::size_t kind = command % before_the_end.size();
    const char letter = commands[kind];
    if (std::string_view number = data; letter == 'Z' || !take_number(number)) {
      if (letter == 'Z') pen = start;
      if (commands.find(data[0]) < commands.size()) command = commands.find(data[0]);
      data.remove_prefix(1);
      continue;
    }
    for (int i = 0; i < before_the_end[kind]; ++i) take_argument(data, letter == 'A' && i >= 3);
    const glm::dvec2 origin = command == kind ? glm::dvec2(0) : pen;
    const glm::dvec2 from = pen;
    if (letter != 'V') pen.x = origin.x + take_argument(data, false);
    if (letter != 'H') pen.y = origin.y + take_argument(data, false);
    if (letter == 'M') {
      start = pen;
      ++command;  // more points are lines
    } else {
      chords.push_back({from, pen});
    }
  }
  return chords;
}

}  // namespace

double estimate_self_crossings(const Node& node) {
  constexpr std::size_t trials_per_chord = 8;
  const std::vector<Chord> chords = chords_of(node.attribute(node.name == "path" ? "d" : "points"));
  const auto count = static_cast<double>(chords.size());
  double hits = 0;
  double share = 0;  // steps by the golden ratio, to spread the trials evenly
  for (const Chord& chord : chords) {
    for (std::size_t trial = 0; trial < trials_per_chord; ++trial) {
      share += std::numbers::phi;
      share -= std::floor(share);
      const Chord& other = chords[static_cast<std::size_t>(share * count)];
      if (chord.parts(other) && other.parts(chord)) ++hits;
    }
  }
  return hits * count / (2 * trials_per_chord);
}

}  // namespace animac::svg
