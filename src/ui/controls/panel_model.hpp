#pragma once

#include <chrono>
#include <map>

#include "app/edit/mappings.hpp"
#include "app/edit/movers.hpp"
#include "app/edit/rig_document.hpp"
#include "core/engine/program_instance.hpp"
#include "load/program/load.hpp"
#include "platform/message_queue.hpp"
#include "ui/controls/clip_chooser.hpp"
#include "ui/controls/theme.hpp"

namespace animac {

enum class PanelPage { perform, build, set, set_up };

struct ScreenBox {
  ImVec2 low, high;

  ImVec2 middle() const { return (low + high) * 0.5F; }
  ImVec2 size() const { return high - low; }
};

// The state that the panel's panes share for one GUI frame, and the ways to change it. On the Build
// page a parameter is changed in the rig's text, and elsewhere by an override. Each host derives
// its own.
class PanelModel {
 public:
  PanelModel(const PanelModel&) = delete;
  PanelModel& operator=(const PanelModel&) = delete;
  virtual ~PanelModel() = default;

  bool is_plugin = false;  // so in a DAW's process, with no file for the rig
  PanelPage page = PanelPage::perform;
  bool holds_still = false;  // while building
  bool shows_keys = false;
  bool shows_voice = false;     // in place of the bones
  bool shows_mappings = false;  // likewise
  bool shows_effects = false;   // in place of the values
  std::string open_mover;       // the path of the one that a knob's menu has unfolded
  ClipChooser clip_chooser;

  // Call after each GUI frame.
  void commit();

  const Program& program() const noexcept { return instance_->program(); }
  const Frame& frame() const noexcept { return frame_; }  // of that program
  RigDocument& document() noexcept { return *document_; }
  bool is_building() const noexcept { return page == PanelPage::build; }
  // Why the rig cannot be changed just now, or null.
  const char* edit_blocker() const noexcept;
  bool may_edit() const noexcept { return edit_blocker() == nullptr; }

  // The rig whose values the knobs show. While building it may be slightly ahead of the program's.
  const Rig& rig() const noexcept { return is_building() ? document_->rig() : program().rig; }
  Movers movers() const noexcept;  // of that rig
  const Values& values() const noexcept { return is_building() ? rig().rest() : frame_.values; }
  float value(ParamId id) const noexcept { return values()[id]; }
  // Where its knob stands: the value without what oscillators and followers add.
  float setting(ParamId id) const;
  // The least and the most that they add.
  Range swing(ParamId id) const;
  ParamSpec spec(ParamId id) const { return movers().knob_spec(id); }
  std::string label(ParamId id) const;
  std::size_t bone() const noexcept { return std::min(bone_, rig().bones().size() - 1); }
  bool has_bones() const noexcept { return !rig().bones().empty(); }
  void choose(std::size_t bone);

  void send(const Action& action);
  // Moves a parameter this far from where it was when the mouse went down.
  void drag_param(ParamId id, double distance) { drag_param(id, distance, is_building()); }
  void drag_param(ParamId id, double distance, bool in_text);
  void set(ParamId id, double value);
  void fade(ParamId id, float value);  // the same, but gradually
  void reset(ParamId id);
  // Once this GUI frame ends, puts the value in the rig on any page, if the rig can take it.
  void keep_if_possible(ParamValue value);
  // Those of these values that have been moved from the rig's, except by the rig's own animation.
  std::vector<ParamValue> moved_among(std::span<const ParamId> ids) const;
  // Writes them into the rig, in place of their overrides.
  void keep(std::span<const ParamValue> moved);
  // All edits during one mouse press are undone together. Returns whether it worked.
  bool edit(const std::function<void(RigEditor&)>& change);
  void undo(bool again);

  // Whether the keyboard, and not the tape, plays the notes.
  bool notes_are_armed() const noexcept { return frame_.tape.notes_armed; }
  void arm_notes(bool on);
  // Holds a note until the mouse is let go. If notes are off, they are on for just that long.
  void try_note();

  // Asking again for the same target cancels it.
  void learn(const std::string& learn_target);
  const std::string& learning() const noexcept { return learning_; }
  // Those of `program()`, if the host lets them be changed.
  virtual std::span<const Mapping> mappings() { return {}; }
  virtual void unlearn(const Mapping& /*mapping*/) {}

  // Whether a follower has a song or an input to hear, and a way to ask for a song if the host has
  // one.
  virtual bool has_sound() const { return true; }
  std::function<void()> choose_song;

  // For work that may close the host, and so must wait until the GUI frame ends. Errors are shown.
  void defer(std::function<void()> work) { deferred_.push_back(std::move(work)); }
  void run_deferred();
  bool attempt(const std::function<void()>& work);

  void show_message(MessageQueue::Item item);
  const MessageQueue::Item* current_message() const noexcept;  // null once it has expired
  std::function<void(const MessageQueue::Item&)> echo;

  // Where each widget was last drawn, by its name or its parameter's path.
  std::map<std::string, ScreenBox, std::less<>> places;

 protected:
  PanelModel() = default;

  // Call both before each GUI frame, with what is playing.
  void follow_frame(std::shared_ptr<ProgramInstance> instance, const Frame& frame);
  void follow_rig(const std::filesystem::path& file, const std::string& text);

  const ProgramInstance& instance() const noexcept { return *instance_; }
  void start_undo_group() noexcept { ++undo_group_; }
  void end_learning() noexcept { learning_.clear(); }
  bool reject_if_unsaved();

 private:
  // The action's ids are those of `instance()`.
  virtual void deliver(const Action& action) = 0;
  // Plays this text in place of the rig's file, or with none the file again. Throws Error.
  virtual void play_draft(const std::optional<RigDraft>& draft, bool still) = 0;
  // Waits for a control for this target, or with "" stops waiting. False if it cannot be learned.
  virtual bool start_learning(const std::string& learn_target) = 0;
  // A host may keep the document of a rig that stops playing, and give it back when that plays
  // again.
  virtual void keep_document(std::unique_ptr<RigDocument> /*document*/) {}
  virtual std::unique_ptr<RigDocument> take_document(const std::filesystem::path& /*file*/) {
    return nullptr;
  }

  struct DragState {
    float start;
    double sent = 0;
  };

  void open_document(const std::filesystem::path& file, const std::string& text);

  std::shared_ptr<ProgramInstance> instance_;
  Frame frame_;
  std::unique_ptr<RigDocument> document_;
  std::optional<RigDraft> offered_;
  bool offered_still_ = false;

  std::size_t bone_ = 0;
  std::map<ParamId, DragState> drags_;
  std::vector<ParamValue> pending_;  // edits in this GUI frame, while building
  std::vector<ParamId> released_;    // once this GUI frame's edits are playing
  std::vector<Action> on_mouse_up_;
  unsigned undo_group_ = 1;
  std::string learning_;
  std::vector<std::function<void()>> deferred_;
  MessageQueue::Item message_;
  std::chrono::steady_clock::time_point message_until_;
};

}  // namespace animac
