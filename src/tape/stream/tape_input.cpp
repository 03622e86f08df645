#include "tape/stream/tape_input.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/base/diagnostic.hpp"
#include "tape/codec/levels.hpp"

namespace animac {
namespace {

constexpr const char* later_line = "is of a later version, use a later animac";
constexpr const char* damaged_line =
    "is damaged, check that its tracks come in order, with no effects and no clipping";

}  // namespace

LineIn::LineIn(int first, int inputs, double rate_hz, Deck& deck, Bulletin& bulletin)
    : first_(first - 1),
      inputs_(inputs),
      rate_hz_(rate_hz),
      deck_(deck),
      bulletin_(bulletin),
      queue_(1 + static_cast<std::size_t>(rate_hz / 2) * inputs_) {
  if (first + 3 <= inputs) return;
  throw Error(
      fmt::format("a tape needs four inputs or more from input {} on, and there are {} in all",
                  first, inputs),
      "name a card that has enough with --device or --input-device");
}

void LineIn::report(const std::string& state, bool is_trouble) {
  if (std::exchange(state_, state) == state) return;
  const std::string text = fmt::format("the tape on input {} {}", first_ + 1, state);
  is_trouble ? bulletin_.warn(text) : bulletin_.tell(text);
}

// False, with the reason kept, if it cannot be played.
bool LineIn::learn_layout(const Stretch& stretch, const Pulse& pulse) {
  const auto refuse = [this](std::string reason) {
    fault_ = std::move(reason);
    return false;
  };
  auto found = read_layout(pulse.word, {stretch, pulse.place});
  if (const auto* fault = std::get_if<LayoutFault>(&found)) {
    if (*fault == LayoutFault::damaged) return refuse(damaged_line);
    return refuse(*fault == LayoutFault::unknown_row
                      ? later_line
                      : "has more tracks, use a card with more inputs");
  }
  auto& layout = std::get<Layout>(found);
  if (std::cmp_greater(layout.tracks(), stretch.width))
    return refuse(fmt::format("has {} tracks, use a card with more inputs", layout.tracks()));
  const LaneList& played = deck_.setup().reels.front();
  const std::optional<LaneList> lanes = layout.lanes_named(played.roster());
  if (!lanes)
    return refuse(
        "is for other warps, tones, modulators or blends, name the rig that it was recorded with");
  map_ = LaneMap(*lanes, played);
  layout_ = std::move(layout);
  return true;
}

void LineIn::take(const Stretch& stretch, const Pulse& pulse) {
  const ClockWord& word = pulse.word;
  const LaneList& played = deck_.setup().reels.front();
  if (word.version > tape_version) return void(fault_ = later_line);
  if (word.bones != std::ssize(played.bones()) || word.names != hash_of_names(played.bones()))
    return void(fault_ = "is for other bones, name the rig that it was recorded with");
  const auto reads = [&] {
    return layout_ && layout_->gates() == word.gates && layout_->version() == word.version &&
           read_levels(*layout_, {stretch, pulse.place}, lanes_);
  };
  // Another reel may have begun, with other lanes.
  if (!reads()) {
    if (!learn_layout(stretch, pulse)) return;
    if (!reads()) return void(fault_ = damaged_line);
  }
  const bool follows_damage = std::exchange(fault_, {}) == damaged_line;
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

void LineIn::tend() {
  const std::size_t width = inputs_ - first_;
  block_.resize(queue_.waiting());
  queue_.pop(block_);
  for (const float* frame = block_.data(); frame != block_.data() + block_.size(); frame += inputs_)
    tracks_.insert(tracks_.end(), frame + first_, frame + inputs_);
  lost_s_ += static_cast<double>(block_.size()) / static_cast<double>(inputs_) / rate_hz_;

  const Stretch stretch{tracks_, width, rate_hz_};
  const auto samples_in = [&](int gates) {
    return static_cast<std::ptrdiff_t>(gates * stretch.gate_length());
  };
  std::ptrdiff_t done = std::max(stretch.size() - samples_in(least_gates + 1), searched_);
  for (std::ptrdiff_t from = searched_;
       const std::optional<Pulse> pulse = find_pulse(stretch, from, done);) {
    from = static_cast<std::ptrdiff_t>(pulse->place) + samples_in(1);
    if (from + samples_in(pulse->word.gates + margin_gates - 1) >
        stretch.size()) {  // the rest is still to come
      done = std::max(from - samples_in(2), searched_);
      break;
    }
    take(stretch, *pulse);
  }
  searched_ = std::min(done, samples_in(margin_gates));
  tracks_.erase(tracks_.begin(),
                tracks_.begin() + (done - searched_) * static_cast<std::ptrdiff_t>(width));

  if (lost_s_ < 0.5) return;
  report(!fault_.empty()                                 ? fault_
         : state_.empty() || state_ == "has not started" ? "has not started"
                                                         : "has stopped, so its last pose is held",
         !fault_.empty());
}

}  // namespace animac
