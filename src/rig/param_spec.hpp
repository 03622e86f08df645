#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace animac {

enum class Kind { number, angle, choice };
enum class Unit { none, length, ratio, degrees, hertz, turns, seconds, beats };
enum class Wrap { none, positive /* [0, 360) */, centred /* (-180, 180] */ };

struct Range {
  float min, max;
};

// One row of the parameter table. Files, --set, controls and views all work from these rows, so a
// new parameter is a new row and nothing else needs to learn its name.
struct ParamSpec {
  std::string_view path;  // '*' stands for the name of a bone, an oscillator or a follower
  Kind kind;
  Unit unit;
  float default_value;
  Range travel;  // what a knob spans unless told otherwise
  Range limits;  // what the value can be at all
  std::string_view about;
  Wrap wrap = Wrap::none;
  // Words for the values 0, 1, ... A choice has one for each; a number may have some, like "auto".
  std::span<const std::string_view> words = {};
  int since = 1;  // the first version of the control tape that holds it

  constexpr std::string_view group() const { return path.substr(0, path.find('.')); }
  constexpr std::string_view field() const { return path.substr(path.rfind('.') + 1); }

  // Whether it is part of a pose, which scenes store. The rest belong to the evening.
  constexpr bool is_pose() const {
    return group() != "clock" && group() != "beam" && group() != "tempo" && group() != "morph";
  }

  // The nearest value that it can have: wrapped, limited, and whole for a choice. NaN gives the
  // default.
  float admit(double value) const noexcept;

  // The value of one of `words`, in any letter case.
  std::optional<float> value_of(std::string_view word) const;

  // As a user would write it: a word, or nine significant digits.
  std::string format(float value) const;
};

enum class Hide { all, back, none };
enum class Scan { automatic, spin, front };
enum class Route { automatic, written };
enum class Joint { absolute, relative };
enum class Shape { sine, triangle, saw, square, noise, walk };

