#include "app/session/live_set.hpp"

#include <algorithm>
#include <utility>

#include "app/files/shipped_files.hpp"
#include "tape/file/reel_files.hpp"

namespace animac {
namespace {

std::optional<std::string> draft_of(const ShowDocument& document) {
  return document.is_changed() ? std::optional(document.text()) : std::nullopt;
}

std::map<std::filesystem::path, RigDraft> drafts_by_file(const ProgramRequest& request) {
  std::map<std::filesystem::path, RigDraft> drafts;
  for (const RigDraft& draft : request.other_drafts) drafts[draft.file] = draft;
  if (request.draft) drafts[request.draft->file] = *request.draft;
  return drafts;
}

}  // namespace

// A draft plays from the start only when animac has been restarted, and then it is the autosave.
void LiveSet::open(const ProgramStatus& playing) {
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

void LiveSet::follow(const ProgramStatus& playing) {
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

void LiveSet::add_playing() {
  const std::optional<RigDraft> draft = programs().request().draft;
  const std::filesystem::path rig = programs().status().rig_file;
  if (draft && draft->is_new && draft->file == rig)
    throw Error("a new creature has no file for a set to name", "save it first");
  add(std::array{rig.string()});
}

void LiveSet::go_to(std::size_t piece) {
  const auto entry = std::ranges::find(played_ids_, document_.ids().at(piece));
  if (!entry_ || entry == played_ids_.end()) return play(piece);
  LiveHost& host = *app_.host();
  host.send(ControlCommand{CommandType::rig, static_cast<int>(entry - played_ids_.begin()) + 1},
            *host.instance());
}

void LiveSet::keep_rig(std::unique_ptr<RigDocument> rig) {
  if (rig->is_changed() && !document_.pieces_of(rig->file()).empty())
    kept_rigs_.push_back(std::move(rig));
}

std::unique_ptr<RigDocument> LiveSet::take_rig(const std::filesystem::path& file) {
  const auto found = std::ranges::find(kept_rigs_, file, &RigDocument::file);
  if (found == kept_rigs_.end()) return nullptr;
  std::unique_ptr<RigDocument> rig = std::move(*found);
  kept_rigs_.erase(found);
  return rig;
}

// Going from piece to piece changes only which draft is the open one, and must load nothing again.
void LiveSet::play_drafts(const std::optional<RigDraft>& open, bool still) {
  const ProgramRequest before = programs().request();
  ProgramRequest request = before;
  request.draft = open;
  request.still = still;
  request.other_drafts.clear();
  for (const std::unique_ptr<RigDocument>& rig : kept_rigs_) {
    if (std::optional<RigDraft> draft = rig->draft())
      request.other_drafts.push_back(std::move(*draft));
  }
  if (still != before.still || drafts_by_file(request) != drafts_by_file(before))
    programs().replace(std::move(request));
}

std::set<std::size_t> LiveSet::unsaved_pieces(const RigDocument& open) const {
  std::set<std::size_t> pieces;
  const auto include = [&](const RigDocument& rig) {
    if (!rig.is_changed()) return;
    for (const std::size_t piece : document_.pieces_of(rig.file())) pieces.insert(piece);
  };
  include(open);
  for (const std::unique_ptr<RigDocument>& rig : kept_rigs_) include(*rig);
  return pieces;
}

void LiveSet::save(RigDocument* open) {
  document_.check_file_unchanged();
  save_as(std::filesystem::path(document_.file()), open);
}

// A copy keeps the rig's name, and so the piece plays on and keeps its scenes.
void LiveSet::save_rig(RigDocument& rig, std::span<const std::size_t> pieces) {
  if (rig.has_own_file()) {
    rig.check_file_unchanged();
    return rig.save_as(std::filesystem::path(rig.file()));
  }
  rig.save_as(first_unused_path(folder() / rig.file().filename()));
  for (const std::size_t piece : pieces) document_.set_file(piece, "file", rig.file().string());
  document_.save_as(std::filesystem::path(document_.file()));
}

void LiveSet::save_as(const std::filesystem::path& path, RigDocument* open) {
  // Found first, since the set may spell their paths otherwise once it has moved.
  std::vector<std::pair<RigDocument*, std::vector<std::size_t>>> rigs;
  const auto include = [&](RigDocument* rig) {
    if (rig != nullptr && rig->is_changed() && !rig->is_new())
      rigs.emplace_back(rig, document_.pieces_of(rig->file()));
  };
  include(open);
  for (const std::unique_ptr<RigDocument>& rig : kept_rigs_) include(rig.get());

  document_.save_as(path);
  std::exception_ptr failure;
  for (const auto& [rig, pieces] : rigs) {
    try {
      if (!pieces.empty()) save_rig(*rig, pieces);
    } catch (const Error&) {
      failure = std::current_exception();
    }
  }
  std::erase_if(kept_rigs_, [](const auto& rig) { return !rig->is_changed(); });
  // If the engine were left on the old file, `follow` would open that again.
  if (entry_) play(playing().value_or(0));
  play_drafts(open != nullptr ? open->draft() : std::nullopt, programs().request().still);
  if (failure) std::rethrow_exception(failure);
}

void LiveSet::start_new() {
  if (document_.is_untitled()) return document_.clear();
  document_.autosave();
  if (entry_) play_rig_alone();
  document_ = ShowDocument();
}

}  // namespace animac
