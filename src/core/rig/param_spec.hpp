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

  // Compares as floats, since a limit like 0.1F differs slightly from the 0.1 that a user writes.
  constexpr bool holds(double value) const noexcept {
    const auto near = static_cast<float>(value < -2e30 ? -2e30 : value > 2e30 ? 2e30 : value);
    return near >= min && near <= max;
  }
};

// One row of the parameter table. Files, --set, controls and views all work from these rows, so a
// new parameter is a new row and nothing else needs to learn its name.
struct ParamSpec {
  std::string_view path;  // '*' stands for the name of a bone, or of a member of another family
  Kind kind;
  Unit unit;
  float default_value;
  Range travel;  // the default range of a knob
  Range limits;  // the hard limits
  std::string_view about;
  Wrap wrap = Wrap::none;
  // Words for the values 0, 1, ... A choice has one for each; a number may have some, like "auto".
  std::span<const std::string_view> words = {};
  int since = 1;  // the first version of the control tape that holds it

  constexpr std::string_view group() const { return path.substr(0, path.find('.')); }
  constexpr std::string_view field() const { return path.substr(path.rfind('.') + 1); }

  // Whether it is part of a pose, which scenes store. The others apply to the whole session.
  constexpr bool is_pose() const {
    return group() != "clock" && group() != "beam" && group() != "tempo" && group() != "morph" &&
           group() != "depth" && group() != "keys" && path != "colour.pass" && !is_performance();
  }

  // The notes, how they arrive, and the master level: no scene should change these by chance.
  constexpr bool is_performance() const {
    return is_note() || path == "voice.notes" || path == "voice.channel" || path == "voice.bend" ||
           path == "voice.wheel" || path == "voice.choke" || path == "voice.level";
  }
  constexpr bool is_note() const { return since >= 3 && group() == "note"; }

  // The nearest valid value: wrapped, clamped, and rounded for a choice. NaN gives the default.
  float constrain(double value) const noexcept;

  // The value of one of `words`, in any letter case.
  std::optional<float> value_of(std::string_view word) const;

  // As a user would write it: a word, or nine significant digits.
  std::string format(float value) const;
};

enum class Hide { all, back, none };
enum class Scan { automatic, spin, front };
enum class Route { automatic, written };
enum class Joint { absolute, relative };
enum class MeshStyle { solid, wireframe, see_through };
enum class Opacity { automatic, off, on };
enum class BendWave { sine, triangle, saw, square, ramp };
enum class ColourPass { all, red, green, blue };
enum class DepthDisplay { flat, side_by_side, red_cyan, slit, sweep };
enum class Shape { sine, triangle, saw, square, noise, walk };
enum class NoteMode { off, mono, poly };
enum class ChordDisplay { sum, apart };

inline constexpr std::size_t max_notes = 8;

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

// These mark a row as added in a later version of the tape.
constexpr ParamSpec v2(ParamSpec row) {
  row.since = 2;
  return row;
}

constexpr ParamSpec v3(ParamSpec row) {
  row.since = 3;
  return row;
}

constexpr ParamSpec from(float default_value, ParamSpec row) {
  row.default_value = default_value;
  return row;
}

// In the order of the enums above. A file may write "off" and "on" as false and true.
inline constexpr auto hide_words = std::to_array<std::string_view>({"all", "back", "none"});
inline constexpr auto scan_words = std::to_array<std::string_view>({"auto", "spin", "front"});
inline constexpr auto route_words = std::to_array<std::string_view>({"auto", "written"});
inline constexpr auto joint_words = std::to_array<std::string_view>({"absolute", "relative"});
inline constexpr auto mesh_words =
    std::to_array<std::string_view>({"solid", "wireframe", "see_through"});
inline constexpr auto opaque_words = std::to_array<std::string_view>({"auto", "off", "on"});
inline constexpr auto shape_words =
    std::to_array<std::string_view>({"sine", "triangle", "saw", "square", "noise", "walk"});
inline constexpr auto wave_words =
    std::to_array<std::string_view>({"sine", "triangle", "saw", "square", "ramp"});
inline constexpr auto pass_words = std::to_array<std::string_view>({"all", "red", "green", "blue"});
inline constexpr auto display_words =
    std::to_array<std::string_view>({"flat", "side_by_side", "red_cyan", "slit", "sweep"});
