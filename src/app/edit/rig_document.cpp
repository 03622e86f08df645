#include "app/edit/rig_document.hpp"

#include <utility>

#include "app/files/shipped_files.hpp"
#include "load/resources/file_names.hpp"
#include "load/resources/installed_font.hpp"
#include "load/text/text_file.hpp"
#include "load/text/toml/text.hpp"
#include "media/input_file.hpp"
#include "media/output_file.hpp"
#include "media/toml_append.hpp"

namespace animac {
namespace {

constexpr const char* new_rig_text = R"(format = 1

[navel]
y = -0.2

[camera]
pitch = 8
perspective = 0.15

[[bone]]
name = "body"
length = 0.45
r = 0.13
profile = [0.45, 0.85, 1, 0.95, 0.75, 0.4]
)";

}  // namespace

std::string relocate_rig_paths(const std::string& text, const std::filesystem::path& from,
                               const std::filesystem::path& to) {
  if (from == to) return text;
  TomlText toml(text, "");
  const auto files = [&toml] {
    std::vector<const TomlNode*> found;
    const std::function<void(const TomlNode&)> search = [&](const TomlNode& table) {
      for (const TomlNode& node : table.items) {
        constexpr auto keys = std::to_array<std::string_view>(
            {"thickness", "paint", "art", "raster", "weights", "file", "folder", "network"});
        const std::filesystem::path path = node.text;
        const bool is_word =
            (node.key == "weights" || node.key == "file" || node.key == "network") &&
            is_bare_name(path);
        const bool is_file = node.key == "font"
                                 ? is_font_file(node.text)
                                 : std::ranges::count(keys, node.key) > 0 && !is_word;
        if (node.type == TomlValue::Type::text && is_file && !path.is_absolute())
          found.push_back(&node);
        if (node.key != "map") search(node);
      }
    };
    search(toml.root());
    return found;
  };
  // Each change reparses the text, so the nodes have to be found again.
  for (std::size_t left = files().size(); left > 0; --left) {
    const TomlNode& name = *files()[left - 1];
    const auto path = (from / name.text).lexically_normal().lexically_proximate(to);
    toml.replace(name, toml_quoted(path.generic_string()));
  }
  return toml.text();
}

RigDocument::RigDocument(std::filesystem::path file, const std::string& text)
    : file_(std::move(file)),
      saved_(text),
      history_(state_of(text, false)),
      autosaved_(current_.text) {
  base_ = current_.text->text();
  has_autosave_ = autosave_of(false).exists() || autosave_of(true).exists();
}

RigDocument::State RigDocument::state_of(std::string text, bool is_new,
                                         const std::filesystem::path& file) const {
  const PartSearchPaths search_paths = parts_beside(disk(), file.empty() ? file_ : file);
  return {
      std::make_shared<const RigEditor>(std::move(text), file_.filename().string(), search_paths),
      is_new};
}

std::optional<RigDraft> RigDocument::draft() const {
  if (!is_changed()) return std::nullopt;
  return RigDraft{file_, current_.text->text(), current_.is_new};
}

void RigDocument::edit(const std::function<void(RigEditor&)>& change, unsigned undo_group) {
  auto text = std::make_shared<RigEditor>(*current_.text);
  change(*text);
  if (text->text() == current_.text->text()) return;
  history_.push({std::move(text), current_.is_new}, undo_group);
}

void RigDocument::start_new() { history_.push(state_of(new_rig_text, true)); }

bool RigDocument::has_own_file() const {
  return !current_.is_new && !is_shipped(disk(), file_) && file_extension(file_) != ".wav";
}

std::optional<std::string> RigDocument::known_base() const {
  return is_outdated_ ? std::nullopt : std::optional(saved_);
}

void RigDocument::check_file_unchanged() const { check_unchanged(file_, known_base()); }

std::string RigDocument::relative_path(const std::filesystem::path& other) const {
  return in_real_folder(other).lexically_proximate(real_folder_of(file_)).generic_string();
}

void RigDocument::save_as(const std::filesystem::path& path) {
  if (has_autosave_)
    throw Error("there is unsaved work from before", "restore or discard it first");
  std::error_code unknown;
  const bool is_own_file = has_own_file() && equivalent(path, file_, unknown);
  const std::filesystem::path from = real_folder_of(file_);
  const std::filesystem::path to = real_folder_of(path);
  const auto moved = [&](const State& state) {
    std::string text = relocate_rig_paths(state.text->text(), from, to);
    return text == state.text->text() ? state : state_of(std::move(text), state.is_new, path);
  };
  const State saved = moved(current_);
  write_file(path, is_own_file ? encode_like(read_text_bytes(path), text()) : saved.text->text());
  autosave_of(current_.is_new).remove();
  if (current_.is_new)  // earlier states belong to another rig
    history_.forget([](const State& state) { return !state.is_new; });
  history_.transform([&, was_new = current_.is_new](const State& state) {
    return State{moved(state).text, state.is_new && !was_new};
  });
  file_ = path;
  saved_ = base_ = text();
  is_outdated_ = false;
  autosaved_ = current_.text;
}

// A new rig and the rig that it replaced have separate autosaves.
void RigDocument::autosave() {
  if (file_.empty()) return;
  if (has_autosave_ || std::exchange(autosaved_, current_.text) == current_.text) return;
  if (!current_.is_new && std::ranges::none_of(history_.undone(), &State::is_new))
    autosave_of(true).remove();
  if (!is_changed()) return autosave_of(false).remove();
  autosave_of(current_.is_new).write(text(), known_base());
}

void RigDocument::restore_autosave() {
  for (const bool is_new : {false, true}) {
    if (!autosave_of(is_new).exists()) continue;
    Autosave::Work work = autosave_of(is_new).read(saved_);
    history_.push(state_of(std::move(work.text), is_new));
    is_outdated_ |= !is_new && work.is_outdated;
  }
  has_autosave_ = false;
}

void RigDocument::discard_autosave() {
  for (const bool is_new : {false, true}) autosave_of(is_new).remove();
  has_autosave_ = false;
}

}  // namespace animac
