#include "core/deck/frame.hpp"

#include "core/base/maths.hpp"

namespace animac {

std::size_t frame_index(std::span<const TapeFrame> frames, Flicks time) noexcept {
  const auto after = std::ranges::upper_bound(frames, time, {}, &TapeFrame::start);
  return std::max<std::ptrdiff_t>(after - frames.begin() - 1, 0);
}

// A pose is held for whole periods. The last span before the next frame absorbs the remainder, so
// that none is too short to record. If that makes it too long to draw, it is halved.
FrameSpan frame_span_at(Flicks time, std::span<const TapeFrame> frames,
                        std::size_t index) noexcept {
  constexpr Flicks longest = flicks_per_s / 12 + tape_sample / 4;
  const TapeFrame& frame = frames[index];
  const Flicks period = frame.period();
  const auto held = [&](std::int64_t periods) {
    const Flicks start = frame.start + periods * period;
    return FrameSpan{start, start + period, frame.count + periods};
  };
  const std::int64_t periods = floor_div(time - frame.start, period);
  if (index + 1 == frames.size()) return held(periods);

  const Flicks next = frames[index + 1].start;
  const std::int64_t last =
      std::max<std::int64_t>((next - frame.start + period / 256) / period - 1, 0);
  if (periods < last) return held(periods);
  FrameSpan frame_span = held(last);
  frame_span.end = next;
  const Flicks middle = (frame_span.start + frame_span.end) / 2;
  if (frame_span.end - frame_span.start > longest)
    (time < middle ? frame_span.end : frame_span.start) = middle;
  return frame_span;
}

bool follows(const TapeFrame& next, const TapeFrame& frame) noexcept {
  const Flicks period = frame.period();
  return next.reel == frame.reel && (next.count - frame.count - 1) % 1024 == 0 &&
         std::abs(next.start - frame.start - period) < period / 8;
}

float between(const ParamSpec& row, float from, float to, double share) noexcept {
  if (from == to || share <= 0) return from;
  if (share >= 1) return to;
  if (row.is_note()) return from;
  const bool has_word = !row.words.empty() && (row.kind == Kind::choice || from == 0 || to == 0);
  if (has_word) return share < 0.5 ? from : to;
  const double gap = double{to} - from;
  return row.constrain(from + share * (row.kind == Kind::angle ? centred_deg(gap) : gap));
}

}  // namespace animac
