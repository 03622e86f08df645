#include "app/edit/rig_document.hpp"

#include <fmt/format.h>

#include <utility>

#include "app/files/shipped_files.hpp"
#include "core/base/text.hpp"
#include "load/resources/installed_font.hpp"
#include "load/text/text_file.hpp"
#include "load/text/toml/text.hpp"
#include "media/input_file.hpp"
#include "media/output_file.hpp"
#include "media/toml_append.hpp"
#include "platform/folders.hpp"

namespace animac {
namespace {

constexpr std::size_t max_undos = 200;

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

std::string plain_file(const std::filesystem::path& path) {
  return decode_text(read_text_bytes(path), path.string());
}

std::filesystem::path real_folder_of(const std::filesystem::path& file) {
  std::error_code unknown;
  return weakly_canonical(absolute(file, unknown).parent_path(), unknown);
}

}  // namespace

std::string relocate_rig_paths(const std::string& text, const std::filesystem::path& from,
                               const std::filesystem::path& to) {
  if (from == to) return text;
  TomlText toml(text, "");
  // Each change reparses the text, so the paths are identified by their order.
  const auto files = [&toml] {
    std::vector<const TomlNode*> found;
    const std::function<void(const TomlNode&)> search = [&](const TomlNode& table) {
      for (const TomlNode& node : table.items) {
        constexpr auto keys = std::to_array<std::string_view>(
            {"thickness", "paint", "art", "raster", "weights", "file", "folder"});
        const std::filesystem::path path = node.text;
        const bool is_word = (node.key == "weights" || node.key == "file") &&
                             !path.has_extension() && !path.has_parent_path();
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
      current_(state_of(text, false)),
      autosaved_(current_.text) {
  base_ = current_.text->text();
  has_autosave_ = autosave_exists(false) || autosave_exists(true);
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

void RigDocument::push_state(State state) {
  undo_.push_back(std::exchange(current_, std::move(state)));
  if (undo_.size() > max_undos) undo_.pop_front();
  redo_.clear();
  undo_group_ = 0;
}

void RigDocument::edit(const std::function<void(RigEditor&)>& change, unsigned undo_group) {
  auto text = std::make_shared<RigEditor>(*current_.text);
  change(*text);
  if (text->text() == current_.text->text()) return;
  if (undo_group == 0 || undo_group != undo_group_) push_state(current_);
  current_.text = std::move(text);
  undo_group_ = undo_group;
}

void RigDocument::start_new() { push_state(state_of(new_rig_text, true)); }

void RigDocument::step(std::deque<State>& from, std::deque<State>& to) {
  if (from.empty()) return;
  to.push_back(std::exchange(current_, from.back()));
  from.pop_back();
  undo_group_ = 0;
}

bool RigDocument::has_own_file() const {
  return !current_.is_new && !is_shipped(disk(), file_) &&
         lower_case(file_.extension().string()) != ".wav";
}

void RigDocument::check_file_unchanged() const {
  if (std::error_code unknown;
      is_outdated_ || (exists(file_, unknown) && plain_file(file_) != saved_))
    throw Error({file_.string()}, "this has been changed by another program",
                "use Save as, to keep both or to replace it");
}

std::string RigDocument::text_for(const std::filesystem::path& path) const {
  return relocate_rig_paths(text(), real_folder_of(file_), real_folder_of(path));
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
  remove_autosave(current_.is_new);
  current_ = saved;
  for (std::deque<State>* states : {&undo_, &redo_})
    std::ranges::transform(*states, states->begin(), moved);
  if (current_.is_new) {  // earlier states belong to another rig
    std::erase_if(undo_, [](const State& state) { return !state.is_new; });
    for (State& state : undo_) state.is_new = false;
    redo_.clear();
  }
  file_ = path;
  saved_ = base_ = text();
  current_.is_new = is_outdated_ = false;
  autosaved_ = current_.text;
}

// The hash of the full path distinguishes rigs with the same name.
std::filesystem::path RigDocument::autosave_path(bool is_new) const {
  std::error_code unknown;
  const std::uint32_t hash = hash_of(weakly_canonical(absolute(file_, unknown), unknown).string());
  return config_folder() / "unsaved" /
         fmt::format("{}-{:08x}{}.toml", file_.stem().string(), hash, is_new ? "-new" : "");
}

std::string RigDocument::autosave_header() const {
  return fmt::format("# Unsaved work, from a file whose hash was {:08x}\n",
                     is_outdated_ ? 0 : hash_of(saved_));
}

bool RigDocument::autosave_exists(bool is_new) const {
  std::error_code unknown;
  return !config_folder().empty() && exists(autosave_path(is_new), unknown);
}

void RigDocument::remove_autosave(bool is_new) const {
  if (std::error_code stuck; autosave_exists(is_new)) remove(autosave_path(is_new), stuck);
}

// A new rig and the rig that it replaced have separate autosaves.
void RigDocument::autosave() {
  if (file_.empty()) return;
  if (has_autosave_ || std::exchange(autosaved_, current_.text) == current_.text) return;
  if (!current_.is_new && std::ranges::none_of(redo_, &State::is_new)) remove_autosave(true);
  if (!is_changed()) return remove_autosave(false);
  if (config_folder().empty())
    throw Error("unsaved work cannot be kept, as there is no folder for settings", "save often");
  std::error_code ignored;  // writing will fail too, and say why
  create_directories(autosave_path(false).parent_path(), ignored);
  write_file(autosave_path(current_.is_new), autosave_header() + text());
}

void RigDocument::restore_autosave() {
  for (const bool is_new : {false, true}) {
    if (!autosave_exists(is_new)) continue;
    const std::string kept = plain_file(autosave_path(is_new));
    push_state(state_of(kept.substr(kept.find('\n') + 1), is_new));
    is_outdated_ |= !is_new && !kept.starts_with(autosave_header());
  }
  has_autosave_ = false;
}

void RigDocument::discard_autosave() {
  for (const bool is_new : {false, true}) remove_autosave(is_new);
  has_autosave_ = false;
}

}  // namespace animac
