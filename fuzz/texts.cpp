// What people type: TOML files, scripts and flags.

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstdlib>

#include "app/files/disk.hpp"
#include "app/files/settings_files.hpp"
#include "app/film/picture_plan.hpp"
#include "app/harness/fit_moves.hpp"
#include "app/inspect/script_jobs.hpp"
#include "app/tape_tools/lane_table.hpp"
#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "devices/device_names.hpp"
#include "devices/midi/port_names.hpp"
#include "load/adl/explain.hpp"
#include "load/adl/pov_scene.hpp"
#include "load/adl/rig_scene.hpp"
#include "load/adl/solve/solver.hpp"
#include "load/formats/controls/map_file.hpp"
#include "load/formats/controls/scene_file.hpp"
#include "load/formats/profile_file.hpp"
#include "load/formats/rig/rig_editor.hpp"
#include "load/formats/rig/setting.hpp"
#include "load/formats/setup_file.hpp"
#include "load/formats/show_file.hpp"
#include "load/text/parse_number.hpp"
#include "load/text/text_file.hpp"
#include "media/input_file.hpp"
#include "media/toml_append.hpp"
#include "sandbox.hpp"
#include "tape/file/match_to_tape.hpp"
#include "tape/file/reel_files.hpp"
#include "tape/stream/tape_request.hpp"
#include "targets.hpp"

