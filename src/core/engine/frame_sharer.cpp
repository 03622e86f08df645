#include "core/engine/frame_sharer.hpp"

#include "core/beam/beam.hpp"
#include "core/beam/depth/common.hpp"

namespace animac {

FrameSharer::FrameSharer(const OutputSetup& setup)
    : can_blank_(setup.routing.can_blank()), frame_(longest_frame(setup.rate_hz * setup.slow)) {
  frame_.tinted = setup.routing.has_colour();
  frame_.paired = setup.routing.has_stereo();
  if (frame_.paired) frame_.x_left = frame_.x_right = frame_.x;
  if (setup.routing.carries(Signal::slit)) frame_.drive = frame_.x;
}

void FrameSharer::start_frame(const FrameTiming& timing, float share) noexcept {
  constexpr float growing_samples = 24;
  const std::size_t whole = whole_samples(timing);
  const auto second =
      static_cast<std::size_t>(std::lround(saturate(share) * static_cast<float>(whole)));
  const std::size_t first = whole - second;
  jump_samples_ = std::min<std::size_t>(can_blank_ ? 8 : 3, std::min(first, second) / 2);
  const auto part = [this](std::size_t from, std::size_t count) {
    return Part{.first = from,
                .count = count - jump_samples_,
                .presence = smoothstep(static_cast<float>(count) / growing_samples)};
  };
  parts_ = {part(0, first), part(first, second)};
  frame_samples_ = timing.samples;
  frame_.resting_pace = 0;
}

void FrameSharer::set_figure(std::size_t side, const Samples& figure) noexcept {
  parts_[side].samples = &figure;
}

void FrameSharer::set_voice(std::size_t side, const Samples& voice) noexcept {
  parts_[side].samples = &voice;
  parts_[side].is_voice = true;
  frame_.resting_pace = voice.resting_pace;
}

// Outside its part a figure waits, at its start or its end.
std::size_t FrameSharer::Part::place_of(std::size_t sample, bool is_next) const noexcept {
  if (is_voice) return sample;
  return is_next || count == 0 ? 0 : std::min(sample - first, count - 1);
}

void FrameSharer::process(std::size_t first, std::size_t count) noexcept {
  const float wait = can_blank_ ? 1 : 0;  // at each end of a jump, for Z
  const float move = std::max(static_cast<float>(jump_samples_) + 1 - 2 * wait, 1.0F);
  for (std::size_t i = first; i < first + count; ++i) {
    const std::size_t side = i < parts_[1].first ? 0 : 1;
    const Part& own = parts_[side];
    const Part& next = parts_[1 - side];
    const std::size_t jump = (side == 0 ? next.first : frame_samples_) - jump_samples_;
    const float moved = i < jump ? 0 : smoothstep((static_cast<float>(i - jump) + 1 - wait) / move);
    const float share = mix(1 - own.presence, next.presence, moved);

    const Samples& from = *own.samples;
    const Samples& to = *next.samples;
    const std::size_t here = own.place_of(i, false);
    const std::size_t there = next.place_of(i, true);
    for (const auto axis : {&Samples::x, &Samples::y, &Samples::depth})
      (frame_.*axis)[i] = mix((from.*axis)[here], (to.*axis)[there], share);
    frame_.z[i] = i < jump ? own.presence * from.z[here] : 0;
    frame_.sync[i] = from.sync[i];
    for (const auto colour : {&Samples::red, &Samples::green, &Samples::blue})
      (frame_.*colour)[i] = from.tinted ? (from.*colour)[here] : 1;
    if (!frame_.paired) continue;
    for (const auto eye : {&Samples::x_left, &Samples::x_right}) {
      (frame_.*eye)[i] =
          mix((from.paired ? from.*eye : from.x)[here], (to.paired ? to.*eye : to.x)[there], share);
    }
  }
}

}  // namespace animac
