#include "app/live/old_resume_file.hpp"

#include "core/base/flicks.hpp"
#include "load/formats/rig/setting.hpp"
#include "load/text/parse_number.hpp"

// The order of each list's numbers is that of the `archive` function that reads it.

namespace animac {
namespace {

double old_number(const TomlValue& table, std::string_view key) {
  return table.required(key, "0").number(-1e30, 1e30).value_or(0);
}

double old_flag(const TomlValue& table, std::string_view key) {
  return table.required(key, "false").boolean().value_or(false) ? 1 : 0;
}

std::vector<double> held_at(double value) { return {1, 1, value, value}; }
std::vector<double> offset_by(double amount) { return {0, 0, 0, 0, 0, 1, 1, 0, amount, amount}; }

void read_old_tape(const TomlValue& tape, ProcessorState::Lists& timeline) {
  const auto flicks = [&](std::string_view key) {
    return static_cast<double>(to_flicks(std::clamp(old_number(tape, key), -1e6, 1e6)));
  };
  timeline["transport"] = {flicks("time"),
                           flicks("loop_from"),
                           flicks("loop_to"),
                           old_number(tape, "speed"),
                           old_flag(tape, "rolling"),
                           old_flag(tape, "looping")};
  timeline["arming"] = {old_flag(tape, "touch")};
  for (const std::string& bone : tape["armed"].texts()) {
    for (const ParamSpec& row : spec::bone_rows)
      timeline["armed bone." + bone + std::string(row.path.substr(row.path.rfind('.')))] = {1, 0};
  }
  if (old_flag(tape, "camera_armed") == 0) return;
  for (const ParamSpec& row : spec::rig_rows) {
    if (row.path.starts_with("camera.")) timeline["armed " + std::string(row.path)] = {1, 0};
  }
}

}  // namespace

void read_old_resume_state(const TomlValue& root, SavedShow& show) {
  auto& [controls, timeline] = show.state;
  for (const TomlValue& item : root["hand"].tables()) {
    controls["override " + item.required("path", "\"camera.yaw\"").text().value_or("")] =
        item.has("add") ? offset_by(old_number(item, "add")) : held_at(old_number(item, "value"));
  }
  if (const TomlValue tape = root["tape"]) read_old_tape(tape, timeline);
  const TomlValue place = root.required("place", "{ bone = 1 }");
  if (!place) return;
  controls["selection"] = {old_number(place, "bank"), old_number(place, "bone"),
                           old_number(place, "scene")};
  show.was_recording = old_flag(place, "recording") != 0;

  double time_s = 0;
  for (const std::string_view start = "--start="; const std::string& flag : show.flags) {
    if (flag.starts_with(start)) time_s = parse_number(flag.substr(start.size())).value_or(0);
  }
  const double beats = old_number(place, "beats");
  const double key_time = old_number(place, "key_time");
  const double keys_run = old_flag(place, "keys_run");
  timeline["clock"] = {time_s, time_s, 0, 0, 0};
  timeline["tempo"] = {beats, old_flag(place, "beats_run"), time_s, beats};
  if (root.has("tape")) return;
  timeline["keys"] = {key_time, time_s, 0, 0, 0, 0};
  controls["override keys.run"] = held_at(keys_run);
  controls["override keys.at"] = held_at(keys_run != 0 ? 0 : key_time);
}

}  // namespace animac
