#include "ui/panel/live_panel_model.hpp"

#include <utility>

namespace animac {

LivePanelModel::LivePanelModel(LiveApp& live_app) : app(live_app) { sync(); }

void LivePanelModel::sync() {
  const std::shared_ptr<ProgramInstance> newest = host().instance();
  follow_frame(newest, host().frame_of(*newest));
  playing_ = host().programs().status();
  attempt([this] { session.set.follow(playing_); });
  follow_rig(playing_.rig_file, playing_.rig_text);
  write_keyframes();
  if (!host().midi_learn().waiting()) end_learning();
  take_messages();
  const double now_s = host().played_s();
  const bool is_taking = frame().recording && frame().tape.beats_left == 0;
  if (frame().number >= 0)  // a program that has not begun does not know
    take_began_s_ = is_taking ? std::min(take_began_s_, now_s) : now_s;
}

// Going through a set must not cost a piece its unsaved changes, nor ask about them on stage.
void LivePanelModel::keep_document(std::unique_ptr<RigDocument> rig) {
  session.set.keep_rig(std::move(rig));
  defer([this] { play_draft(document().draft(), holds_still && is_building()); });
}

std::unique_ptr<RigDocument> LivePanelModel::take_document(const std::filesystem::path& file) {
  return session.set.take_rig(file);
}

bool LivePanelModel::is_set_unsaved() {
  const ShowDocument& show = session.set.document();
  return !show.pieces().empty() &&
         (show.is_changed() || !session.set.unsaved_pieces(document()).empty());
}

bool LivePanelModel::has_sound() const {
  const PlayPlan& plan = app.plan();
  const std::optional<AudioDevice>& card = host().playback().output_target().device;
  return !playing_.listens || plan.backing.sound || plan.tape.plays() || plan.input_device ||
         (card && card->inputs > 0);
}

void LivePanelModel::write_keyframes() {
  for (const KeyframeRequest& press : host().take_keyframe_requests()) {
    start_undo_group();
    if (!edit([&](RigEditor& text) { press.write(text); })) continue;
    if (press.generation != instance().generation()) continue;
    for (const Action& action : press.follow_up_actions()) send(action);
  }
}

void LivePanelModel::take_messages() {
  for (bool has_warning = false; auto item = host().messages().take();) {
    if (echo) echo(*item);
    if (has_warning && !item->is_warning) continue;
    has_warning = item->is_warning;
    show_message(std::move(*item));
  }
}

std::span<const Mapping> LivePanelModel::mappings() {
  if (mapped_.lock() != instance().shared_program()) {
    mapped_ = instance().shared_program();
    mappings_ = mappings_of(program());
  }
  return mappings_;
}

void LivePanelModel::edit_map(MidiLearn::MapChange change) {
  if (reject_if_unsaved()) return;
  defer([this, change = std::move(change)] { host().midi_learn().edit_map(change); });
}

void LivePanelModel::unlearn(const Mapping& mapping) {
  edit_map([this, mapping](LearnedMap& map, const std::filesystem::path& file) {
    map.remove(file, program(), mapping);
  });
}

void LivePanelModel::change_mapping(const Mapping& mapping, const ControlChange& change) {
  edit_map([this, mapping, change](LearnedMap& map, const std::filesystem::path& file) {
    map.change(file, program(), mapping, change);
  });
}

void LivePanelModel::undo_mapping(bool again) {
  if (!host().midi_learn().can_undo(again)) return;
  edit_map([again](LearnedMap& map, const std::filesystem::path& /*file*/) {
    again ? map.redo() : map.undo();
  });
}

void LivePanelModel::undo_what_shows(bool again) {
  ShowDocument& show = session.set.document();
  if (page == PanelPage::set) {
    attempt([&] { again ? show.redo() : show.undo(); });
  } else {
    shows_mappings ? undo_mapping(again) : undo(again);
  }
}

void LivePanelModel::deliver(const Action& action) { host().send(action, instance()); }

void LivePanelModel::play_draft(const std::optional<RigDraft>& draft, bool still) {
  session.set.play_drafts(draft, still);
}

bool LivePanelModel::start_learning(const std::string& learn_target) {
  const bool waits = !learn_target.empty() && host().midi_learn().can_learn(learn_target);
  host().midi_learn().set_targets(waits ? std::vector{learn_target} : std::vector<std::string>{});
  return waits;
}

}  // namespace animac
