#include "load/formats/tracker_setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "core/base/diagnostic.hpp"
#include "core/base/message_format.hpp"
#include "load/text/parse_number.hpp"
#include "load/text/words.hpp"

namespace animac {
namespace {

// In the order of BodyPart, and then the pairs.
constexpr auto body_part_words = std::to_array<std::string_view>(
    {"trunk", "head", "left_arm", "right_arm", "left_leg", "right_leg", "face", "arms", "legs"});

std::bitset<body_parts> parse_body_parts(std::string_view text) {
  std::bitset<body_parts> parts;
  do {
    const std::string_view word = take_until(text, '+');
    const auto found = static_cast<std::size_t>(std::ranges::find(body_part_words, word) -
                                                body_part_words.begin());
    if (found == body_part_words.size())
      throw UsageError(fmt::format("a tracker has no part {}", in_quotes(word)),
                       "use " + one_of(body_part_words));
    const std::size_t part = word == "arms"   ? std::size_t{left_arm_part}
                             : word == "legs" ? std::size_t{left_leg_part}
                                              : found;
    parts.set(part).set(found < body_parts ? part : twin_part(part));
  } while (!text.empty());
  return parts;
}

double tracker_number(std::string_view key, std::string_view text, double min, double max,
                      bool is_whole) {
  const std::optional<double> number = parse_number(text);
  if (!number || *number < min || *number > max || (is_whole && *number != std::floor(*number))) {
    throw UsageError(
        fmt::format("a tracker cannot have {} of {}", key, in_quotes(text)),
        fmt::format("give a {}number from {} to {}", is_whole ? "whole " : "", min, max));
  }
  return *number;
}

// Whether its host is one is known only on listening there.
bool ends_with_port(std::string_view where) {
  where.remove_prefix(where.rfind(':') + 1);
  std::uint16_t port = 0;
  const auto [end, error] = std::from_chars(where.data(), where.data() + where.size(), port);
  return error == std::errc{} && end == where.data() + where.size();
}

}  // namespace

TrackerSetup parse_tracker(std::string_view text, std::size_t place) {
  TrackerSetup setup{std::string(take_until(text, ',')), {.figure = place}};
  if (!ends_with_port(setup.where)) {
    throw UsageError(fmt::format("{} is no place to listen for VMC", in_quotes(setup.where)),
                     "give a port, such as 39539, or HOST:PORT, such as 0.0.0.0:39539");
  }
  while (!text.empty()) {
    std::string_view value = take_until(text, ',');
    const std::string_view whole = value;
    const std::string_view key = take_until(value, '=');
    if (whole == "mirror") {
      setup.body.mirrors = true;
    } else if (key == "only") {
      setup.body.parts = parse_body_parts(value);
    } else if (key == "figure") {
      setup.body.figure =
          static_cast<std::size_t>(tracker_number("a figure", value, 1, max_live_figures, true)) -
          1;
    } else if (key == "smooth") {
      setup.body.smooth_deg = tracker_number("a smoothing", value, 0, max_smooth_deg, false);
    } else {
      throw UsageError(fmt::format("a tracker has no option {}", in_quotes(whole)),
                       "use mirror, only=PART+PART, figure=N or smooth=DEGREES");
    }
  }
  return setup;
}

std::string tracker_flag(const TrackerSetup& setup, std::size_t place) {
  const BodySettings& body = setup.body;
  std::string text = setup.where;
  if (body.mirrors) text += ",mirror";
  const char* mark = ",only=";
  for (std::size_t part = 0; part < body_parts && !body.parts.all(); ++part) {
    if (body.parts[part]) text.append(std::exchange(mark, "+")).append(body_part_words[part]);
  }
  if (body.figure != place) text += fmt::format(",figure={}", body.figure + 1);
  if (body.smooth_deg != BodySettings{}.smooth_deg)
    text += fmt::format(",smooth={}", body.smooth_deg);
  return text;
}

}  // namespace animac
