#include "app/session/live_set.hpp"

#include <algorithm>
#include <utility>

#include "app/files/shipped_files.hpp"

namespace animac {
namespace {

std::optional<std::string> draft_of(const ShowDocument& document) {
  return document.is_changed() ? std::optional(document.text()) : std::nullopt;
}

}  // namespace

// A draft plays from the start only when animac has been restarted, and then it is the autosave.
void LiveSet::open(const ProgramManager::Status& playing) {
  const std::filesystem::path& file = playing.show_file;
  const bool is_draft = programs().request().show_draft.has_value();
  if (document_.is_changed() && !document_.pieces().empty())
    app_.host()->messages().warn(
        document_.is_untitled()
            ? "the new set was not saved, but is kept: New set, under Set, offers it back"
            : document_.file().string() + " has unsaved changes, which are kept until you open it");
  if (file == ShowDocument::untitled_file()) {
    document_ = ShowDocument();
  } else {
    document_ = ShowDocument(file, is_draft ? read_decoded(file) : playing.show_text);
  }
  if (is_draft && document_.has_autosave()) document_.restore_autosave();
  played_ids_ = document_.ids();
  if (playing.entry < played_ids_.size()) select(playing.entry);
}

void LiveSet::follow(const ProgramManager::Status& playing) {
  const bool was_playing = std::exchange(entry_, std::nullopt).has_value();
  if (!playing.is_show) return;
  const bool has_other_text = std::exchange(played_text_, playing.show_text) != playing.show_text;
  const bool is_edited_elsewhere =
      has_other_text && played_text_ != document_.text() && !document_.is_changed();
  const bool is_resumed = !was_playing && document_.is_untitled() && document_.pieces().empty();
  if (playing.show_file != document_.file() || is_edited_elsewhere || is_resumed) open(playing);
  if (played_text_ == document_.text()) played_ids_ = document_.ids();
  entry_ = playing.entry;
}

void LiveSet::commit() {
  if (const std::optional<std::size_t> piece = selected()) select(*piece);
  const bool is_stale = entry_ && document_.text() != played_text_;
  if (!is_stale) refused_text_.clear();
  document_.autosave();
  if (!is_stale || std::exchange(refused_text_, document_.text()) == document_.text()) return;
  if (document_.pieces().empty()) return play_rig_alone();
  ProgramRequest edited = programs().request();  // the engine finds its piece in the new list
  edited.show_draft = draft_of(document_);
  offer(std::move(edited));
}

std::filesystem::path LiveSet::folder() const {
  return real_folder_of(document_.has_own_file() ? document_.file() : "any");
}

std::optional<std::size_t> LiveSet::place_of(ShowDocument::PieceId id) const {
  const auto found = std::ranges::find(document_.ids(), id);
  if (found == document_.ids().end()) return std::nullopt;
  return static_cast<std::size_t>(found - document_.ids().begin());
}

std::optional<std::size_t> LiveSet::playing() const {
  return entry_ && *entry_ < played_ids_.size() ? place_of(played_ids_[*entry_]) : std::nullopt;
}

std::optional<std::size_t> LiveSet::selected() const {
  if (document_.pieces().empty()) return std::nullopt;
  return place_of(selected_).value_or(std::min(selected_place_, document_.pieces().size() - 1));
}

void LiveSet::select(std::size_t piece) {
  selected_ = document_.ids().at(piece);
  selected_place_ = piece;
}

ProgramRequest LiveSet::request(std::size_t piece) const {
  ProgramRequest request = programs().request();
  if (!entry_) {  // these were for another rig
    request.settings.clear();
    request.arm.clear();
    request.script.reset();
  }
  request.rig = document_.file().string();
  request.entry = piece;
  request.entry_name = document_.pieces().at(piece).name;
  request.show_draft = draft_of(document_);
  return request;
}

void LiveSet::play(std::size_t piece) { offer(request(piece)); }

void LiveSet::offer(ProgramRequest request) {
  programs().replace(std::move(request));
  entry_ = programs().status().entry;
  played_text_ = document_.text();
  played_ids_ = document_.ids();
}

void LiveSet::play_rig_alone() {
  ProgramRequest request = programs().request();
  request.rig = programs().status().rig_file.string();
  request.entry = 0;
  request.entry_name.clear();
  request.show_draft.reset();
  programs().replace(std::move(request));
  entry_.reset();
}

void LiveSet::add(std::span<const std::string> rigs) {
  if (rigs.empty()) return;
  const std::optional<std::size_t> before = selected();
  const std::size_t at = before ? *before + 1 : 0;
  document_.insert(at, rigs);
  select(at + rigs.size() - 1);
  if (!entry_) play(at);
}

void LiveSet::go_to(std::size_t piece) {
  const auto entry = std::ranges::find(played_ids_, document_.ids().at(piece));
  if (!entry_ || entry == played_ids_.end()) return play(piece);
  LiveHost& host = *app_.host();
  host.send(ControlCommand{CommandType::rig, static_cast<int>(entry - played_ids_.begin()) + 1},
            *host.instance());
}

void LiveSet::save() {
  document_.check_file_unchanged();
  save_as(std::filesystem::path(document_.file()));
}

// If the engine were left on the old file, `follow` would open that again.
void LiveSet::save_as(const std::filesystem::path& path) {
  document_.save_as(path);
  if (entry_) play(playing().value_or(0));
}

void LiveSet::start_new() {
  if (document_.is_untitled()) return document_.clear();
  document_.autosave();
  if (entry_) play_rig_alone();
  document_ = ShowDocument();
}

}  // namespace animac
