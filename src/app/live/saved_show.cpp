#include "app/live/saved_show.hpp"

#include <fmt/format.h>

#include "app/live/old_resume_file.hpp"
#include "app/playback/saved_setup.hpp"
#include "load/program/state_file.hpp"
#include "load/text/text_file.hpp"
#include "media/input_file.hpp"
#include "media/output_file.hpp"

namespace animac {
namespace {

std::string toml_texts(const std::vector<std::string>& texts) {
  std::string list;
  for (const std::string& text : texts) list += "\n  " + toml_quoted(text) + ',';
  return '[' + list + (list.empty() ? "]" : "\n]");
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
  if (show.show_draft) text += fmt::format("show_draft = {}\n", toml_quoted(*show.show_draft));
  if (show.draft) {
    text += fmt::format("\n[draft]\nfile = {}\ntext = {}\nnew = {}\n",
                        toml_quoted(show.draft->file.string()), toml_quoted(show.draft->text),
                        show.draft->is_new);
  }
  const std::string state = state_tables(show.state);
  // A key that must be there comes last, so that a file that was cut short is refused.
  return text + last_good_tables(show.last_good, text.size() + state.size()) + state +
         fmt::format("\n[take]\nrecording = {}\n", show.was_recording);
}

SavedShow read_saved_show(TomlFile file) {
  const TomlValue root = file.root();
  SavedShow show{.folder = root.required("folder", "\"/home/lee\"").text().value_or(""),
                 .rig = root.required("rig", "\"dancer\"").text().value_or(""),
                 .flags = root.required("flags", "[]").texts(),
                 .entry = root["entry"].text().value_or(""),
                 .ignores_saved_setup = !root["saved_setup"].boolean().value_or(true),
                 .pending_messages = root["news"].texts()};
  if (!root.has("controls")) {
    read_old_resume_state(root, show);
  } else {
    show.state = read_state(root);
    if (const TomlValue take = root.required("take", "{ recording = false }"))
      show.was_recording = take.required("recording", "false").boolean().value_or(false);
  }
  show.show_draft = root["show_draft"].text();
  if (const TomlValue draft = root["draft"]) {
    show.draft = {draft.required("file", "\"rig.toml\"").text().value_or(""),
                  draft.required("text", "\"\"").text().value_or(""),
                  draft["new"].boolean().value_or(false)};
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
  create_folder(aside_path(rig).parent_path());
  std::error_code ignored;  // saving will fail too, and say why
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
  create_folder(path.parent_path());
  write_file(path, to_toml(show));
}

}  // namespace animac
