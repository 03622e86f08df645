#pragma once

#include <bitset>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/midi_message.hpp"
#include "core/control/control_command.hpp"
#include "core/control/control_input.hpp"
#include "core/rig/rig.hpp"

namespace animac {

inline constexpr std::size_t max_controls = 65536;  // after targets are expanded

using ChannelSet = std::bitset<16>;
using PortSet = std::bitset<max_midi_ports>;
inline constexpr ChannelSet any_channel{0xffff};
inline constexpr PortSet any_port{0xffff};

// Channels count from 1, as controllers do.
constexpr ChannelSet only_channel(int channel) noexcept { return {1ULL << (channel - 1)}; }

// One physical knob, fader, key or jack.
struct Knob {
  int number = 0;
  ChannelSet channels = any_channel;
  Source source = Source::cc;
  PortSet ports = any_port;
};

// How a control's output meets the value that is already there.
enum class Blend { replace, add, multiply };

// What a knob does when its position and the parameter's value disagree.
enum class Takeover { jump, pickup, scale };
inline constexpr double pickup_tolerance = 3.0 / 128;  // of a knob's travel

// How a knob's messages are read. The last three are endless encoders.
enum class KnobMode { position, hold, toggle, twos, offset, sign };

// The rig, map or show that some controls were read from.
struct ControlFile {
  std::string name, text;
};

// Binds a knob to one parameter, or to a command. A target that matches many parameters expands to
// a control for each, and so does one that follows the bank or the selected bone.
struct Control {
  static constexpr float default_smooth_s = 0.02F;

  Knob knob;
  ParamId target = 0;
  float first = 0;  // the output at 0; 64 gives the middle
  float last = 1;   // the output at 127
  Blend blend = Blend::replace;
  float smooth_s = default_smooth_s;

  Takeover takeover = Takeover::jump;
  KnobMode knob_mode = KnobMode::position;
  float curve = 1;       // a power; above 1 is finer near the start, or round a centre of 0
  float step = 0;        // of an encoder's tick
  bool endless = false;  // whether an encoder may leave the range
  Range span{-1, 1};     // the voltages, as fractions of full scale, for `first` and `last`
  bool feedback = false;

  int bank = 0;  // it acts only in this bank, and only while this bone is selected; 0 is always
  int bone = 0;
  int layer = 0;                          // a knob drives only the highest layer that binds it
  std::string port;                       // part of a port name, which determines `knob.ports`
  std::optional<ControlCommand> command;  // instead of the target

  std::shared_ptr<const ControlFile> file;  // none for the default map
  int table = 0;                            // which [[control]] of it, from 0

  bool is_encoder() const noexcept { return knob_mode >= KnobMode::twos; }

  // From a knob position (0 to 1) to the output, and back.
  double output_at(double normalized) const noexcept;
  double normalized_at(double output) const noexcept;
};

// For a rig with no controls: channel n controls bone n, and 64 gives the bone's rest values.
std::vector<Control> default_controls(const Rig& rig);

// Notes that they come from this file.
void set_file(std::vector<Control>& controls, const std::string& name, const std::string& text);

// `under` with `over` laid on top: for the same knob, `over` wins.
std::vector<Control> overlay(std::vector<Control> under, const std::vector<Control>& over);

}  // namespace animac
