#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/bounded_vector.hpp"
#include "core/control/notification.hpp"
#include "core/control/param_overrides.hpp"

namespace animac {

inline constexpr int max_scenes = 128;

// A pose to come back to.
struct Scene {
  int number = 1;
  std::string name;
  std::vector<ParamValue> settings;
  bool whole = false;  // the rest of the pose goes back to the rig's own, rather than staying
  std::optional<double> time_s;
};

// Stores scenes, and takes the strips to them. Numbers that hold no scene are ignored.
class SceneStore {
 public:
  // `rig` outlives the book. Of two scenes with one number, the later counts.
  SceneStore(const Rig& rig, const std::vector<Scene>& scenes);

  bool has(int number) const noexcept {
    return number >= 1 && number <= max_scenes && pages_[number - 1].written;
  }
  int highest() const noexcept;

  void store(int number, const ParamOverrides& overrides,
             const NotificationSender& notifier) noexcept;
  void recall(int number, double usual_time_s, ParamOverrides& overrides) const noexcept;
  void neutral(double time_s, ParamOverrides& overrides) const noexcept;
  // Glides to a share of the way from one to the other.
  void blend(int from, int to, double share, ParamOverrides& overrides) noexcept;

 private:
  struct Page {
    BoundedVector<ParamValue> settings;
    bool written = false;
    bool whole = false;
    std::optional<double> time_s;
  };

  const Rig& rig_;
  std::vector<Page> pages_;
  Values from_, to_;  // room for `blend` to work in
};

}  // namespace animac
