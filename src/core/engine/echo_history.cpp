#include "core/engine/echo_history.hpp"

#include <algorithm>
#include <cmath>

#include "core/deck/frame.hpp"

namespace animac {

EchoHistory::EchoHistory(const Rig& rig) : rig_(rig) {
  const ParamTable& params = rig.params();
  for (std::size_t i = 0; i < rig.effects().size(); ++i) {
    if (rig.effects()[i].kind == EffectKind::echo)
      echoes_.push_back(params.ids<spec::effect_rows>(i));
  }
  if (echoes_.empty()) return;

  // A blackout must not wait for the trail, and an echo of an echo must ask for taps that exist.
  for (ParamId id = 0; id < spec::rig_rows.size(); ++id) {
    if (!params.spec(id).is_pose()) undelayed_.push_back(id);
  }
  for (const auto echo : echoes_) {
    for (ParamId row = 0; row < spec::effect_rows.size(); ++row)
      undelayed_.push_back(echo.first + row);
  }
  const double fastest_hz = params.spec(param_id("clock.refresh")).limits.max;
  entries_.assign(static_cast<std::size_t>(max_echo_s * fastest_hz) + 2, {rig.rest()});
  taps_.assign(echo_stride(echoes_.size()), rig.rest());
}

void EchoHistory::add(const Values& values, double length_s) noexcept {
  if (entries_.empty()) return;
  newest_ = (newest_ + 1) % entries_.size();
  size_ = std::min(size_ + 1, entries_.size());
  std::ranges::copy(values, entries_[newest_].values.begin());
  entries_[newest_].length_s = length_s;
}

void EchoHistory::migrate_from(const EchoHistory& old, const StateMigration& migration) noexcept {
  constexpr std::size_t most_values = 200'000;  // to copy in one frame: a huge rig's trail is cut
  if (entries_.empty() || migration.change != ProgramChangeKind::edit) return;
  size_ = std::min(old.size_, most_values / old.rig_.params().size());
  for (std::size_t age = 0; age < size_; ++age) {
    const Entry& from = old.entries_[old.slot(age)];
    Entry& to = entries_[slot(age)];
    to.length_s = from.length_s;
    for (ParamId id = 0; id < migration.new_ids.size(); ++id) {
      if (const auto new_id = migration.new_ids[id]) to.values[*new_id] = from.values[id];
    }
  }
}

// Between two frames, so that a change of delay slides the repeats.
void EchoHistory::recall(double age_s, Values& values) const noexcept {
  std::size_t age = 0;
  for (; age + 1 < size_ && age_s >= entries_[slot(age + 1)].length_s; ++age)
    age_s -= entries_[slot(age + 1)].length_s;
  const Entry& newer = entries_[slot(age)];
  std::ranges::copy(newer.values, values.begin());
  if (age + 1 >= size_) return;
  const Entry& older = entries_[slot(age + 1)];
  const double share = age_s / older.length_s;
  for (ParamId id = 0; id < values.size(); ++id) {
    if (older.values[id] != values[id])
      values[id] = between(rig_.params().spec(id), values[id], older.values[id], share);
  }
}

std::span<const Values> EchoHistory::taps() noexcept {
  if (size_ == 0) return {};
  const Values& now = entries_[newest_].values;
  for (std::size_t tap = 1; tap < taps_.size(); ++tap) {
    double age_s = 0;
    bool is_drawn = true;
    for (std::size_t nth = 0; nth < echoes_.size(); ++nth) {
      const auto echo = echoes_[nth];
      const std::size_t digit = tap / echo_stride(nth) % (max_echo_repeats + 1);
      const auto repeat = static_cast<float>(digit);
      const float repeats = now[echo["effect.*.amount"]] > 0 ? now[echo["effect.*.count"]] : 0;
      is_drawn = is_drawn && repeat <= std::ceil(repeats);
      age_s += double{repeat} * now[echo["effect.*.delay"]];
    }
    if (!is_drawn) continue;
    recall(std::min(age_s, max_echo_s), taps_[tap]);
    for (const ParamId id : undelayed_) taps_[tap][id] = now[id];
  }
  return taps_;
}

}  // namespace animac
