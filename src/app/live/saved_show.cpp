#include "app/live/saved_show.hpp"

#include <fmt/core.h>

#include "core/engine/animator.hpp"
#include "media/output_file.hpp"
#include "load/text/text_file.hpp"
#include "app/playback/saved_setup.hpp"

namespace animac {
namespace {

constexpr double most_saved = 1e12;

std::string toml_texts(const std::vector<std::string>& texts) {
  std::string list;
  for (const std::string& text : texts) list += "\n  " + toml_quoted(text) + ',';
  return '[' + list + (list.empty() ? "]" : "\n]");
}

// With an exponent, since TOML would take a large whole number for an integer.
std::string toml_real(double number) {
  return std::abs(number) < most_saved ? fmt::format("{}", number) : fmt::format("{:e}", number);
}

std::string tape_table(const Bookmark& bookmark) {
  const TapeStatus& tape = bookmark.clock.tape;
  if (!tape.present) return "";
  return fmt::format(
      "\n[tape]\ntime = {}\nspeed = {}\nrolling = {}\nlooping = {}\nloop_from = {}\nloop_to = {}\n"
      "touch = {}\ncamera_armed = {}\narmed = {}\n",
      tape.time_s, tape.speed, tape.rolling, tape.looping, tape.loop_from_s, tape.loop_to_s,
      tape.touch, tape.camera_armed, toml_texts(bookmark.armed));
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
    return TomlFile::read(saved_show_path()).root()["rig"].text().value_or("");
  } catch (const Error&) {
    return "";
  }
}

double saved_number(const TomlValue& table, std::string_view key) {
  return table.required(key, "0").number(-most_saved, most_saved).value_or(0);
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

Bookmark read_bookmark(const TomlValue& root) {
  constexpr int most_chosen = 1 << 20;
  Bookmark bookmark;
  for (const TomlValue& hand : root["hand"].tables()) {
    const bool adds = hand.has("add");
    bookmark.hands.push_back(
        {hand.required("path", "\"camera.yaw\"").text().value_or(""),
         hand.required(adds ? "add" : "value", "0").number(-1e30, 1e30).value_or(0), adds});
  }
  if (const TomlValue tape = root["tape"]) {
    bookmark.clock.tape = read_tape_table(tape);
    bookmark.armed = tape["armed"].texts();
  }
  // It is written last, so a file that was cut short lacks some of it.
  const TomlValue place = root.required("place", "{ bone = 1 }");
  if (!place) return bookmark;
  bookmark.cursor.bank = place.required("bank", "1").integer(1, most_chosen).value_or(1);
  bookmark.cursor.bone = place.required("bone", "1").integer(1, most_chosen).value_or(1);
  bookmark.cursor.scene = place.required("scene", "0").integer(0, max_scenes).value_or(0);
  bookmark.clock.beats = saved_number(place, "beats");
  bookmark.clock.beats_run = saved_switch(place, "beats_run");
  bookmark.clock.key_time = saved_number(place, "key_time");
  bookmark.clock.keys_run = saved_switch(place, "keys_run");
  bookmark.clock.recording = saved_switch(place, "recording");
  return bookmark;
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
  if (!show.news.empty()) text += fmt::format("news = {}\n", toml_texts(show.news));
  if (show.draft) {
    text += fmt::format("\n[draft]\nfile = {}\ntext = {}\n", toml_quoted(show.draft->file.string()),
                        toml_quoted(show.draft->text));
  }
  text += last_good_tables(show.last_good, text.size());
  const auto& [hands, cursor, armed, clock] = show.bookmark;
  for (const Bookmark::Hand& hand : hands) {
    text += fmt::format("\n[[hand]]\npath = {}\n{} = {}\n", toml_quoted(hand.path),
                        hand.adds ? "add" : "value", toml_real(hand.value));
  }
  return text + tape_table(show.bookmark) +
         fmt::format(
             "\n[place]\nbank = {}\nbone = {}\nscene = {}\nbeats = {}\nbeats_run = {}\n"
             "key_time = {}\nkeys_run = {}\nrecording = {}\n",
             cursor.bank, cursor.bone, cursor.scene, clock.beats, clock.beats_run,
             std::clamp(clock.key_time, -most_saved, most_saved), clock.keys_run, clock.recording);
}

SavedShow read_saved_show(TomlFile file) {
  const TomlValue root = file.root();
  SavedShow show{.folder = root.required("folder", "\"/home/lee\"").text().value_or(""),
                 .rig = root.required("rig", "\"dancer\"").text().value_or(""),
                 .flags = root.required("flags", "[]").texts(),
                 .entry = root["entry"].text().value_or(""),
                 .ignores_saved_setup = !root["saved_setup"].boolean().value_or(true),
                 .bookmark = read_bookmark(root),
                 .news = root["news"].texts()};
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
    return read_saved_show(TomlFile::read(path));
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