inline constexpr auto note_words = std::to_array<std::string_view>({"off", "mono", "poly"});
inline constexpr auto chord_words = std::to_array<std::string_view>({"sum", "apart"});
inline constexpr auto switch_words = std::to_array<std::string_view>({"off", "on"});
inline constexpr auto auto_word = std::to_array<std::string_view>({"auto"});

// clang-format off
inline constexpr std::array rig_rows{
    number("clock.refresh", Unit::hertz, 48, {12, 120}, {12, 120}, "How often the figure is drawn each second; higher flickers less, with less detail"),
    number("clock.turns", Unit::turns, 0, {16, 1024}, {0, 65536}, "How many lines of skin are drawn; more look more solid", auto_word),
    choice("clock.interlace", switch_words, "Draws every other frame between the lines of the last, for a finer skin"),
    position("navel.x", "Moves the whole figure to the right, or left"),
    position("navel.y", "Moves the whole figure up, or down"),
    position("navel.z", "Moves the whole figure toward you, or away"),
    angle("camera.yaw", {-180, 180}, Wrap::none, "Turns the scene round, as on a turntable"),
    angle("camera.pitch", {-90, 90}, Wrap::none, "Tips the scene toward you, to look down on it"),
    angle("camera.roll", {-180, 180}, Wrap::none, "Turns the picture anticlockwise"),
    number("camera.zoom", Unit::ratio, 1, {0, 2}, any, "Makes the picture larger or smaller"),
    number("camera.perspective", Unit::ratio, 0, {0, 0.8F}, any, "Makes near things larger; 0 is flat, and 0.5 puts the eye 2 units away"),
    position("camera.pan_x", "Slides the picture to the right"),
    position("camera.pan_y", "Slides the picture up"),
    choice("beam.hide", hide_words, "Hides all that is behind a solid, each bone's far side, or nothing"),
    choice("beam.scan", scan_words, "Draws skin in whole turns, or to and fro over its near side"),
    choice("beam.route", route_words, "Draws the bones in the best order, or the file's"),
    share("beam.flyback", 0, "Shows the beam's jumps between bones"),
    share("beam.brightness", 1, "Brightness of the whole picture"),
    choice("beam.blackout", switch_words, "Darkens the picture, while all else plays on"),
    number("tempo.bpm", Unit::none, 120, {40, 200}, {10, 1000}, "The tempo, in beats a minute, until a clock or a tap changes it"),
    number("morph.time", Unit::seconds, 1, {0, 8}, {0, 3600}, "How long a scene takes to glide in, unless it has a time of its own"),
    v2(share("shade.light", 0, "Turns the light on: darkens the skin that faces away from it")),
    v2(from(130, angle("shade.theta", {0, 360}, Wrap::positive, "Walks the light round the figure: 0 is at the right, and 90 in front"))),
    v2(from(55, angle("shade.phi", {0, 180}, Wrap::centred, "Lowers the light: 0 is overhead, and 180 underneath"))),
    v2(share("shade.shine", 0, "Makes the skin glossy where it catches the light")),
    v2(number("shade.rounding", Unit::ratio, 0, {-1, 1}, {-1, 1}, "Darkens the skin toward its edges; below 0, toward its middle")),
    v2(number("shade.slope", Unit::ratio, 0, {-1, 1}, {-1, 1}, "Lights only steep relief and wrinkles; below 0, darkens them")),
    v2(number("shade.threshold", Unit::degrees, 20, {0, 90}, {0, 90}, "How steep relief and wrinkles must be for the slope to pick them out")),
    v2(share("shade.fog", 0, "Dims what is far away")),
    v2(share("shade.outline", 0, "Brightness of a line round each bone")),
    v2(number("shade.wobble", Unit::length, 0, {0, 0.03F}, {0, 0.1F}, "Thickens the outline by shaking the beam")),
    v2(share("shade.skin", 1, "Brightness of the skin; at 0 only the outline is drawn")),
    v2(choice("colour.pass", pass_words, "Shows one colour alone, for filming through a filter")),
    v2(share("colour.colouriser", 1, "How far a picture's greys are turned into the rig's colours")),
    v2(number("colour.soft", Unit::ratio, 0.1F, {0, 0.5F}, {0, 1}, "Softens the steps between those colours")),
    v2(choice("depth.display", display_words, "How the picture is shown in depth")),
    v2(number("depth.eyes", Unit::length, 1.3F, {-3, 3}, {-100, 100}, "Deepens the 3-D effect, by parting the eyes; below 0 swaps them")),
    v2(number("depth.distance", Unit::length, 12, {3, 30}, {0.1F, 1000}, "How far the viewer is from the screen")),
    v2(number("depth.rate", Unit::hertz, 29, {5, 60}, {0, 500}, "How fast the slit or the mirror swings")),
    v2(angle("depth.phase", {-180, 180}, Wrap::centred, "How far the slit or the mirror lags behind its drive")),
    v2(number("depth.swing", Unit::length, 0.8F, {0, 2}, {0, 100}, "How far the slit, or the mirror's image, goes each way")),
    v2(number("depth.gap", Unit::length, 2, {1, 6}, {0.1F, 1000}, "How far the slit is from the screen")),
    v2(number("depth.layers", Unit::none, 16, {4, 48}, {2, 64}, "How many depths the mirror shows")),
    v2(from(1, choice("keys.run", switch_words, "Plays the key frames from their start point, or holds them there"))),
    v2(number("keys.at", Unit::seconds, 0, {0, 10}, {-1e6F, 1e6F}, "Where the key frames start, or are held")),
    v2(number("keys.speed", Unit::ratio, 1, {0, 2}, {-100, 100}, "Plays the key frames faster or slower; below 0, backward")),
    v2(choice("keys.loop", switch_words, "Plays the key frames over and over")),
    v2(number("keys.length", Unit::seconds, 0, {0, 10}, {0, 1e6F}, "How long their loop is; 0 ends it at the last key frame")),
    v2(choice("keys.tempo", switch_words, "Times the key frames in beats, so that they follow the tempo")),
    v2(share("keys.weight", 1, "Fades from the rig's own pose to the key frames")),
    v2(number("keys.step", Unit::seconds, 0.5F, {0, 2}, {0, 3600}, "How far time moves on after you set a key frame")),
    v2(number("motion.exaggerate", Unit::ratio, 1, {0, 2}, {-10, 10}, "Makes every move larger or smaller; 0 holds the rig's own pose")),
    v3(choice("voice.notes", note_words, "Lets notes play the picture: one at a time, or up to eight")),
    v3(number("voice.channel", Unit::none, 0, {0, 16}, {0, 16}, "The MIDI channel of those notes; 0 is every one")),
    v3(number("voice.pitch", Unit::hertz, 0, {0, 880}, {0, 12000}, "Plays the picture while notes are off; 0 leaves it at its refresh")),
    v3(number("voice.attack", Unit::seconds, 0.005F, {0, 2}, {0, 60}, "Time for a note to grow to full size")),
    v3(number("voice.decay", Unit::seconds, 0.3F, {0, 4}, {0, 60}, "Time for it then to fall to the sustain")),
    v3(share("voice.sustain", 1, "Its size while it is held")),
    v3(number("voice.release", Unit::seconds, 0.05F, {0, 4}, {0, 60}, "Time for it to fall silent")),
    v3(number("voice.glide", Unit::seconds, 0, {0, 1}, {0, 60}, "Time to slide to a legato note in mono, or to a new voice.pitch")),
    v3(number("voice.bend", Unit::none, 2, {0, 12}, {0, 48}, "How far the pitch wheel bends, in semitones each way")),
    v3(number("voice.wheel", Unit::ratio, 0, {-1, 1}, {-1, 1}, "The pitch wheel, to which MIDI's pitch bend adds")),
    v3(share("voice.velocity", 1, "How far a soft note is smaller and quieter")),
    v3(share("voice.level", 1, "Master level: the loudness, and so the size, of the notes")),
    v3(choice("voice.chord", chord_words, "Adds a chord's figures together, or shows one for each note")),
    v3(share("voice.blend", 1, "How much of its time a drawing takes to fade in; less is sharper, but crackles")),
    v3(choice("voice.choke", switch_words, "Cuts short the release of every note, as All Sound Off does")),
};

