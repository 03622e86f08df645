#include "load/formats/controls/knob_reader.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>

#include "core/base/audio_feed.hpp"

namespace animac {
namespace {

using Type = TomlValue::Type;

constexpr auto encodings = std::to_array<std::string_view>({"twos", "offset", "sign"});
constexpr auto modes =
    std::to_array<std::string_view>({"velocity", "hold", "toggle"});  // as `KnobMode`

bool is_on(const TomlValue& value) { return value.boolean().value_or(false); }

void read_source(const TomlValue& table, Knob& knob) {
  std::string_view named;
  const auto take = [&](std::string_view key, Source source, std::optional<int> number) {
    if (!named.empty()) {
      table[key].error(fmt::format("this control has both {} and {}", named, key),
                       "give each a [[control]] of its own");
    }
    named = key;
    knob.source = source;
    knob.number = number.value_or(source == Source::voltage ? 1 : 0);
  };
  const bool pressure = is_on(table["pressure"]);
  if (const TomlValue cc = table["cc"]) take("cc", Source::cc, cc.integer(0, 127));
  if (const TomlValue nrpn = table["nrpn"]) take("nrpn", Source::nrpn, nrpn.integer(0, 16383));
  if (const TomlValue note = table["note"]) {
    take("note", pressure ? Source::key_pressure : Source::note, note.integer(0, 127));
  } else if (pressure) {
    take("pressure", Source::pressure, 0);
  }
  if (is_on(table["bend"])) take("bend", Source::bend, 0);
  if (const TomlValue program = table["program"]; program.type() == Type::boolean) {
    if (is_on(program)) take("program", Source::any_program, 0);
  } else if (program) {
    take("program", Source::program, program.integer(0, 127));
  }
  if (const TomlValue input = table["input"])
    take("input", Source::voltage, input.integer(1, max_inputs));
  if (const TomlValue axis = table["axis"]) take("axis", Source::axis, axis.integer(1, 128));
  if (const TomlValue button = table["button"])
    take("button", Source::button, button.integer(1, 128));
  if (named.empty()) table.required("cc", "16");
}

void read_bits(const TomlValue& bits, Knob& knob) {
  const auto count = bits.number();
  if (!count) return;
  if (count != 7 && count != 14)
    return bits.error(fmt::format("bits cannot be {}", *count), "use 7 or 14");
  if (count == 7 && knob.source == Source::nrpn) knob.source = Source::nrpn_coarse;
  if (count == 7 || has_14_bits(knob.source)) return;
  if (knob.source == Source::cc && knob.number < 32) {
    knob.source = Source::cc_pair;
  } else {
    bits.error("only cc 0 to 31 and nrpn can have 14 bits",
               "name the first of the pair, or remove bits");
  }
}

KnobMode read_response(const TomlValue& table, Source source) {
  const TomlValue encoder = table["encoder"];
  const auto mode = table["mode"].choice(modes);
  if (const auto encoding = encoder.choice(encodings)) {
    if (source != Source::cc && source != Source::nrpn_coarse)
      encoder.error("an encoder sends a cc of 7 bits", "give its cc, and no bits");
    if (mode) encoder.error("an encoder has no mode", "remove one or the other");
    return static_cast<KnobMode>(static_cast<std::size_t>(KnobMode::twos) + *encoding);
  }
  if (mode) return static_cast<KnobMode>(*mode);
  return source == Source::note || source == Source::button ? KnobMode::hold : KnobMode::position;
}

void read_span(const TomlValue& value, Control& control) {
  const std::vector<TomlValue> ends = value.list();
  if (value.type() != Type::list) return;
  const auto end = [&](std::size_t i) {
    return static_cast<float>(ends[i].number(-1, 1).value_or(i));
  };
  if (control.knob.source != Source::voltage) {
    value.error("span is for an input", "use range for the values that a knob gives");
  } else if (ends.size() != 2 || end(0) == end(1)) {
    value.error("a span has two different ends", "write it like [0, 0.5], in shares of full scale");
  } else {
    control.span = {end(0), end(1)};
  }
}

}  // namespace

Control read_knob(const TomlValue& table) {
  Control control;
  Knob& knob = control.knob;
  read_source(table, knob);
  read_bits(table["bits"], knob);
  read_span(table["span"], control);
  control.knob_mode = read_response(table, knob.source);
  if (knob.source == Source::voltage) {
    if (control.knob_mode != KnobMode::position) knob.source = Source::gate;
    for (const char* key : {"channel", "port"})
      table.reject_key(key, fmt::format("an input has no MIDI {}", key), "remove it");
    return control;
  }
  if (is_joystick(knob.source)) {
    if (const auto joystick = table["joystick"].integer(1, 16))
      knob.channels = only_channel(*joystick);
    for (const char* key : {"channel", "port"})
      table.reject_key(key, fmt::format("a joystick has no MIDI {}", key),
                       "use joystick = 1 for the first");
    return control;
  }
  if (const auto channel = table["channel"].integer(1, 16)) knob.channels = only_channel(*channel);
  control.port = table["port"].text().value_or("");
  return control;
}

std::string knob_text(const Control& control) {
  const Knob& knob = control.knob;
  // In the order of Source.
  constexpr auto lines = std::to_array<std::string_view>(
      {"cc = {}", "cc = {}\nbits = 14", "nrpn = {}", "nrpn = {}\nbits = 7", "note = {}",
       "note = {}\npressure = true", "pressure = true", "bend = true", "program = {}",
       "program = true", "axis = {}", "button = {}", "input = {}", "input = {}"});
  std::string text =
      fmt::format(fmt::runtime(lines.at(static_cast<std::size_t>(knob.source))), knob.number) +
      '\n';
  if (knob.channels.count() == 1)
    text += fmt::format("{} = {}\n", is_joystick(knob.source) ? "joystick" : "channel",
                        std::countr_zero(knob.channels.to_ulong()) + 1);
  if (!control.port.empty()) text += fmt::format("port = {}\n", toml_quoted(control.port));
  const auto knob_mode = static_cast<std::size_t>(control.knob_mode);
  if (control.is_encoder())
    return text + fmt::format("encoder = \"{}\"\n", encodings.at(knob_mode - modes.size()));
  return control.knob_mode == KnobMode::position
             ? text
             : text + fmt::format("mode = \"{}\"\n", modes.at(knob_mode));
}

}  // namespace animac
