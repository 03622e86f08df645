#pragma once

#include "app/live/input/key_controls.hpp"
#include "app/session/session.hpp"
#include "ui/controls/panel_model.hpp"

namespace animac {

// The panel's model while `play` is its host.
class LivePanelModel final : public PanelModel {
 public:
  // The LiveApp must outlive this.
  explicit LivePanelModel(LiveApp& live_app);

  LiveApp& app;
  Session session{app};

  // Call before each GUI frame, while there is a host.
  void sync();

  LiveHost& host() const noexcept { return *app.host(); }
  const ProgramStatus& playing() const noexcept { return playing_; }
  // Whether the set or one of its rigs has unsaved changes.
  bool is_set_unsaved();
  bool has_sound() const override;
  // On the Set page, a file that is opened joins the set.
  Session::Target target() const noexcept {
    return page == PanelPage::set ? Session::Target::set : Session::Target::play;
  }

  // How long the take has been recording.
  double take_s() const noexcept { return host().played_s() - take_began_s_; }

  std::span<const Mapping> mappings() override;
  // These three wait until the GUI frame ends.
  void unlearn(const Mapping& mapping) override;
  void change_mapping(const Mapping& mapping, const ControlChange& change);
  void undo_mapping(bool again);
  // For Ctrl-Z: the set or the mappings while they are shown, and otherwise the rig.
  void undo_what_shows(bool again);

 private:
  void deliver(const Action& action) override;
  void play_draft(const std::optional<RigDraft>& draft, bool still) override;
  bool start_learning(const std::string& learn_target) override;
  void keep_document(std::unique_ptr<RigDocument> rig) override;
  std::unique_ptr<RigDocument> take_document(const std::filesystem::path& file) override;

  void write_keyframes();
  void take_messages();
  void edit_map(MidiLearn::MapChange change);

  ProgramStatus playing_;
  double take_began_s_ = 0;
  std::vector<Mapping> mappings_;
  std::weak_ptr<const Program> mapped_;  // the program that they are of
};

}  // namespace animac
