#pragma once

#include <set>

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
  const ProgramManager::Status& playing() const noexcept { return playing_; }
  // The rigs of other pieces, whose changes come back when they do.
  const std::set<std::filesystem::path>& rigs_left_unsaved() const noexcept {
    return left_unsaved_;
  }

 private:
  void deliver(const Action& action) override;
  void play_draft(const std::optional<RigDraft>& draft, bool still) override;
  bool start_learning(const std::string& learn_target) override;

  void follow_piece();
  void write_keyframes();
  void take_messages();

  ProgramManager::Status playing_;
  bool is_following_ = false;  // so there is a document
  std::set<std::filesystem::path> left_unsaved_;
};

}  // namespace animac
