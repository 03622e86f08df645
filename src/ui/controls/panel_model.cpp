#include "ui/controls/panel_model.hpp"

#include <utility>

#include "tape/file/match_to_tape.hpp"

namespace animac {

void PanelModel::follow_frame(std::shared_ptr<ProgramInstance> instance, const Frame& frame) {
  if (frame.selection.bone != frame_.selection.bone) bone_ = frame.selection.bone - 1;
  frame_ = frame;
  if (instance != instance_ && !is_building()) drags_.clear();
  instance_ = std::move(instance);
}

void PanelModel::follow_rig(const std::filesystem::path& file, const std::string& text) {
  document_ ? void(attempt([&] { open_document(file, text); })) : open_document(file, text);
}

// A document with unsaved changes is kept when its file changes. Switching to another rig autosaves
// it and opens a new document.
void PanelModel::open_document(const std::filesystem::path& file, const std::string& text) {
  const bool is_same_file = document_ && document_->file() == file;
  if (is_same_file && (document_->is_changed() || document_->saved_text() == text)) return;
  if (document_) attempt([this] { document_->autosave(); });
  std::unique_ptr<RigDocument> next = take_document(file);
  if (!next) next = std::make_unique<RigDocument>(file, text);
  if (std::error_code unknown;
      document_ && document_->is_changed() && next->has_autosave() &&
      equivalent(file, document_->file(), unknown))  // spelt in another way
    next->restore_autosave();
  if (document_) keep_document(std::move(document_));
  document_ = std::move(next);
  drags_.clear();
}

void PanelModel::commit() {
  if (!pending_.empty()) edit([this](RigEditor& text) { text.set(pending_); });
  pending_.clear();
  if (!ImGui::IsMouseDown(0)) {
    drags_.clear();
    for (const Action& action : std::exchange(on_mouse_up_, {})) send(action);
    ++undo_group_;
    attempt([this] { document_->autosave(); });
  }

  const bool still = holds_still && is_building();
  std::optional<RigDraft> draft = document_->draft();
  if (draft != offered_ || still != offered_still_) {
    offered_ = std::move(draft);
    offered_still_ = still;
    attempt([&] { play_draft(offered_, still); });
  }
  // Any sooner, and they would set off for their old values.
  for (const ParamId id : std::exchange(released_, {})) send(Release{id});
}

void PanelModel::choose(std::size_t bone) {
  bone_ = bone;
  defer([this] {
    send(ControlCommand{CommandType::bone, static_cast<int>(bone_) + 1});
  });  // after any new bone has been added
}

// Scenes and learned knobs go beside the rig's file.
bool PanelModel::reject_if_unsaved() {
  if (document_->is_new())
    show_message({"a new creature has nowhere to keep scenes or knobs, save it first", true});
  return document_->is_new();
}

void PanelModel::send(const Action& action) {
  const auto* command = std::get_if<ControlCommand>(&action);
  if (command != nullptr && command->type == CommandType::store && reject_if_unsaved()) return;
  deliver(action);
}

void PanelModel::arm_notes(bool on) {
  for (const ParamId id : values_to_arm(program().rig, "notes")) send(Arm{id, on});
}

void PanelModel::try_note() {
  constexpr ParamId notes = param_id("voice.notes");
  constexpr int key = 45;  // low enough for the figure to keep its detail
  on_mouse_up_.emplace_back(PlayNote{key, 0});
  if (frame_.values[notes] == 0) {
    send(SetValue{notes, static_cast<float>(NoteMode::mono)});
    on_mouse_up_.emplace_back(Release{notes});
  }
  send(PlayNote{key, 1});
}

const char* PanelModel::edit_blocker() const noexcept {
  if (frame_.recording) return "the rig cannot be changed while recording, stop that first";
  if (frame_.tape.present) return "the rig cannot be changed under a tape, eject that first";
  return document_->has_autosave()
             ? "there is unsaved work from before, restore or discard it first"
             : nullptr;
}

bool PanelModel::edit(const std::function<void(RigEditor&)>& change) {
  return attempt([&] {
    if (const char* reason = edit_blocker()) throw Error(reason, "");
    document_->edit(change, undo_group_);
  });
}

void PanelModel::undo(bool again) {
  if (!is_building() &&
      (frame_.tape.present || !(again ? document_->can_redo() : document_->can_undo())))
    return show_message(
        {"Ctrl-Z is for changes to the rig; Backspace takes a layer off an overdub"});
  if (const char* reason = edit_blocker()) return show_message({reason, true});
  again ? document_->redo() : document_->undo();
  drags_.clear();
}

void PanelModel::learn(const std::string& learn_target) {
  if (!learn_target.empty() && reject_if_unsaved()) return;
  const std::string wanted = learn_target == learning_ ? "" : learn_target;
  learning_ = start_learning(wanted) ? wanted : "";
}

void PanelModel::run_deferred() {
  for (const std::function<void()>& work : std::exchange(deferred_, {})) attempt(work);
}

bool PanelModel::attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    show_message({error.what(), true});
    return false;
  }
}

void PanelModel::show_message(MessageQueue::Item item) {
  message_ = std::move(item);
  message_until_ =
      std::chrono::steady_clock::now() + std::chrono::seconds(message_.is_warning ? 12 : 5);
}

const MessageQueue::Item* PanelModel::current_message() const noexcept {
  return std::chrono::steady_clock::now() < message_until_ ? &message_ : nullptr;
}

}  // namespace animac
