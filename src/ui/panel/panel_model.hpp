#pragma once

#include <chrono>
#include <map>

#include "ui/panel/theme.hpp"
#include "app/edit/rig_document.hpp"
#include "app/live/input/key_controls.hpp"
#include "app/live/live_app.hpp"

namespace animac {

enum class PanelPage { perform, build, set_up };

struct ScreenBox {
  ImVec2 low, high;

  ImVec2 middle() const { return (low + high) * 0.5F; }
  ImVec2 size() const { return high - low; }
};

// What the panel's panes share: the show as it stands in this picture, and the ways to change it.
// On the Build page a value is changed in the rig's text, and elsewhere by a hand on it.
class Board {
 public:
  // The evening outlives the board.
  explicit Board(Evening& night);

  Evening& evening;
  PanelPage page = PanelPage::perform;
  bool holds_still = false;  // while building
  bool shows_keys = false;

  // Before and after each picture, while there is a performance.
  void catch_up();
  void pass_on();

  Performance& performance() const noexcept { return *evening.performance(); }
  const Repertoire::Status& playing() const noexcept { return playing_; }
  const Act& act() const noexcept { return cast_->act(); }
  const Frame& frame() const noexcept { return frame_; }  // of that act
  Workbench& workbench() noexcept { return *workbench_; }
  bool is_building() const noexcept { return page == PanelPage::build; }
  // Why the rig cannot be changed just now, or null.
  const char* hindrance() const noexcept;
  bool may_edit() const noexcept { return hindrance() == nullptr; }

  // The one whose values the knobs show. While building it may be a moment ahead of the act's.
  const Rig& rig() const noexcept { return is_building() ? workbench_->rig() : act().rig; }
  float value(ParamId id) const noexcept {
    return is_building() ? rig().rest()[id] : frame_.values[id];
  }
  std::size_t bone() const noexcept { return std::min(bone_, rig().bones().size() - 1); }
  bool has_bones() const noexcept { return !rig().bones().empty(); }
  void choose(std::size_t bone);

  void send(const Action& action);
  // Has a value this far from where it was when the mouse went down.
  void pull(ParamId id, double distance) { pull(id, distance, is_building()); }
  void pull(ParamId id, double distance, bool in_text);
  void set(ParamId id, double value);
  void reset(ParamId id);
  // All that is done while the mouse stays down is undone together. Says whether it worked.
  bool edit(const std::function<void(RigText&)>& change);
  void undo(bool again);

  // Asking again calls it off.
  void learn(const std::string& wish);
  const std::string& learning() const noexcept { return learning_; }

  // For what may close the performance, and so must wait for the picture's end. A fault is told.
  void later(std::function<void()> work) { chores_.push_back(std::move(work)); }
  void do_chores();
  bool attempt(const std::function<void()>& work);

  void tell(Bulletin::Item item);
  const Bulletin::Item* news() const noexcept;  // while it is fresh
  std::function<void(const Bulletin::Item&)> echo;

  // Where each control was last drawn, by its name or its value's path.
  std::map<std::string, ScreenBox, std::less<>> places;

 private:
  struct Grip {
    float start;
    double sent = 0;
  };

  void follow_rig();
  bool has_nowhere_to_keep();

  std::shared_ptr<Cast> cast_;
  Frame frame_;
  Repertoire::Status playing_;
  std::unique_ptr<Workbench> workbench_;
  std::optional<RigDraft> offered_;
  bool offered_still_ = false;

  std::size_t bone_ = 0;
  std::map<ParamId, Grip> grips_;
  std::vector<Setting> pulled_;  // in this picture, while building
  unsigned gesture_ = 1;
  std::string learning_;
  std::vector<std::function<void()>> chores_;
  Bulletin::Item news_;
  std::chrono::steady_clock::time_point news_until_;
};

}  // namespace animac
