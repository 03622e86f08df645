#include "app/edit/knob_guess.hpp"

#include <algorithm>
#include <vector>

namespace animac {
namespace {

// An encoder keeps repeating the same code, which an absolute knob seldom does.
KnobMode guess_mode(const std::vector<int>& codes) {
  const auto all = [&](auto fits) { return std::ranges::all_of(codes, fits); };
  constexpr int fastest = 15;  // ticks in one message
  const auto is_small = [](int code) { return code >= 1 && code <= fastest; };
  std::size_t repeats = 0;
  for (std::size_t i = 1; i < codes.size(); ++i) repeats += codes[i] == codes[i - 1] ? 1 : 0;
  if (4 * repeats >= codes.size()) {
    if (all([&](int code) { return is_small(code) || is_small(128 - code); }))
      return KnobMode::twos;
    if (all([&](int code) { return is_small(std::abs(code - 64)); })) return KnobMode::offset;
    if (all([&](int code) { return is_small(code % 64); })) return KnobMode::sign;
  }
  return all([](int code) { return code == 0 || code == 127; }) ? KnobMode::hold
                                                                : KnobMode::position;
}

}  // namespace

std::optional<Control> guess_knob(std::span<const ControlInput> inputs) {
  const auto codes_of = [&](int cc) {
    std::vector<int> codes;
    for (const ControlInput& input : inputs) {
      if (input.source == Source::cc && input.number == cc) codes.push_back(input.position);
    }
    return codes;
  };
  // A motor fader sends a note when it is touched, and a key sends pressure after its note. A
  // program change may follow a bank select.
  for (const Source source : {Source::program, Source::nrpn_coarse, Source::bend, Source::cc,
                              Source::note, Source::pressure, Source::button, Source::axis}) {
    const auto found = std::ranges::find(inputs, source, &ControlInput::source);
    if (found == inputs.end()) continue;
    Control control{.knob = {found->number, only_channel(found->channel), source}};
    Knob& knob = control.knob;
    if (source == Source::axis) {  // a stick moves two axes at once; take the one moved farther
      const auto reach = [](const ControlInput& input) {
        return std::abs(input.normalized() - 0.5);
      };
      knob.number = std::ranges::max(inputs, {}, reach).number;
    }
    if (source == Source::note || source == Source::button) control.knob_mode = KnobMode::hold;
    if (source == Source::nrpn_coarse && !codes_of(38).empty()) knob.source = Source::nrpn;
    if (source != Source::cc) return control;

    const int high = knob.number % 32;
    if (knob.number < 64 && !codes_of(high).empty() && !codes_of(high + 32).empty()) {
      knob.source = Source::cc_pair;
      knob.number = high;
    } else {
      control.knob_mode = guess_mode(codes_of(knob.number));
    }
    return control;
  }
  return std::nullopt;
}

// An encoder is given time to be turned both ways, which reveals its encoding.
std::optional<Control> settled_knob(std::span<const ControlInput> inputs,
                                    std::chrono::steady_clock::time_point first,
                                    std::chrono::steady_clock::time_point last) {
  using namespace std::chrono_literals;
  const auto now = std::chrono::steady_clock::now();
  std::optional<Control> guess = guess_knob(inputs);
  if (!guess) return std::nullopt;
  const bool is_enough = guess->is_encoder()
                             ? now - last > 700ms || now - first > 3s
                             : now - last > 400ms || (now - first > 250ms && inputs.size() >= 8);
  return is_enough ? guess : std::nullopt;
}

}  // namespace animac