inline constexpr std::array bone_rows{
    angle("bone.*.theta", {0, 360}, Wrap::positive, "Turns it round, like a gate: 0 is to the right (+X), and 90 toward you (+Z)"),
    angle("bone.*.phi", {-180, 180}, Wrap::centred, "Raises and lowers it: 0 is straight up (+Y), or on a relative joint in line with its parent"),
    number("bone.*.r", Unit::length, 0, {0, 0.5F}, not_negative, "Makes it thicker or thinner: its radius; 0 draws a line"),
    number("bone.*.length", Unit::length, 0, {0, 1}, not_negative, "Makes it longer or shorter"),
    angle("bone.*.twist", {-180, 180}, Wrap::centred, "Twists it about its own length, with whatever follows it"),
    position("bone.*.x", "Slides it sideways from its parent's end"),
    position("bone.*.y", "Slides it up from its parent's end, or on a relative joint along its parent"),
    position("bone.*.z", "Slides it forward from its parent's end"),
    share("bone.*.brightness", 1, "Dims it; at 0 it still hides what is behind it"),
    choice("bone.*.joint", joint_words, "Absolute keeps its direction as its parent turns; relative turns with its parent"),
    v2(number("bone.*.wide", Unit::ratio, 1, {0, 2}, {0.02F, 50}, "Widens its skin and its artwork, along its u axis")),
    v2(number("bone.*.deep", Unit::ratio, 1, {0, 2}, {0.02F, 50}, "Deepens its skin from front to back, along its v axis")),
    v2(number("bone.*.wring", Unit::degrees, 0, {-360, 360}, {-3600, 3600}, "Wrings it like a cloth: a twist that builds up along it")),
    v2(number("bone.*.bend_theta", Unit::degrees, 0, {-180, 180}, {-1440, 1440}, "Curls it round, by a wave on theta")),
    v2(number("bone.*.bend_phi", Unit::degrees, 0, {-180, 180}, {-1440, 1440}, "Curls it up and down, by a wave on phi")),
    v2(choice("bone.*.wave", wave_words, "The shape of the wave that bends it")),
    v2(number("bone.*.cycles", Unit::none, 1, {0, 8}, {0, 16}, "How many waves there are along it")),
    v2(angle("bone.*.phase", {0, 360}, Wrap::positive, "Runs the wave along it")),
    v2(share("bone.*.relief", 1, "How deep its thickness picture is carved: black, as a share of its radius")),
    v2(share("bone.*.wrinkle", 0, "Creases the skin at a bent joint: the depth at a right angle, as a share of its radius")),
    v2(number("bone.*.folds", Unit::none, 3, {1, 8}, {1, 32}, "How many creases there are beside each joint")),
    v2(share("bone.*.red", 1, "How much red is in its colour")),
    v2(share("bone.*.green", 1, "How much green is in its colour")),
    v2(share("bone.*.blue", 1, "How much blue is in its colour")),
    v2(choice("bone.*.backdrop", switch_words, "Its artwork ignores the camera, and lies behind all else")),
    v2(number("bone.*.stretch", Unit::ratio, 1, {0, 2}, {0.05F, 20}, "Multiplies its length and keeps its volume; below 1 it squashes")),
    v3(choice("bone.*.mesh", mesh_words, "Draws its mesh as a solid, as the edges that show, or as all edges")),
    v3(choice("bone.*.opaque", opaque_words, "Its raster hides what is behind it; auto, unless the picture has a black border")),
};

