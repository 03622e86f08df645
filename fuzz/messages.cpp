// Live input: MIDI, a harness's serial line and OSC.

#include <cmath>
#include <vector>

#include "app/live/input/osc_dispatcher.hpp"
#include "core/deck/mtc_decoder.hpp"
#include "devices/midi/bytes.hpp"
#include "devices/midi/serial_decoder.hpp"
#include "devices/osc/packet.hpp"
#include "devices/osc/pattern.hpp"
#include "sandbox.hpp"
#include "targets.hpp"

namespace animac::fuzz {
namespace {

// The rules of OSC 1.0, by plain backtracking.
bool reference_match(std::string_view pattern, std::string_view part) {
  if (pattern.empty()) return part.empty();
  const char first = pattern[0];
  std::string_view rest = pattern.substr(1);
  if (first == '*')
    return reference_match(rest, part) ||
           (!part.empty() && reference_match(pattern, part.substr(1)));
  if (first == '{') {
    if (rest.find('}') == std::string_view::npos) return false;
    const std::string list = std::string(take_until(rest, "}")) + ',';
    for (std::string_view choices = list; !choices.empty();) {
      const std::string_view choice = take_until(choices, ",");
      if (part.starts_with(choice) && reference_match(rest, part.substr(choice.size())))
        return true;
    }
    return false;
  }
  if (part.empty()) return false;
  if (first != '[')
    return (first == '?' || first == part[0]) && reference_match(rest, part.substr(1));
  if (rest.find(']') == std::string_view::npos) return false;
  const std::string_view set = take_until(rest, "]");
  const bool negated = set.starts_with('!');
  bool found = false;
  for (std::size_t i = negated ? 1 : 0; i < set.size(); ++i) {
    const char low = set[i];
    if (i + 2 < set.size() && set[i + 1] == '-') i += 2;
    found = found || (part[0] >= low && part[0] <= set[i]);
  }
  return found != negated && reference_match(rest, part.substr(1));
}

}  // namespace

// Messages, each after a byte that holds its size and, in its top bit, whether to render a frame.
void fuzz_midi(std::string_view bytes) {
  Processor engine(puppet(), low_rate_output());
  EventQueue& events = engine.add_sender();
  MtcDecoder code;
  const auto receive = [&](const MidiMessage& message) {
    events.push(Event{engine.now(), message});
    if (message.status != midi::time_code) return;
    const double time_s = code.receive(message.data1, message.data2 == 0).value_or(0);
    require(time_s >= 0 && time_s < 34 * 3600, "a time code is out of range");
  };
  for (int frames = 0; !bytes.empty();) {
    const unsigned head = take_bytes(bytes, 1);
    std::vector<std::uint8_t> sent(head % 16);
    for (std::uint8_t& byte : sent) byte = take_bytes(bytes, 1);
    read_sysex(sent, receive);
    if (const auto message = read_midi(sent); message && !is_ignorable_midi(sent))
      receive(*message);
    if (head >= 128 && ++frames < 4) play(engine, 1);
  }
  play(engine, 1);
}

void fuzz_serial(std::string_view bytes) {
  SerialDecoder decoder;
  for (const char byte : bytes) {
    const std::optional<SerialDecoder::Pair> pair = decoder.take(byte);
    if (!pair) continue;
    const auto [high, low] = *pair;
    require(high.kind() == midi::control_change && low.status == high.status && high.data1 < 32 &&
                low.data1 == high.data1 + 32 && high.data2 < 128 && low.data2 < 128,
            "noise was taken for something other than a sensor");
  }
}

void fuzz_osc(std::string_view bytes) {
  std::vector<char> packet(bytes.begin(), bytes.end());
  std::optional<Processor> engine;
  std::optional<SharedProcessor> shared;
  std::optional<OscDispatcher> dispatcher;
  bool is_heard = false;
  read_osc_packet(packet, [&](const OscMessage& message) {
    if (!dispatcher)
      dispatcher.emplace(shared.emplace(engine.emplace(puppet(), low_rate_output())), true);
    is_heard |= dispatcher->receive(message);
  });
  if (!engine || !is_heard) throw Error("nothing in this was heard", "");
  play(*engine, 1);
}

// A pattern, a slash, and a name.
void fuzz_pattern(std::string_view bytes) {
  const std::string_view pattern = take_until(bytes, "/");
  const bool fits = osc_matches(pattern, bytes);
  if (pattern.size() <= 12 && bytes.size() <= 8)
    require(fits == reference_match(pattern, bytes), "a pattern was misjudged");
}

}  // namespace animac::fuzz
