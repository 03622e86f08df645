#include "ui/controls/panel_model.hpp"

#include <utility>

#include "app/edit/param_labels.hpp"
#include "core/engine/program_lanes.hpp"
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

Movers PanelModel::movers() const noexcept {
  return is_building() ? Movers::of(document_->editor().contents()) : Movers::of(program());
}

// A tape has the sum, and not its parts.
Range PanelModel::swing(ParamId id) const {
  return frame_.tape.present && !is_building() ? Range{0, 0} : movers().swing_of(id, values());
}

float PanelModel::setting(ParamId id) const {
  const auto own = std::ranges::lower_bound(frame_.unmodulated, id, {}, &ParamValue::id);
  if (is_building() || own == frame_.unmodulated.end() || own->id != id) return value(id);
  const Range added = swing(id);
  return added.min == added.max ? value(id) : rig().params().spec(id).constrain(own->value);
}

std::string PanelModel::label(ParamId id) const { return param_label(rig(), id); }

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

void PanelModel::drag_param(ParamId id, double distance, bool in_text) {
  const auto [place, is_new] = drags_.try_emplace(
      id, DragState{in_text || !is_building() ? setting(id) : frame_.values[id]});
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
    send(Nudge{id, goal - setting(id)});
  }
}

void PanelModel::fade(ParamId id, float value) {
  constexpr float smooth_s = 0.15F;
  if (is_building()) return set(id, value);
  send(Release{id});  // of any nudges, which would be added
  send(SetValue{id, value, smooth_s});
}

std::vector<ParamValue> PanelModel::moved_among(std::span<const ParamId> ids) const {
  constexpr float least_share = 1e-3F;  // of its travel; the end of a glide is less
  std::vector<ParamValue> moved;
  if (is_building() || frame_.tape.present) return moved;
  for (const ParamId id : ids) {
    const Range travel = spec(id).travel;
    if (std::abs(value(id) - rig().rest()[id]) > least_share * (travel.max - travel.min))
      moved.push_back({id, value(id)});
  }
  if (moved.empty()) return moved;
  const std::vector<ParamId> automated = automated_ids(program());
  std::erase_if(moved, [&](const ParamValue& each) {
    return std::ranges::binary_search(automated, each.id) || each.id == param_id("voice.wheel");
  });
  return moved;
}

void PanelModel::keep(std::span<const ParamValue> moved) {
  const auto write = [&](RigEditor& text) {
    std::vector<ParamValue> own;
    for (const auto [id, value] : moved) {
      for (const ParamId same_path : text.rig().params().match(program().rig.params().path(id)))
        own.push_back({same_path, value});
    }
    text.set(own);
  };
  if (!edit(write)) return;
  for (const auto [id, position] : moved) {
    send(Release{id});  // of any nudges, which would be added to the new value
    send(SetValue{id, position});
    released_.push_back(id);
  }
}

void PanelModel::keep_if_possible(ParamValue value) {
  if (is_building() || !may_edit()) return;
  const std::optional<Mover> owner = owner_of(rig().params(), value.id);
  if (owner && !document_->editor().owns(owner->family, owner->index)) return;
  defer([this, value] { keep({&value, 1}); });
}

void PanelModel::reset(ParamId id) {
  if (!is_building()) return send(Release{id});
  if (const ParamSpec row = spec(id); row.path != "bone.*.length") set(id, row.default_value);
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
