#include "tape/stream/tape_input.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/base/diagnostic.hpp"
#include "tape/codec/levels.hpp"

namespace animac {
namespace {

constexpr const char* newer_version_message = "is of a later version, use a later animac";
constexpr const char* damaged_message =
    "is damaged, check that its tracks come in order, with no effects and no clipping";

}  // namespace

TapeInput::TapeInput(int first, int inputs, double rate_hz, Deck& deck, MessageQueue& messages)
    : first_(first - 1),
      inputs_(inputs),
      rate_hz_(rate_hz),
      deck_(deck),
      messages_(messages),
      queue_(1 + static_cast<std::size_t>(rate_hz / 2) * inputs_) {
  if (first + 3 <= inputs) return;
  throw Error(
      fmt::format("a tape needs four inputs or more from input {} on, and there are {} in all",
                  first, inputs),
      "name a card that has enough with --device or --input-device");
}

void TapeInput::report(const std::string& state, bool is_warning) {
  if (std::exchange(state_, state) == state) return;
  const std::string text = fmt::format("the tape on input {} {}", first_ + 1, state);
  is_warning ? messages_.warn(text) : messages_.info(text);
}

// Returns false, and stores the reason, if the tape cannot be played.
bool TapeInput::detect_layout(const TapeSamples& tape_samples, const Pulse& pulse) {
  const auto refuse = [this](std::string reason) {
    error_ = std::move(reason);
    return false;
  };
  auto found = read_layout(pulse.word, {tape_samples, pulse.place});
  if (const auto* error = std::get_if<LayoutError>(&found)) {
    if (*error == LayoutError::damaged) return refuse(damaged_message);
    return refuse(*error == LayoutError::unknown_row
                      ? newer_version_message
                      : "has more tracks, use a card with more inputs");
  }
  auto& layout = std::get<TapeLayout>(found);
  if (std::cmp_greater(layout.tracks(), tape_samples.width))
    return refuse(fmt::format("has {} tracks, use a card with more inputs", layout.tracks()));
  const LaneList& played = deck_.setup().reels.front();
  const std::optional<LaneList> lanes = layout.lanes_named(played.member_names());
  if (!lanes)
    return refuse(
        "is for other warps, tones, modulators or blends, name the rig that it was recorded with");
  map_ = LaneMap(*lanes, played);
  layout_ = std::move(layout);
  return true;
}

void TapeInput::take(const TapeSamples& tape_samples, const Pulse& pulse) {
  const ClockWord& word = pulse.word;
  const LaneList& played = deck_.setup().reels.front();
  if (word.version > tape_version) return void(error_ = newer_version_message);
  if (word.bones != std::ssize(played.bones()) || word.names != hash_of_names(played.bones()))
    return void(error_ = "is for other bones, name the rig that it was recorded with");
  const auto reads = [&] {
    return layout_ && layout_->gates() == word.gates && layout_->version() == word.version &&
           read_levels(*layout_, {tape_samples, pulse.place}, lanes_);
  };
  // Another reel may have begun, with other lanes.
  if (!reads()) {
    if (!detect_layout(tape_samples, pulse)) return;
    if (!reads()) return void(error_ = damaged_message);
  }
  const bool follows_damage = std::exchange(error_, {}) == damaged_message;
  if (follows_damage && lost_s_ > 0.1) return;  // it may have passed its checks by chance
  mapped_.resize(played.size());
  map_.copy(lanes_, mapped_, NAN);
  deck_.line().push(mapped_);
  lost_s_ = 0;
  if (!state_.starts_with("is playing")) {
    report("is playing", false);
  } else if (follows_damage) {
    report("is playing, but has damaged frames, where the last good pose is held");
  }
}

void TapeInput::service() {
  const std::size_t width = inputs_ - first_;
  block_.resize(queue_.waiting());
  queue_.pop(block_);
  for (const float* frame = block_.data(); frame != block_.data() + block_.size(); frame += inputs_)
    tracks_.insert(tracks_.end(), frame + first_, frame + inputs_);
  lost_s_ += static_cast<double>(block_.size()) / static_cast<double>(inputs_) / rate_hz_;

  const TapeSamples tape_samples{tracks_, width, rate_hz_};
  const auto samples_in = [&](int gates) {
    return static_cast<std::ptrdiff_t>(gates * tape_samples.gate_length());
  };
  std::ptrdiff_t done = std::max(tape_samples.size() - samples_in(min_gates + 1), searched_);
  for (std::ptrdiff_t from = searched_;
       const std::optional<Pulse> pulse = find_pulse(tape_samples, from, done);) {
    from = static_cast<std::ptrdiff_t>(pulse->place) + samples_in(1);
    if (from + samples_in(pulse->word.gates + margin_gates - 1) >
        tape_samples.size()) {  // the rest is still to come
      done = std::max(from - samples_in(2), searched_);
      break;
    }
    take(tape_samples, *pulse);
  }
  searched_ = std::min(done, samples_in(margin_gates));
  tracks_.erase(tracks_.begin(),
                tracks_.begin() + (done - searched_) * static_cast<std::ptrdiff_t>(width));

  if (lost_s_ < 0.5) return;
  report(!error_.empty()                                 ? error_
         : state_.empty() || state_ == "has not started" ? "has not started"
                                                         : "has stopped, so its last pose is held",
         !error_.empty());
}

}  // namespace animac
