#include "ui/panel/panel_model.hpp"

#include <utility>

namespace animac {

PanelModel::PanelModel(LiveApp& live_app) : app(live_app) { sync(); }

void PanelModel::sync() {
  std::shared_ptr<ProgramInstance> instance = host().instance();
  const int chosen = frame_.selection.bone;
  frame_ = host().frame_of(*instance);
  if (frame_.selection.bone != chosen) bone_ = frame_.selection.bone - 1;
  playing_ = host().programs().status();
  if (instance != instance_ && !is_building()) drags_.clear();
  instance_ = std::move(instance);
  document_ ? void(attempt([this] { follow_rig(); })) : follow_rig();

  for (const KeyframeRequest& press : host().take_keyframe_requests()) {
    ++undo_group_;
    if (!edit([&](RigEditor& text) { press.write(text); })) continue;
    for (const Action& action : press.generation == instance_->generation()
                                    ? press.follow_up_actions()
                                    : std::vector<Action>())
      send(action);
  }
  if (!host().midi_learn().waiting()) learning_.clear();
  for (bool has_warning = false; auto item = host().messages().take();) {
    if (echo) echo(*item);
    if (has_warning && !item->is_warning) continue;
    has_warning = item->is_warning;
    show_message(std::move(*item));
  }
}

// A document with unsaved changes is kept when its file changes. Switching to another rig autosaves
// it and opens a new document.
void PanelModel::follow_rig() {
  const bool is_same_file = document_ && document_->file() == playing_.rig_file;
  if (is_same_file && (document_->is_changed() || document_->saved_text() == playing_.rig_text))
    return;
  if (document_) attempt([this] { document_->autosave(); });
  document_ = std::make_unique<RigDocument>(playing_.rig_file, playing_.rig_text);
  drags_.clear();
}

void PanelModel::commit() {
  if (!pending_.empty()) edit([this](RigEditor& text) { text.set(pending_); });
  pending_.clear();
  if (!ImGui::IsMouseDown(0)) {
    drags_.clear();
    ++undo_group_;
    attempt([this] { document_->autosave(); });
  }

  const bool still = holds_still && is_building();
  std::optional<RigDraft> draft = document_->draft();
  if (draft == offered_ && still == offered_still_) return;
  offered_ = std::move(draft);
  offered_still_ = still;
  ProgramRequest request = host().programs().request();
  request.draft = offered_;
  request.still = still;
  attempt([&] { host().programs().replace(std::move(request)); });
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
  host().send(action, *instance_);
}

const char* PanelModel::edit_blocker() const noexcept {
  if (frame_.recording) return "the rig cannot be changed while recording, stop that first";
  if (frame_.tape.present) return "the rig cannot be changed under a tape, eject that first";
  return document_->has_autosave()
             ? "there is unsaved work from before, restore or discard it first"
             : nullptr;
}

void PanelModel::drag_param(ParamId id, double distance, bool in_text) {
  const auto [place, is_new] =
      drags_.try_emplace(id, DragState{in_text ? value(id) : frame_.values[id]});
  DragState& drag = place->second;
  const ParamSpec& row = rig().params().spec(id);
  distance = std::clamp<double>(drag.start + distance, row.limits.min, row.limits.max) - drag.start;
  if (distance == drag.sent) return;
  if (in_text) {
    if (drag.sent == 0) send(Release{id});
    pending_.push_back({id, row.constrain(drag.start + distance)});
  } else {
    send(Nudge{id, static_cast<float>(distance - drag.sent)});
  }
  drag.sent = distance;
}

// Other controllers may also be moving it, so this sends the difference, except for a choice.
void PanelModel::set(ParamId id, double value) {
  const ParamSpec& row = rig().params().spec(id);
  const float goal = row.constrain(value);
  if (is_building()) {
    send(Release{id});
    pending_.push_back({id, goal});
  } else if (row.kind == Kind::choice) {
    send(SetValue{id, goal});
  } else {
    send(Nudge{id, goal - this->value(id)});
  }
}

void PanelModel::reset(ParamId id) {
  if (!is_building()) return send(Release{id});
  if (const ParamSpec& row = rig().params().spec(id); row.path != "bone.*.length")
    set(id, row.default_value);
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
        {"Ctrl-Z is for the Build page and for keys; Backspace takes a layer off an overdub"});
  if (const char* reason = edit_blocker()) return show_message({reason, true});
  again ? document_->redo() : document_->undo();
  drags_.clear();
}

void PanelModel::learn(const std::string& learn_target) {
  if (!learn_target.empty() && reject_if_unsaved()) return;
  learning_ =
      learn_target == learning_ || !host().midi_learn().can_learn(learn_target) ? "" : learn_target;
  host().midi_learn().set_targets(learning_.empty() ? std::vector<std::string>{}
                                                    : std::vector{learning_});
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
