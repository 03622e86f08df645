#pragma once

#include <span>
#include <vector>

#include "core/engine/state_migration.hpp"

namespace animac {

// [audio] The values of the last frames, from which echo effects draw the figure again. Keeping
// values, and not samples, leaves drawing with no memory. For a rig with no echo it is empty.
class EchoHistory {
 public:
  // [stopped] `rig` outlives it.
  explicit EchoHistory(const Rig& rig);

  // How long before a moment it must start to be filled.
  double needed_s() const noexcept { return echoes_.empty() ? 0 : max_echo_s + 0.25; }

  // It counts time by lengths, so that a jump of the clock leaves the trail unbroken.
  void add(const Values& values, double length_s) noexcept;
  void clear() noexcept { size_ = 0; }
  void migrate_from(const EchoHistory& old, const StateMigration& migration) noexcept;

  // For the newest frame, as `LiveInputs::earlier`. What is older than the history is its oldest.
  std::span<const Values> taps() noexcept;

 private:
  struct Entry {
    Values values;
    double length_s = 0;
  };

  std::size_t slot(std::size_t age) const noexcept {
    return (newest_ + entries_.size() - age) % entries_.size();
  }
  void recall(double age_s, Values& values) const noexcept;

  const Rig& rig_;
  std::vector<MemberIds<spec::effect_rows>> echoes_;
  std::vector<ParamId> undelayed_;
  std::vector<Entry> entries_;  // a ring
  std::size_t newest_ = 0;
  std::size_t size_ = 0;
  std::vector<Values> taps_;
};

}  // namespace animac