namespace animac::fuzz {
namespace {

// One patch panel edit: a letter for its kind, and a digit for what it acts on.
void edit(RigEditor& rig, char kind, std::size_t number) {
  const std::size_t bones = rig.rig().bones().size();
  const std::vector<double> times = rig.key_times();
  const double time = times.empty() ? 1 : times[number % times.size()];
  const auto id = static_cast<ParamId>(number * 37 % rig.rig().params().size());
  const std::array settings{ParamValue{id, rig.rig().params().spec(id).constrain(1)}};
  if (kind == 's') rig.set(settings);
  if (kind == 'k') rig.set_key(time, settings);
  if (kind == 'K') rig.set_key(time + 0.25, {});
  if (kind == 'x') rig.remove_keys(time);
  if (kind == 't') rig.move_keys(time, time + 0.5);
  if (kind == 'e') rig.ease_keys(time, "sine");
  if (kind == 'h') rig.remove_animation();
  if (kind == 'a') {
    rig.add_bone(static_cast<int>(number % (bones + 1)) - 1);
    require(rig.rig().bones().size() == bones + 1, "no bone was added");
  }
  if (bones == 0) return;
  const std::size_t bone = number % bones;
  if (kind == 'p') rig.set_profile(bone, std::array{0.5F, 1.0F});
  if (kind == 'f') rig.set_parent(bone, navel);
  if (kind == 'm') rig.mirror(bone);
  if (kind == 'n') {
    rig.rename(bone, "new \"é\"");
    require(rig.rig().bone_names()[bone] == "new \"é\"", "the bone was not renamed");
  }
  if (kind == 'r') {
    rig.remove(bone);
    require(rig.rig().bones().size() == bones - 1, "the bone was not removed");
  }
}

// Moves every knob that a control uses from one end to the other.
void turn_every_knob(Processor& engine, const std::vector<Control>& controls) {
  EventQueue& events = engine.add_sender();
  for (const std::uint8_t position : {0, 127, 1}) {
    for (const Control& control : controls) {
      const auto number = static_cast<std::uint8_t>(control.knob.number & 127);
      for (const std::uint8_t status : {0x90, 0xa0, 0xb0, 0xc0, 0xd0, 0xe0})
        events.push(Event{engine.now(), MidiMessage{status, number, position}});
    }
    play(engine, 1);
  }
}

void require_finite(const adl::Script& script) {
  for (const double share : {0.0, 0.37, 1.0}) {
    for (const adl::Component& component : script.components) {
      const adl::Vector value = component.solved().at(share * script.length_s());
      require(std::isfinite(value.x + value.y + value.z), "a script's value is not finite");
    }
  }
}

}  // namespace

void fuzz_text(std::string_view bytes) {
  const std::string safe = printable(bytes);
  require(printable(safe) == safe, "printable text is not printable");
  in_quotes(bytes);

  std::string_view rest = bytes;
  if (const std::optional<double> number = take_number(rest)) {
    const std::string taken(bytes.substr(0, bytes.size() - rest.size()));
    const double truth = std::strtod(taken.c_str(), nullptr);
    require(!std::isnan(*number), "a numeral was read as NaN");
    require(
        !(std::abs(truth) < 1e200) || std::abs(*number - truth) <= 1e-12 * std::abs(truth) + 1e-200,
        "a numeral was misread");
  }

  const std::string text = decode_text(bytes, "input");
  require(text.find_first_of(std::string_view("\r\0", 2)) == std::string::npos,
          "plain text has a return or a zero");
  const std::string line = "a = 'é𝄞'\n";
  require(decode_text(encode_like(bytes, line), "input") == line, "an encoding was not kept");
  if (text.size() < 1000) {
    TomlFile file("a = " + toml_quoted(text), "input");
    require(file.root()["a"].text() == text, "quoted text does not read back");
  }
}

// A flag's name, a blank, and its value.
void fuzz_flags(std::string_view bytes) {
  const std::string_view flag = take_until(bytes, " ");
  const std::string value(take_until(bytes, "\n"));
  const Rig& rig = puppet().rig;
  if (flag == "set") {
    Rig changed = rig;
    apply_setting(changed, value);
    for (const float each : changed.rest()) require(std::isfinite(each), "a value is not finite");
  } else if (flag == "channels") {
    const Routing routing = parse_routing(value);
    require(parse_routing(to_string(routing)) == routing, "a routing does not read back");
    check_sent_values(routing, rig);
  } else if (flag == "loop") {
    const TapeRange range = parse_passage("--loop", value, {0, 10 * flicks_per_s});
    require(range.from < range.to, "a passage is empty");
  } else if (flag == "joint") {
    parse_fit_move(value, rig.params());
  } else if (flag == "lanes") {
    pick_lanes(rig.params(), {&value, 1}, match_every_lane);
  } else if (flag == "arm") {
    values_to_arm(rig, value);
  } else if (flag == "size") {
    plan_pictures("film.mp4", {.size = value});
  } else if (flag == "eye") {
    plan_pictures("film.gif", {.eye = value});
  } else if (flag == "output") {
    plan_pictures(value, {});
    require(next_numbered_path(value) != value, "the next take has the same name");
  } else if (flag == "midi") {
    const std::array<std::string, 2> ports{stable_name(value), "Keys:Keys MIDI 1 24:0"};
    is_selectable_port(value, true);
    is_hardware(value, "ALSA");
    feedback_port(value, ports);
    match_name(value, ports);
  } else {
    throw UsageError("there is no such flag", "");
  }
}

void fuzz_rig(std::string_view bytes) {
  Program program = load_program_text(bytes);
  TomlFile taped(program.source, "tape");
  require(read_rig(taped, {sandbox().path(), sandbox().path(), &disk()}).rig.rest() ==
              program.rig.rest(),
          "a tape would carry another rig");
  play(std::move(program));
}

// A line of edits, and then a rig.
void fuzz_splice(std::string_view bytes) {
  const std::string_view edits = take_until(bytes, "\n").substr(0, 8);
  check_sandboxed(bytes);
  RigEditor rig(decode_text(bytes, "input"), "input",
                {sandbox().path(), sandbox().path(), &disk()});
  try {
    for (std::size_t i = 0; i + 1 < edits.size(); i += 2) edit(rig, edits[i], edits[i + 1] & 15);
  } catch (const Error& error) {
    const std::string_view message = error.what();
    require(message.find("not valid TOML") == std::string_view::npos, message);
    throw;
  }
}

void fuzz_append(std::string_view bytes) {
  const std::string path = sandbox().write("learned.toml", bytes);
  append_to_toml(path, "[[added]]\nname = 'é'\n", "top = 1");
  TomlFile file = read_toml(path);
  require(file.root()["added"].tables().back()["name"].text() == "é", "a table was not added");
  require(file.root()["top"].number() == 1, "a key was not added");
}

void fuzz_map(std::string_view bytes) {
  TomlFile file(bytes, "input");
  read_controllers(file);
  const MapFile map = read_map(file, puppet().rig);
  Program program = puppet();
  program.controls = overlay({}, map.controls);
  program.scenes = map.scenes;
  Processor engine(std::move(program), low_rate_output());
  turn_every_knob(engine, map.controls);
}

void fuzz_scenes(std::string_view bytes) {
  const std::string path = sandbox().write("scenes.toml", bytes);
  const Rig& rig = puppet().rig;
  save_scene(path, 2, {{param_id("camera.yaw"), 33}}, rig.params());
  try {
    TomlFile file = read_toml(path);
    const MapFile map = read_map(file, rig);
    require(std::ranges::count(map.scenes, 2, &Scene::number) == 1, "the scene was not stored");
  } catch (const Error& error) {
    // A value may be invalid for this rig, but only if it already was.
    TomlFile before(bytes, "input");
    read_map(before, rig);
    require(false, error.what());
  }
}

void fuzz_profile(std::string_view bytes) {
  TomlFile file(bytes, "input");
  const ProfileFile read = read_profile(file);
  try {
    TomlFile written(to_toml(read), "written");
    const ProfileFile again = read_profile(written);
    require(again.profile == read.profile && again.routing == read.routing,
            "a profile does not read back");
  } catch (const Error& error) {
    require(false, error.what());
  }

  const OutputSetup setup{min_rate_hz, read.routing.value_or(Routing{}), read.profile};
  check_sent_values(setup.routing, puppet().rig);
  Processor engine(puppet(), setup);
  play(engine, 1);
}

void fuzz_setup(std::string_view bytes) {
  sandbox().write("setup.toml", bytes);
  const SavedSetup setup = read_setup_file("setup.toml");
  write_setup_file("setup.toml", setup);
  require(read_setup_file("setup.toml") == setup, "a set-up does not read back");
}

// The files that it names are not opened.
void fuzz_show(std::string_view bytes) {
  TomlFile file(bytes, "input");
  if (!is_show(file)) throw Error("this is no show", "");
  const ShowFile show = read_show(file);
  require(!show.set_list.empty(), "a show has no rig");
  for (std::size_t entry = 0; entry < show.set_list.size(); ++entry) {
    Rig rig = puppet().rig;
    read_show_entry(file, entry, rig);
  }
}

// Whatever file a scene names, it gets the puppet.
void fuzz_adl(std::string_view bytes) {
  adl::Script script = adl::read_script(decode_text(bytes, "input"), "input");
  std::vector<adl::RigScene> scenes;
  for (std::size_t scene = 0; scene < script.scenes.size(); ++scene) {
    if (script.scenes[scene].is_rig) scenes.emplace_back(script, scene, puppet().rig);
  }
  adl::solve(script, bytes.size() % 2 == 0 ? std::optional(60.0) : std::nullopt);
  require_finite(script);
  adl::explain(script);
  script_csv(script, 1);
  if (scenes.empty()) return;
  Program program = puppet();
  program.motion.script_player = scenes.front().script_player(script);
  play(std::move(program), 1);
}

void fuzz_pov(std::string_view bytes) {
  static const adl::Script script = [] {
    adl::Script read = adl::read_script(read_file(sandbox() / "scene.adl"), "scene.adl");
    adl::solve(read, 2);
    return read;
  }();
  const adl::PovScene scene(script, 0, std::string(bytes), "input");
  require(std::ranges::count(scene.frame_at(1), '\n') == std::ranges::count(bytes, '\n'),
          "lines have lost their numbers");
}

}  // namespace animac::fuzz
