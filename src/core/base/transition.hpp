#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace animac {

// How the picture goes from one piece of a show to the next.
enum class TransitionKind : std::uint8_t { cross, zoom, draw, morph };

inline constexpr auto transition_words =
    std::to_array<std::string_view>({"cross", "zoom", "draw", "morph"});

struct Transition {
  TransitionKind kind = TransitionKind::cross;
  double fade_s = 0;  // 0 is a cut

  bool operator==(const Transition&) const = default;
};

// A transition in one frame.
struct TransitionState {
  TransitionKind kind = TransitionKind::cross;
  float progress = 1;         // 0 is the piece that is leaving, and 1 the one that is arriving
  bool shares_notes = false;  // one voice can play for both
};

}  // namespace animac
