#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <vector>

#include "core/base/bounded_vector.hpp"
#include "core/control/notification.hpp"
#include "core/control/param_overrides.hpp"

namespace animac {

inline constexpr int max_scenes = 128;
inline constexpr std::size_t max_saved_scene_settings = 32768;  // in a ProcessorState

// A stored pose.
struct Scene {
  int number = 1;
  std::string name;
  std::vector<ParamValue> settings;
  bool whole = false;  // the rest of the pose returns to its rest values
  std::optional<double> time_s;
};

// Stores scenes, and recalls them as overrides. Numbers that hold no scene are ignored.
class SceneStore {
 public:
  // `rig` must outlive this. Of two scenes with one number, the later counts.
  SceneStore(const Rig& rig, const std::vector<Scene>& scenes);

  bool has(int number) const noexcept {
    return number >= 1 && number <= max_scenes && pages_[number - 1].written;
  }
  int highest() const noexcept;

  void store(int number, const ParamOverrides& overrides,
             const NotificationSender& notifier) noexcept;
  void recall(int number, double usual_time_s, ParamOverrides& overrides) const noexcept;
  void neutral(double time_s, ParamOverrides& overrides) const noexcept;
  // Glides to a fraction of the way from one scene to the other.
  void blend(int from, int to, double share, ParamOverrides& overrides) noexcept;

  // Takes over those of these scenes that `store` made. `new_ids` has an id for each old one.
  void migrate_from(const SceneStore& old, const std::bitset<max_scenes>& scenes,
                    std::span<const std::optional<ParamId>> new_ids) noexcept;

  // Only the scenes that `store` made, since the others come with the program.
  void archive(StateArchive& state);
  unsigned stores() const noexcept { return stores_; }

 private:
  struct Page {
    BoundedVector<ParamValue> settings;
    bool written = false;
    bool whole = false;
    bool stored = false;
    std::optional<double> time_s;
  };

  const Rig& rig_;
  std::vector<Page> pages_;
  unsigned stores_ = 0;
  Values from_, to_;  // scratch space for `blend`
};

}  // namespace animac
