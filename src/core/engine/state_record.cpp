#include "core/engine/state_record.hpp"

#include <fmt/format.h>

#include "core/base/diagnostic.hpp"
#include "core/engine/animator.hpp"

namespace animac {
namespace {

// Above any time in flicks, and low enough that products of such numbers stay finite.
constexpr double largest_restored = 1e15;

// What makes it the same control, whatever has been done to its range.
std::string control_name(const Control& control, const Rig& rig) {
  const Knob& knob = control.knob;
  return fmt::format(
      "{} {}.{}.{:x}.{}.{}.{} {}",
      control.command
          ? fmt::format("{}.{}", command_words.at(static_cast<std::size_t>(control.command->type)),
                        control.command->number)
          : rig.params().path(control.target),
      static_cast<int>(knob.source), knob.number, knob.channels.to_ulong(),
      static_cast<int>(control.blend), control.bank, control.bone, control.port);
}

std::string list_name(const StateKey& key, const Program& program) {
  std::string group = key.scene > 0 ? fmt::format("{} {}", key.group, key.scene) : key.group;
  if (key.owner == StateKey::Owner::none) return group;
  return group + ' ' +
         (key.owner == StateKey::Owner::parameter
              ? program.rig.params().path(key.index)
              : control_name(program.controls[key.index], program.rig));
}

}  // namespace

std::optional<double> ProcessorState::time_s() const {
  const auto clock = timeline.find("clock");
  if (clock == timeline.end()) return std::nullopt;
  const double time_s = clock->second.empty() ? 0 : clock->second.front();
  return std::abs(time_s) <= largest_restored ? std::clamp(time_s, 0.0, max_time_s) : 0;
}

double ProcessorState::piece_origin_s() const {
  const auto piece = timeline.find("piece");
  const double origin_s = piece == timeline.end() || piece->second.empty() ? 0 : piece->second[0];
  return origin_s > 0 && origin_s <= max_time_s ? origin_s : 0;
}

void StateRecord::clear() noexcept {
  lists_.clear();
  numbers_.clear();
  overflowed_ = false;
}

bool StateRecord::open_list(const StateKey& key) noexcept {
  overflowed_ |= lists_.room() == 0;
  lists_.push_back({key, numbers_.size()});
  return true;
}

std::optional<double> StateRecord::number(double value) noexcept {
  overflowed_ |= numbers_.room() == 0;
  numbers_.push_back(value);
  return std::nullopt;
}

void StateRecord::name_into(ProcessorState::Lists& named, const Program& program) const {
  if (overflowed_) {
    throw Error(fmt::format("the stored scenes set over {} values, too many to save",
                            max_saved_scene_settings),
                "put some of the scenes in the rig's file");
  }
  for (std::size_t i = 0; i < lists_.size(); ++i) {
    const std::size_t end = i + 1 < lists_.size() ? lists_[i + 1].first : numbers_.size();
    named[list_name(lists_[i].key, program)].assign(&numbers_[lists_[i].first], &numbers_[end]);
  }
}

// An optional field that is empty now may come to hold a few numbers.
StateRecord::Size StateSizer::size() const noexcept {
  constexpr std::size_t most_optional_numbers = 4;
  return {size_.lists, size_.numbers + most_optional_numbers * size_.lists};
}

bool StateSizer::open_list(const StateKey&) noexcept {
  ++size_.lists;
  return true;
}

std::optional<double> StateSizer::number(double) noexcept {
  ++size_.numbers;
  return std::nullopt;
}

bool StateReader::open_list(const StateKey& key) {
  const auto found = lists_.empty() ? lists_.end() : lists_.find(list_name(key, program_));
  left_ = found != lists_.end() ? std::span(found->second) : std::span<const double>();
  return found != lists_.end();
}

std::optional<double> StateReader::number(double) noexcept {
  if (left_.empty()) return std::nullopt;
  const double value = left_.front();
  left_ = left_.subspan(1);
  return std::abs(value) <= largest_restored ? std::optional(value) : std::nullopt;
}

}  // namespace animac
