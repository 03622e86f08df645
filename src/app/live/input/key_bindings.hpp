#pragma once

#include <array>
#include <string_view>

#include "app/live/input/key.hpp"
#include "app/live/input/key_controls.hpp"

namespace animac {

// A line of help.
struct Hint {
  std::string_view keys, effect;
};

// The keys that adjust one parameter. A choice needs only `more`.
struct ParamKeys {
  int less, more;
  KeyParam key_param;
  Hint hint;
};

// None is next to q, which ends the show.
// clang-format off
inline constexpr auto param_keys = std::to_array<ParamKeys>({
    {key::left, key::right, {BoneParam("bone.*.theta"), 5},          {"left right", "turn it (theta)"}},
    {key::up, key::down,    {BoneParam("bone.*.phi"), 5},            {"up down", "tilt it (phi)"}},
    {'-', '+',              {BoneParam("bone.*.r"), 0.005F},         {"- +", "thickness (R)"}},
    {'n', 'm',              {BoneParam("bone.*.length"), 0.01F},     {"n m", "its length"}},
    {'t', 'y',              {BoneParam("bone.*.twist"), 5},          {"t y", "its twist"}},
    {'j', 'l',              {RigParam("camera.yaw"), 5},             {"j l", "camera yaw"}},
    {'i', 'k',              {RigParam("camera.pitch"), 5},           {"i k", "camera pitch"}},
    {'o', 'u',              {RigParam("camera.roll"), 5},            {"u o", "camera roll"}},
    {'z', 'x',              {RigParam("camera.zoom"), 0.05F},        {"z x", "zoom"}},
    {'c', 'v',              {RigParam("camera.perspective"), 0.05F}, {"c v", "perspective"}},
    {',', '.',              {RigParam("clock.refresh"), 2},          {", .", "refresh"}},
    {0, 'h',                {RigParam("beam.hide")},                 {"h", "what is hidden"}},
    {0, 'b',                {RigParam("beam.scan")},                 {"b", "beam's scan"}},
    {0, 'g',                {RigParam("beam.route")},                {"g", "beam's route"}},
});
// clang-format on

struct CommandKey {
  int key;
  CommandType type;
};

inline constexpr auto command_keys = std::to_array<CommandKey>({
    {' ', CommandType::blackout},
    {'e', CommandType::tap},
    {';', CommandType::previous_bank},
    {'\'', CommandType::next_bank},
    {key::page_up, CommandType::previous_rig},
    {key::page_down, CommandType::next_rig},
    {'*', CommandType::record},
    {'!', CommandType::key},
    {'~', CommandType::run_keys},
    {':', CommandType::keys_back},
    {'"', CommandType::keys_on},
});

// Keys that apply while a tape is loaded.
struct TapeKey {
  int key;
  ControlCommand command;
};

inline constexpr auto tape_keys = std::to_array<TapeKey>({
    {'/', {CommandType::play}},
    {'\\', {CommandType::reverse}},
    {'|', {CommandType::rewind}},
    {'<', {CommandType::previous_frame}},
    {'>', {CommandType::next_frame}},
    {'{', {.type = CommandType::skip, .amount = -1}},
    {'}', {.type = CommandType::skip, .amount = 1}},
    {'$', {CommandType::slower}},
    {'%', {CommandType::faster}},
    {'(', {CommandType::loop_start}},
    {')', {CommandType::loop_end}},
    {'@', {CommandType::loop}},
    {'&', {CommandType::arm}},
    {'#', {CommandType::disarm}},
    {'^', {CommandType::touch}},
    {key::backspace, {CommandType::undo}},
});

inline constexpr auto tape_hints = std::to_array<Hint>({
    {"/", "play, pause"},
    {"&", "arm the limb"},
    {"< >", "single frames"},
    {"{ }", "scrub"},
    {"( ) @", "loop"},
    {"backspace", "undo a layer"},
    {"|", "rewind"},
    {"\\", "reverse"},
    {"$ %", "slower, faster"},
    {"^", "touch mode"},
    {"#", "disarm all"},
});

// All the help, in the order in which it is shown.
inline constexpr auto all_hints = [] {
  constexpr auto others = std::to_array<Hint>({
      {"F1-12 d1-9", "recall a scene"},
      {"s 1-9", "store a scene"},
      {"space", "blackout"},
      {"e", "tap the tempo"},
      {"; '", "bank"},
      {"PgUp PgDn", "set list"},
      {"enter", "learn a knob"},
      {"*", "record"},
      {"! ~ : \"", "key; run, step"},
      {"f", "fine steps"},
      {"0", "reset the bone"},
      {"r", "reset everything"},
      {"p", "panel of values"},
      {"?", "these keys"},
      {"q", "fade out and quit"},
  });
  std::array<Hint, 1 + param_keys.size() + others.size()> hints{{{"tab [ ] 1-9", "choose a bone"}}};
  std::size_t next = 1;
  for (const ParamKeys& keys : param_keys) hints[next++] = keys.hint;
  for (const Hint& hint : others) hints[next++] = hint;
  return hints;
}();

// For the bottom line. The most needed come first, since a narrow terminal loses the last.
inline constexpr auto main_hints = std::to_array<Hint>({
    {"q", "quit"},
    {"?", "keys"},
    {"tab", "bone"},
    {"arrows", "theta, phi"},
    {"- +", "R"},
    {"ijkl", "camera"},
    {"r", "reset"},
    {"enter", "learn"},
    {"h", "hide"},
    {"z x", "zoom"},
    {", .", "refresh"},
});

}  // namespace animac
