#include "tape/layout.hpp"

#include <algorithm>
#include <cmath>

namespace animac {
namespace {

constexpr std::size_t own_tracks = 3;  // theta, phi and R: a bone's first three rows

float magnitude(Range range) { return std::max(-range.min, range.max); }

}  // namespace

int exponent_for(float magnitude, int exponent) noexcept {
  while (magnitude > std::ldexp(highest_level, exponent)) ++exponent;
  return exponent;
}

void Layout::add_run(const ParamSpec& row, std::size_t first_lane, std::size_t count) {
  if (row.since > version_) return;
  const int exponent = exponent_for(magnitude(row.travel), 0);
  const bool geared = row.wrap == Wrap::none && exponent_for(magnitude(row.limits), 0) > exponent;
  runs_.push_back({&row, first_lane, count, exponent, geared});
}

Layout::Layout(std::size_t bones, int gates, int version)
    : bones_(bones), gates_(gates), version_(version) {
  for (std::size_t row = 0; row < spec::bone_rows.size(); ++row)
    add_run(spec::bone_rows[row], lane_count(0) + row, bones);
  for (std::size_t row = 0; row < spec::rig_rows.size(); ++row)
    add_run(spec::rig_rows[row], row, 1);

  slots_.resize(own_tracks * width());
  std::vector<Slot> others;
  for (int run = 0; run < std::ssize(runs_); ++run) {
    if (runs_[run].geared) others.push_back({run, Slot::gear});
    for (int member = 0; member < static_cast<int>(runs_[run].count); ++member) {
      const bool has_track = run < static_cast<int>(own_tracks) && member < width();
      (has_track ? slots_[run * width() + member] : others.emplace_back()) = {run, member};
    }
  }
  std::size_t place = 0;
  for (const Slot& slot : others) {
    while (place < slots_.size() && slots_[place].run >= 0) ++place;
    if (place == slots_.size()) slots_.resize(place + width());
    slots_[place] = slot;
  }
}

Layout Layout::planned(std::size_t bones, double refresh_hz) {
  constexpr int data_tracks = 7;
  const Layout narrow(bones, least_gates);
  const auto used = std::ranges::count_if(narrow.slots_, [](Slot slot) { return slot.run >= 0; });
  const int wanted = static_cast<int>(ceil_div(used, data_tracks)) + spare_gates;
  const int room = static_cast<int>(tape_rate_hz / refresh_hz) / gate_samples;
  return {bones, std::clamp(std::min(wanted, room), least_gates, most_gates)};
}

}  // namespace animac