namespace spec {

inline constexpr float vast = 1e30F;
inline constexpr Range any{-vast, vast};
inline constexpr Range not_negative{0, vast};

constexpr ParamSpec number(std::string_view path, Unit unit, float default_value, Range travel,
                           Range limits, std::string_view about,
                           std::span<const std::string_view> words = {}) {
  return {path, Kind::number, unit, default_value, travel, limits, about, Wrap::none, words};
}

constexpr ParamSpec position(std::string_view path, std::string_view about) {
  return number(path, Unit::length, 0, {-1, 1}, any, about);
}

constexpr ParamSpec share(std::string_view path, float default_value, std::string_view about) {
  return number(path, Unit::ratio, default_value, {0, 1}, {0, 1}, about);
}

constexpr ParamSpec angle(std::string_view path, Range travel, Wrap wrap, std::string_view about) {
  return {path, Kind::angle, Unit::degrees, 0, travel, any, about, wrap};
}

constexpr ParamSpec choice(std::string_view path, std::span<const std::string_view> words,
                           std::string_view about) {
  const Range all{0, static_cast<float>(words.size() - 1)};
  return {path, Kind::choice, Unit::none, 0, all, all, about, Wrap::none, words};
}

// In the order of the enums above. A file may write "off" and "on" as false and true.
inline constexpr auto hide_words = std::to_array<std::string_view>({"all", "back", "none"});
inline constexpr auto scan_words = std::to_array<std::string_view>({"auto", "spin", "front"});
inline constexpr auto route_words = std::to_array<std::string_view>({"auto", "written"});
inline constexpr auto joint_words = std::to_array<std::string_view>({"absolute", "relative"});
inline constexpr auto shape_words =
    std::to_array<std::string_view>({"sine", "triangle", "saw", "square", "noise", "walk"});
inline constexpr auto switch_words = std::to_array<std::string_view>({"off", "on"});
inline constexpr auto auto_word = std::to_array<std::string_view>({"auto"});

// clang-format off
inline constexpr std::array rig_rows{
    number("clock.refresh", Unit::hertz, 48, {12, 120}, {12, 120}, "Frames drawn in a second"),
    number("clock.turns", Unit::turns, 0, {16, 1024}, {0, 65536}, "Turns of the skin in a frame", auto_word),
    choice("clock.interlace", switch_words, "Draws every other frame between the lines of the last"),
    position("navel.x", "Where the figure stands: to the right"),
    position("navel.y", "Where the figure stands: up"),
    position("navel.z", "Where the figure stands: toward the eye"),
    angle("camera.yaw", {-180, 180}, Wrap::none, "Turns the scene about the vertical"),
    angle("camera.pitch", {-90, 90}, Wrap::none, "Tips the top of the scene toward the eye"),
    angle("camera.roll", {-180, 180}, Wrap::none, "Turns the picture anticlockwise"),
    number("camera.zoom", Unit::ratio, 1, {0, 2}, any, "Size of the picture"),
    number("camera.perspective", Unit::ratio, 0, {0, 0.8F}, any, "One over the eye's distance; 0 is flat"),
    position("camera.pan_x", "Slides the picture to the right"),
    position("camera.pan_y", "Slides the picture up"),
    choice("beam.hide", hide_words, "Hides all that is behind a solid, each bone's far side, or nothing"),
    choice("beam.scan", scan_words, "Draws skin in whole turns, or to and fro over its near side"),
    choice("beam.route", route_words, "Picks the order of the bones, or keeps the file's"),
    share("beam.flyback", 0, "Brightness of the jumps between bones"),
    share("beam.brightness", 1, "Brightness of the whole picture"),
    choice("beam.blackout", switch_words, "Darkens the picture, while all else plays on"),
    number("tempo.bpm", Unit::none, 120, {40, 200}, {10, 1000}, "Beats in a minute, until a clock or a tap sets them"),
    number("morph.time", Unit::seconds, 1, {0, 8}, {0, 3600}, "How long a scene takes to arrive, unless it has its own time"),
};

inline constexpr std::array bone_rows{
    angle("bone.*.theta", {0, 360}, Wrap::positive, "Heading, from +X toward +Z"),
    angle("bone.*.phi", {-180, 180}, Wrap::centred, "Angle from +Y"),
    number("bone.*.r", Unit::length, 0, {0, 0.5F}, not_negative, "Radius of the skin; 0 draws a line"),
    number("bone.*.length", Unit::length, 0, {0, 1}, not_negative, "Length"),
    angle("bone.*.twist", {-180, 180}, Wrap::centred, "Turn about its own axis"),
    position("bone.*.x", "Offset of its start from its parent's end"),
    position("bone.*.y", "Offset of its start from its parent's end"),
    position("bone.*.z", "Offset of its start from its parent's end"),
    share("bone.*.brightness", 1, "Brightness; at 0 it still hides what is behind it"),
    choice("bone.*.joint", joint_words, "Measures angles and offset in the world's axes, or its parent's"),
};

inline constexpr std::array oscillator_rows{
    number("oscillator.*.rate", Unit::hertz, 0, {0, 4}, {-1000, 1000}, "Cycles in a second"),
    number("oscillator.*.depth", Unit::none, 0, {0, 90}, any, "Swing to each side, in its target's unit"),
    angle("oscillator.*.phase", {0, 360}, Wrap::none, "Where in its cycle it starts"),
    angle("oscillator.*.spread", {-180, 180}, Wrap::none, "Phase added for each further target"),
    number("oscillator.*.beats", Unit::beats, 0, {0, 8}, {0, 4096}, "Length of a cycle, locked to the tempo; 0 goes by the rate"),
    choice("oscillator.*.shape", shape_words, "Its wave"),
};

inline constexpr std::array follower_rows{
    number("follower.*.depth", Unit::none, 0, {0, 90}, any, "What a full-scale sound adds, in its target's unit"),
    number("follower.*.gain", Unit::ratio, 1, {0, 16}, {0, 1000}, "Turns the sound up before it is measured"),
    number("follower.*.attack", Unit::seconds, 0.01F, {0, 0.5F}, {0, 60}, "How slowly it rises"),
    number("follower.*.release", Unit::seconds, 0.15F, {0, 2}, {0, 60}, "How slowly it falls"),
};
// clang-format on

}  // namespace spec

// A row's place among its kind, found when compiling: a misspelt path does not build.
template <const auto& Rows>
struct RowName {
  consteval RowName(const char* path) {
    while (Rows.at(index).path != path) ++index;
  }
  std::size_t index = 0;
};

using RigParam = RowName<spec::rig_rows>;                // "camera.yaw"
using BoneParam = RowName<spec::bone_rows>;              // "bone.*.phi"
using OscillatorParam = RowName<spec::oscillator_rows>;  // "oscillator.*.rate"
using FollowerParam = RowName<spec::follower_rows>;      // "follower.*.depth"

}  // namespace animac