inline constexpr std::array warp_rows{
    v2(share("warp.*.x", 0.5F, "Its centre in the picture, from the left")),
    v2(share("warp.*.y", 0.5F, "Its centre in the picture, from the bottom")),
    v2(number("warp.*.width", Unit::ratio, 0.2F, {0, 1}, {0.001F, 4}, "How much of the picture's width it reaches")),
    v2(number("warp.*.height", Unit::ratio, 0.2F, {0, 1}, {0.001F, 4}, "How much of the picture's height it reaches")),
    v2(number("warp.*.move_x", Unit::ratio, 0, {-0.1F, 0.1F}, {-1, 1}, "Slides what is there to the right")),
    v2(number("warp.*.move_y", Unit::ratio, 0, {-0.1F, 0.1F}, {-1, 1}, "Slides what is there up")),
    v2(number("warp.*.stretch_x", Unit::ratio, 1, {0, 4}, {0.25F, 50}, "Widens what is at its centre, as in a grin")),
    v2(number("warp.*.stretch_y", Unit::ratio, 1, {0, 4}, {0.25F, 50}, "Stretches it upward, to open a mouth or shut an eye")),
};

inline constexpr std::array tone_rows{
    v2(share("tone.*.grey", 0, "The darkest grey that takes this colour")),
    v2(share("tone.*.red", 0, "How much red is in this colour")),
    v2(share("tone.*.green", 0, "How much green is in this colour")),
    v2(share("tone.*.blue", 0, "How much blue is in this colour")),
};

