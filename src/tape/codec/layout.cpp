#include "tape/codec/layout.hpp"

#include <algorithm>
#include <utility>

namespace animac {
namespace {

constexpr std::size_t own_tracks = 3;  // theta, phi and R: a bone's first three rows

}  // namespace

TapeLayout::TapeLayout(LaneList lanes, const TapeDirectory& directory, int gates)
    : lanes_(std::move(lanes)),
      names_(directory.names),
      gates_(gates),
      slots_(own_tracks * width()) {
  for (const bool of_bones : {true, false}) {
    for (const LaneList::Run& run : lanes_.runs()) {
      if (run.row->since == 1 && (run.family >= 0) == of_bones) add_run(run, scale_of(*run.row));
    }
  }
  first_digit_ = listed_;
  for (const int digit : directory.digits()) list({Slot::digit, digit});
  for (const TapeDirectory::Entry& entry : directory.entries) {
    add_run(*lanes_.find(entry.row), entry.scale);
    version_ = std::max(version_, entry.row->since);
  }
}

// The list fills what the first three runs leave of their tracks, and then tracks of its own.
std::size_t TapeLayout::place_of(std::size_t listed) const noexcept {
  const std::size_t own = std::min<std::size_t>(bones(), width());
  const std::size_t left = width() - own;
  return listed + own * (listed < own_tracks * left ? listed / left + 1 : own_tracks);
}

std::pair<int, int> TapeLayout::place_of_digit(std::size_t digit) const noexcept {
  const auto place = static_cast<int>(place_of(first_digit_ + digit));
  return {1 + place / width(), place % width()};
}

void TapeLayout::list(const Slot& slot) {
  const std::size_t place = place_of(listed_++);
  if (place == slots_.size()) slots_.resize(place + width());
  slots_[place] = slot;
}

void TapeLayout::add_run(const LaneList::Run& run, const LevelScale& scale) {
  const auto number = static_cast<int>(runs_.size());
  runs_.push_back({run, scale});
  if (scale.geared) list({number, Slot::gear});
  for (int member = 0; std::cmp_less(member, run.count); ++member) {
    if (std::cmp_less(number, own_tracks) && member < width()) {
      slots_[number * width() + member] = {number, member};
    } else {
      list({number, member});
    }
  }
}

TapeLayout TapeLayout::planned(const LaneList& lanes, double refresh_hz) {
  constexpr int data_tracks = 7;
  const TapeDirectory directory = TapeDirectory::of(lanes);
  const TapeLayout narrow(lanes, directory, min_gates);
  const auto used =
      std::ranges::count_if(narrow.slots_, [](Slot slot) { return slot.run != Slot::empty; });
  const int wanted = static_cast<int>(ceil_div(used, data_tracks)) + spare_gates;
  const int room = static_cast<int>(tape_rate_hz / refresh_hz) / gate_samples;
  return {lanes, directory, std::clamp(std::min(wanted, room), min_gates, max_gates)};
}

std::optional<LaneList> TapeLayout::lanes_named(MemberNames member_names) const {
  LaneList named(std::move(member_names), lanes_.rows());
  const auto count = &LaneList::Run::count;
  if (!std::ranges::equal(named.runs(), lanes_.runs(), {}, count, count) ||
      TapeDirectory::of(named).names != names_)
    return std::nullopt;
  return named;
}

}  // namespace animac
