#include "app/live/saved_show.hpp"

#include <fmt/core.h>

#include "app/playback/saved_setup.hpp"
#include "core/engine/animator.hpp"
#include "load/text/text_file.hpp"
#include "media/input_file.hpp"
#include "media/output_file.hpp"

namespace animac {
namespace {

constexpr double max_saved = 1e12;

std::string toml_texts(const std::vector<std::string>& texts) {
  std::string list;
  for (const std::string& text : texts) list += "\n  " + toml_quoted(text) + ',';
  return '[' + list + (list.empty() ? "]" : "\n]");
}

// With an exponent, since TOML would take a large whole number for an integer.
std::string toml_real(double number) {
  return std::abs(number) < max_saved ? fmt::format("{}", number) : fmt::format("{:e}", number);
}

std::string tape_table(const SavedState& saved_state) {
  const TapeStatus& tape = saved_state.clock.tape;
  if (!tape.present) return "";
  return fmt::format(
      "\n[tape]\ntime = {}\nspeed = {}\nrolling = {}\nlooping = {}\nloop_from = {}\nloop_to = {}\n"
      "touch = {}\ncamera_armed = {}\narmed = {}\n",
      tape.time_s, tape.speed, tape.rolling, tape.looping, tape.loop_from_s, tape.loop_to_s,
      tape.touch, tape.camera_armed, toml_texts(saved_state.armed));
}

// As many as leave the file readable.
std::string last_good_tables(const FileTexts& texts, std::size_t bytes_used) {
  constexpr std::size_t room = max_text_bytes * 3 / 4;
  std::string tables;
  for (const auto& [path, text] : texts) {
    if (bytes_used + tables.size() + text.size() > room) continue;
    const std::string table = fmt::format("\n[[last_good]]\nfile = {}\ntext = {}\n",
                                          toml_quoted(path), toml_quoted(text));
    if (bytes_used + tables.size() + table.size() <= room) tables += table;
  }
  return tables;
}

std::filesystem::path aside_path(const std::filesystem::path& rig) {
  return saved_show_path().replace_extension() / rig.stem() += ".toml";
}

// Empty if there is none, or it is damaged.
std::string last_saved_rig() {
  try {
    return read_toml(saved_show_path()).root()["rig"].text().value_or("");
  } catch (const Error&) {
    return "";
  }
}

double saved_number(const TomlValue& table, std::string_view key) {
  return table.required(key, "0").number(-max_saved, max_saved).value_or(0);
}

bool saved_switch(const TomlValue& table, std::string_view key) {
  return table.required(key, "false").boolean().value_or(false);
}

TapeStatus read_tape_table(const TomlValue& tape) {
  return {.present = true,
          .time_s = saved_number(tape, "time"),
          .speed = saved_number(tape, "speed"),
          .rolling = saved_switch(tape, "rolling"),
          .looping = saved_switch(tape, "looping"),
          .loop_from_s = saved_number(tape, "loop_from"),
          .loop_to_s = saved_number(tape, "loop_to"),
          .touch = saved_switch(tape, "touch"),
          .camera_armed = saved_switch(tape, "camera_armed")};
}

SavedState read_saved_state(const TomlValue& root) {
  constexpr int max_chosen = 1 << 20;
  SavedState saved_state;
  for (const TomlValue& item : root["hand"].tables()) {
    const bool adds = item.has("add");
    saved_state.overridden.push_back(
        {item.required("path", "\"camera.yaw\"").text().value_or(""),
         item.required(adds ? "add" : "value", "0").number(-1e30, 1e30).value_or(0), adds});
  }
  if (const TomlValue tape = root["tape"]) {
    saved_state.clock.tape = read_tape_table(tape);
    saved_state.armed = tape["armed"].texts();
  }
  // It is written last, so a file that was cut short lacks some of it.
  const TomlValue place = root.required("place", "{ bone = 1 }");
  if (!place) return saved_state;
  saved_state.selection.bank = place.required("bank", "1").integer(1, max_chosen).value_or(1);
  saved_state.selection.bone = place.required("bone", "1").integer(1, max_chosen).value_or(1);
  saved_state.selection.scene = place.required("scene", "0").integer(0, max_scenes).value_or(0);
  saved_state.clock.beats = saved_number(place, "beats");
  saved_state.clock.beats_run = saved_switch(place, "beats_run");
  saved_state.clock.key_time = saved_number(place, "key_time");
  saved_state.clock.keys_run = saved_switch(place, "keys_run");
  saved_state.clock.recording = saved_switch(place, "recording");
  return saved_state;
}

}  // namespace

std::filesystem::path saved_show_path() {
  return saved_setup_path().replace_filename("resume.toml");
}

std::string to_toml(const SavedShow& show) {
  std::string text = fmt::format(
      "# Where `animac play --resume` goes on from. Each `play` writes over it.\nformat = {}\n"
      "folder = {}\nrig = {}\nentry = {}\nsaved_setup = {}\nflags = {}\n",
      newest_format, toml_quoted(show.folder.string()), toml_quoted(show.rig),
      toml_quoted(show.entry), !show.ignores_saved_setup, toml_texts(show.flags));
  if (!show.pending_messages.empty())
    text += fmt::format("news = {}\n", toml_texts(show.pending_messages));
  if (show.draft) {
    text += fmt::format("\n[draft]\nfile = {}\ntext = {}\n", toml_quoted(show.draft->file.string()),
                        toml_quoted(show.draft->text));
  }
  text += last_good_tables(show.last_good, text.size());
  const auto& [overridden, selection, armed, clock] = show.saved_state;
  for (const SavedState::Override& item : overridden) {
    text += fmt::format("\n[[hand]]\npath = {}\n{} = {}\n", toml_quoted(item.path),
                        item.adds ? "add" : "value", toml_real(item.value));
  }
  return text + tape_table(show.saved_state) +
         fmt::format(
             "\n[place]\nbank = {}\nbone = {}\nscene = {}\nbeats = {}\nbeats_run = {}\n"
             "key_time = {}\nkeys_run = {}\nrecording = {}\n",
             selection.bank, selection.bone, selection.scene, clock.beats, clock.beats_run,
             std::clamp(clock.key_time, -max_saved, max_saved), clock.keys_run, clock.recording);
}

SavedShow read_saved_show(TomlFile file) {
  const TomlValue root = file.root();
  SavedShow show{.folder = root.required("folder", "\"/home/lee\"").text().value_or(""),
                 .rig = root.required("rig", "\"dancer\"").text().value_or(""),
                 .flags = root.required("flags", "[]").texts(),
                 .entry = root["entry"].text().value_or(""),
                 .ignores_saved_setup = !root["saved_setup"].boolean().value_or(true),
                 .saved_state = read_saved_state(root),
                 .pending_messages = root["news"].texts()};
  if (const TomlValue draft = root["draft"]) {
    show.draft = {draft.required("file", "\"rig.toml\"").text().value_or(""),
                  draft.required("text", "\"\"").text().value_or("")};
  }
  for (const TomlValue& good : root["last_good"].tables()) {
    show.last_good[good.required("file", "\"rig.toml\"").text().value_or("")] =
        good.required("text", "\"\"").text().value_or("");
  }
  file.finish();
  return show;
}

void set_saved_show_aside() {
  const std::string rig = last_saved_rig();
  if (rig.empty()) return;
  std::error_code ignored;  // saving will fail too, and say why
  create_directories(aside_path(rig).parent_path(), ignored);
  copy_file(saved_show_path(), aside_path(rig), std::filesystem::copy_options::overwrite_existing,
            ignored);
}

std::filesystem::path find_saved_show(const std::string& rig) {
  if (rig.empty() || aside_path(rig) == aside_path(last_saved_rig())) return saved_show_path();
  if (std::error_code unreachable; exists(aside_path(rig), unreachable)) return aside_path(rig);
  throw UsageError({rig}, "this has not been played, so it cannot be resumed",
                   "leave out either it or --resume");
}

SavedShow load_saved_show(const std::filesystem::path& path) {
  if (std::error_code unreachable; !exists(path, unreachable))
    throw Error({path.string()}, "there is no show to resume", "start one with `animac play`");
  try {
    return read_saved_show(read_toml(path));
  } catch (const Error& error) {
    throw std::runtime_error(
        fmt::format("{}\nthe show cannot be resumed from this, start it afresh without --resume",
                    error.what()));
  }
}

void save_show(const SavedShow& show) {
  const std::filesystem::path path = saved_show_path();
  std::error_code ignored;  // writing will fail too, and say why
  create_directories(path.parent_path(), ignored);
  write_file(path, to_toml(show));
}

}  // namespace animac