inline constexpr std::array modulator_rows{
    v2(number("modulator.*.depth", Unit::none, 0, {0, 1}, any, "How far the sound's wave shakes its target, at full scale")),
};

inline constexpr std::array blend_rows{
    v2(number("blend.*.weight", Unit::ratio, 0, {0, 1}, {-4, 4}, "Takes the figure toward this shape")),
};

// Each kind of effect uses some of these, with defaults of its own: see effect_kinds.cpp.
inline constexpr std::array effect_rows{
    v3(share("effect.*.amount", 1, "How much of the effect there is; at 0 it changes nothing")),
    v3(number("effect.*.strength", Unit::ratio, 0.5F, {-1, 1}, {-4, 4}, "How far a swirl, bulge, ripple, wobble or smooth goes")),
    v3(number("effect.*.count", Unit::none, 1, {1, 16}, {1, 256}, "Number of copies, mirrors, repeats, dashes, waves or steps")),
    v3(number("effect.*.size", Unit::ratio, 1, {0, 2}, {0, 16}, "Size of each copy")),
    v3(number("effect.*.radius", Unit::length, 1, {0, 2}, {-16, 16}, "How far from its centre it reaches, or puts the copies")),
    v3(share("effect.*.length", 0.5F, "The share of the path that a trace or dash draws")),
    v3(angle("effect.*.angle", {-180, 180}, Wrap::centred, "Turns it anticlockwise")),
    v3(angle("effect.*.phase", {0, 360}, Wrap::positive, "Runs its pattern along, or round")),
    v3(number("effect.*.centre_x", Unit::length, 0, {-1, 1}, {-4, 4}, "Moves its centre to the right, or left")),
    v3(number("effect.*.centre_y", Unit::length, 0, {-1, 1}, {-4, 4}, "Moves its centre up, or down")),
    v3(share("effect.*.grid", 0, "Moves the copies from a ring to a grid")),
    v3(number("effect.*.delay", Unit::seconds, 0.125F, {0, 0.5F}, {0, 2}, "Time from one repeat of an echo to the next")),
    v3(share("effect.*.decay", 0.6F, "Brightness of each repeat, as a share of the one before")),
    v3(number("effect.*.a", Unit::none, 0.5F, {0, 1}, {-1e6F, 1e6F}, "A knob for its formula")),
    v3(number("effect.*.b", Unit::none, 0.5F, {0, 1}, {-1e6F, 1e6F}, "A knob for its formula")),
    v3(number("effect.*.c", Unit::none, 0.5F, {0, 1}, {-1e6F, 1e6F}, "A knob for its formula")),
    v3(number("effect.*.d", Unit::none, 0.5F, {0, 1}, {-1e6F, 1e6F}, "A knob for its formula")),
};

// Every rig has `max_notes` of these, named by number.
inline constexpr std::array note_rows{
    v3(number("note.*.key", Unit::none, 0, {0, 127}, {0, 127}, "Its MIDI note number")),
    v3(share("note.*.velocity", 0, "How hard it was struck; above 0 the note is held")),
    v3(number("note.*.on", Unit::none, -1, {-1, 96}, {-1, 96}, "For a tape: milliseconds into the frame that it starts, or -1")),
    v3(number("note.*.off", Unit::none, -1, {-1, 96}, {-1, 96}, "For a tape: milliseconds into the frame that it ends, or -1")),
};

inline constexpr std::array oscillator_rows{
    number("oscillator.*.rate", Unit::hertz, 0, {0, 4}, {-1000, 1000}, "How many times a second it swings"),
    number("oscillator.*.depth", Unit::none, 0, {0, 90}, any, "How far it swings its target to each side"),
    angle("oscillator.*.phase", {0, 360}, Wrap::none, "Moves it earlier or later in its cycle"),
    angle("oscillator.*.spread", {-180, 180}, Wrap::none, "Puts each of its targets this far ahead of the one before, to make a wave"),
    number("oscillator.*.beats", Unit::beats, 0, {0, 8}, {0, 4096}, "How many beats one swing takes; 0 goes by the rate"),
    choice("oscillator.*.shape", shape_words, "The shape of its swing"),
};

inline constexpr std::array follower_rows{
    number("follower.*.depth", Unit::none, 0, {0, 90}, any, "How far the loudest sound or note moves its target"),
    number("follower.*.gain", Unit::ratio, 1, {0, 16}, {0, 1000}, "Makes it answer to quieter sounds"),
    number("follower.*.attack", Unit::seconds, 0.01F, {0, 0.5F}, {0, 60}, "How long it takes to rise"),
    number("follower.*.release", Unit::seconds, 0.15F, {0, 2}, {0, 60}, "How long it takes to fall back"),
};

inline constexpr std::array clip_rows{
    share("clip.*.weight", 1, "Fades the clip in: its share of the pose"),
    from(1, choice("clip.*.run", switch_words, "Plays it from its start point, or holds it there")),
    number("clip.*.at", Unit::seconds, 0, {0, 10}, {-1e6F, 1e6F}, "Where it starts, or is held"),
    number("clip.*.speed", Unit::ratio, 1, {0, 2}, {-100, 100}, "Plays it faster or slower; below 0, backward"),
    number("clip.*.beats", Unit::beats, 0, {0, 16}, {0, 4096}, "Fits it to this many beats; 0 keeps its own time"),
    from(1, choice("clip.*.loop", switch_words, "Plays it over and over")),
    number("clip.*.seam", Unit::seconds, 0, {0, 1}, {0, 60}, "Smooths the loop, by fading from its end to its start"),
    share("clip.*.travel", 1, "How far the figure travels; at 0 it stays in place"),
};

inline constexpr std::array reach_rows{
    position("reach.*.x", "Moves the hand or foot to the right, or left"),
    position("reach.*.y", "Moves the hand or foot up, or down"),
    position("reach.*.z", "Moves the hand or foot toward you, or away"),
    share("reach.*.weight", 1, "Fades from the limb's own pose to the reach"),
    number("reach.*.pole_x", Unit::ratio, 0, {-1, 1}, any, "Points the knee or elbow sideways; with all three at 0 it keeps its bend"),
    number("reach.*.pole_y", Unit::ratio, 0, {-1, 1}, any, "Points the knee or elbow up"),
    number("reach.*.pole_z", Unit::ratio, 0, {-1, 1}, any, "Points the knee or elbow forward"),
    choice("reach.*.pin", switch_words, "Holds the hand or foot where it is"),
};

inline constexpr std::array look_rows{
    position("look.*.x", "Moves what it looks at to the right, or left"),
    position("look.*.y", "Moves what it looks at up, or down"),
    position("look.*.z", "Moves what it looks at toward you, or away"),
    share("look.*.weight", 1, "Fades from its own pose to looking"),
    number("look.*.most", Unit::degrees, 180, {0, 180}, {0, 180}, "The most that it turns"),
};

inline constexpr std::array spring_rows{
    number("spring.*.rate", Unit::hertz, 2, {0, 8}, {0, 60}, "Stiffens it: how many times a second it wobbles; 0 is limp"),
    number("spring.*.damping", Unit::ratio, 0.4F, {0, 1}, {0, 10}, "Settles it sooner; from 1 up it never overshoots"),
    number("spring.*.gravity", Unit::length, 0, {0, 20}, {-1000, 1000}, "Pulls it down, in units a second squared"),
    number("spring.*.floor", Unit::length, -1000, {-1, 1}, {-1e4F, 1e4F}, "The height that it cannot fall below"),
    share("spring.*.bounce", 0.5F, "The share of its speed that a ball keeps at the floor"),
    share("spring.*.squash", 0, "How soft a ball is"),
    share("spring.*.weight", 1, "Fades the spring in; at 0 it is picked up"),
};

inline constexpr std::array flock_rows{
    position("flock.*.x", "Leads the flock to the right, or left"),
    position("flock.*.y", "Leads the flock up, or down"),
    position("flock.*.z", "Leads the flock toward you, or away"),
    number("flock.*.range", Unit::length, 0.6F, {0, 1}, {0.01F, 1000}, "How far from there they stray before turning back"),
    number("flock.*.speed", Unit::length, 0.5F, {0, 2}, {0, 100}, "How fast they fly, in units a second"),
    number("flock.*.spacing", Unit::length, 0.2F, {0, 0.5F}, {0.001F, 1000}, "How near they like to come; they see three times as far"),
    number("flock.*.separation", Unit::ratio, 1, {0, 4}, {0, 20}, "How hard they avoid one another"),
    number("flock.*.alignment", Unit::ratio, 1, {0, 4}, {0, 20}, "How hard they match headings"),
    number("flock.*.cohesion", Unit::ratio, 1, {0, 4}, {0, 20}, "How hard they gather"),
    share("flock.*.weight", 1, "Fades from the birds' own places to the flock"),
};

inline constexpr std::array steer_rows{
    number("steer.*.speed", Unit::length, 0, {0, 3}, {0, 100}, "How fast it walks or runs, in units a second"),
    angle("steer.*.heading", {-180, 180}, Wrap::centred, "Which way it goes: 0 is toward you, and 90 to the right"),
    number("steer.*.x", Unit::ratio, 0, {-1, 1}, {-1, 1}, "Joystick, to the right; off centre it sets speed and heading"),
    number("steer.*.z", Unit::ratio, 0, {-1, 1}, {-1, 1}, "Joystick, toward you"),
    number("steer.*.lag", Unit::seconds, 0.4F, {0, 2}, {0.05F, 60}, "How long it takes to change its speed or its heading"),
    share("steer.*.travel", 1, "How far the figure travels; at 0 the ground slides under it"),
    number("steer.*.range", Unit::length, 0, {0, 4}, {0, 1e4F}, "How far from its start it may go; 0 is any distance"),
};
// clang-format on

// Kinds of named object that each have the same rows, in parameter order. A tape has lanes for the
// families before the oscillators. The rest act only through other parameters.
enum class Family {
  bone,
  warp,
  tone,
  modulator,
  blend,
  effect,
  note,
  oscillator,
  follower,
  clip,
  steer,
  reach,
  look,
  spring,
  flock
};
inline constexpr std::array<std::span<const ParamSpec>, 15> families{
    bone_rows,   warp_rows,  tone_rows,       modulator_rows, blend_rows,
    effect_rows, note_rows,  oscillator_rows, follower_rows,  clip_rows,
    steer_rows,  reach_rows, look_rows,       spring_rows,    flock_rows};

// What a family is called in paths and in a rig's file: "bone".
constexpr std::string_view group_of(std::size_t family) { return families[family].front().group(); }
constexpr std::string_view group_of(Family family) {
  return group_of(static_cast<std::size_t>(family));
}

constexpr Family family_of(std::span<const ParamSpec> rows) noexcept {
  std::size_t kind = 0;
  while (families.at(kind).front().path != rows.front().path) ++kind;
  return static_cast<Family>(kind);
}

}  // namespace spec

// A row's index within its family, found at compile time: a misspelt path does not build.
template <const auto& Rows>
struct RowName {
  consteval RowName(const char* path) {
    while (Rows.at(index).path != path) ++index;
  }
  std::size_t index = 0;
};

using RigParam = RowName<spec::rig_rows>;                // "camera.yaw"
using BoneParam = RowName<spec::bone_rows>;              // "bone.*.phi"
using WarpParam = RowName<spec::warp_rows>;              // "warp.*.x"
using ToneParam = RowName<spec::tone_rows>;              // "tone.*.red"
using ModulatorParam = RowName<spec::modulator_rows>;    // "modulator.*.depth"
using EffectParam = RowName<spec::effect_rows>;          // "effect.*.amount"
using OscillatorParam = RowName<spec::oscillator_rows>;  // "oscillator.*.rate"
using FollowerParam = RowName<spec::follower_rows>;      // "follower.*.depth"

}  // namespace animac
