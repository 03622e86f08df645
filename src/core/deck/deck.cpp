#include "core/deck/deck.hpp"

#include <limits>
#include <utility>

namespace animac {
namespace {

constexpr Flicks rounding = 4;                     // absorbs rounding in a frame's start time
constexpr Flicks longest_hold = flicks_per_s / 8;  // of notes, over frames that are missing

std::size_t most_lanes(const DeckSetup& setup) {
  std::size_t most = 0;
  for (const LaneList& reel : setup.reels) most = std::max(most, reel.size());
  return most;
}

}  // namespace

// The crossfades lie inside the punch range, so that everything outside it is exactly the tape's.
float DeckSetup::punch_weight(Flicks time) const noexcept {
  if (!punch) return 1;
  const double in_s = punch->from > tape.from ? to_seconds(time - punch->from) : blend_s;
  const double out_s = punch->to < tape.to ? to_seconds(punch->to - time) : blend_s;
  return static_cast<float>(std::clamp(std::min(in_s, out_s) / blend_s, 0.0, 1.0));
}

Deck::Deck(DeckSetup setup)
    : setup_(std::move(setup)),
      transport_(setup_.tape, setup_.start - setup_.count_in * setup_.beat),
      lanes_(most_lanes(setup_), std::numeric_limits<float>::quiet_NaN()),
      leaving_{.lanes = lanes_},
      line_(setup_.from_input ? 16 * lanes_.size() : 1),
      counting_(setup_.count_in > 0) {
  positions_.fill({transport_.position()});
  look_ahead();
}

std::optional<Deck::FrameLocation> Deck::spot() const noexcept {
  const Flicks time = std::min(transport_.position() + rounding, setup_.tape.to - 1);
  const Page* page = page_cache_.find(Page::holding(time));
  if (page == nullptr) return std::nullopt;
  const std::size_t index = frame_index(page->frames, time);
  return FrameLocation{page->frames, index, frame_span_at(time, page->frames, index)};
}

Flicks Deck::cue(std::optional<double> refresh_hz) noexcept {
  page_cache_.collect();
  const Flicks position = transport_.position();
  positions_.fill({position, 0, transport_.jump_count()});
  const std::optional<FrameLocation> here = spot();
  if (!here) return 0;
  if (!refresh_hz && transport_.speed() == 1) return position - here->frame_span.start;
  if (!refresh_hz || transport_.speed() != 1) return 0;
  transport_.advance(
      to_flicks(std::floor(to_seconds(position + rounding) * *refresh_hz) / *refresh_hz));
  return position - transport_.position();
}

void Deck::step(int frames) noexcept {
  transport_.roll(false);
  steps_ = std::clamp(steps_ + frames, -1000, 1000);
}

void Deck::take_step() noexcept {
  for (std::optional<FrameLocation> here; steps_ != 0 && (here = spot());
       steps_ += steps_ > 0 ? -1 : 1)
    transport_.locate(steps_ > 0 ? here->frame_span.end : here->frame_span.start - 2 * rounding);
}

// A time code past the tape's end is taken modulo an hour, since many DAWs start at one hour.
void Deck::receive_time_code(int data, bool running, Flicks now) noexcept {
  constexpr Flicks hour = 3600 * flicks_per_s;
  if (running && code_received_at_) code_received_at_ = now;
  const std::optional<double> code_s = time_code_.receive(data, running);
  if (!code_s) return;
  Flicks time = to_flicks(*code_s) - setup_.stamp;
  if (time >= setup_.tape.to && time >= hour) time %= hour;
  if (!running) {
    code_received_at_.reset();
    transport_.roll(false);
    return transport_.locate(time);
  }
  code_offset_ = time + latency_ - now;
  code_received_at_ = now;
}

// Follows time code by slipping whole frames, so that the tape's frame timing is kept. A message's
// timestamp is only accurate to one audio buffer, so a small error must persist before it counts.
void Deck::chase(Flicks now) noexcept {
  if (!code_received_at_) return;
  if (now - *code_received_at_ > flicks_per_s / 4) {
    code_received_at_.reset();
    return transport_.roll(false);
  }
  if (!code_offset_) return;
  const Flicks time = now + *code_offset_;
  code_offset_.reset();
  const double error_s = to_seconds(time - transport_.position());
  const bool is_on_tape = time >= setup_.tape.from && time < setup_.tape.to;
  code_error_s_ += (error_s - code_error_s_) / 8;
  transport_.set_speed(1);
  if (std::abs(error_s) > 0.15 || !transport_.rolling() || !is_on_tape) {
    transport_.locate(time);
    transport_.roll(is_on_tape);
    code_error_s_ = 0;
  } else if (std::abs(code_error_s_) > 0.75 * to_seconds(length_)) {
    transport_.advance(transport_.position() + (code_error_s_ > 0 ? length_ : -length_));
    code_error_s_ = 0;
  }
}

// Frames arrive in bursts, so a short backlog is allowed.
void Deck::take_from_line() noexcept {
  if (line_.pop(lanes_) == 0) return hold_lanes();
  showing_ = {.is_new = true, .is_stale = false};
  while (line_.waiting() > 2 * lanes_.size()) line_.pop(lanes_);
}

void Deck::hold_lanes() noexcept {
  showing_.is_new = false;
  showing_.age += length_;
  showing_.is_stale |= showing_.age > longest_hold;
}

void Deck::time_lanes(const TapeFrame& frame, const TapePosition& position) noexcept {
  const Flicks age = position.time - frame.start;
  const bool has_changed =
      std::exchange(shown_start_, frame.start) != frame.start || position.pass != current().pass;
  showing_ = {.is_new = has_changed && position.speed > 0 && age < frame.period() - rounding,
              .is_stale = position.speed == 0 || age < -rounding || age > longest_hold,
              .age = age > rounding ? age : 0};
  if (age < -rounding) shown_start_.reset();  // as in a count-in, it is still to come
}

void Deck::show(const FrameLocation& spot, Flicks time) noexcept {
  const TapeFrame& frame = spot.frames[spot.index];
  reel_ = frame.reel;
  std::ranges::copy(frame.lanes, lanes_.begin());
  is_leaving_ = frame.leaving.has_value();
  if (frame.leaving) {
    leaving_.reel = frame.leaving->reel;
    leaving_.transition = frame.leaving->transition;
    std::ranges::copy(frame.leaving->lanes, leaving_.lanes.begin());
  }
  if (time <= frame.start + rounding || spot.index + 1 == spot.frames.size()) return;
  const TapeFrame& next = spot.frames[spot.index + 1];
  if (!follows(next, frame)) return;
  const double share = to_seconds(time - frame.start) / to_seconds(next.start - frame.start);
  blend(reel_, frame.lanes, next.lanes, share, lanes_);
  if (!frame.leaving || !next.leaving) return;
  blend(leaving_.reel, frame.leaving->lanes, next.leaving->lanes, share, leaving_.lanes);
  leaving_.transition.progress = std::lerp(
      leaving_.transition.progress, next.leaving->transition.progress, static_cast<float>(share));
}

void Deck::blend(std::size_t reel, const Values& from, const Values& to, double share,
                 Values& lanes) const noexcept {
  const LaneList& list = setup_.reels[reel];
  for (std::size_t lane = 0; lane < from.size(); ++lane) {
    if (!std::isnan(from[lane]))
      lanes[lane] = between(list.spec(lane), from[lane], to[lane], share);
  }
}

// If the page is late, the pose is held, but the tape keeps time.
std::optional<FrameSpan> Deck::begin_frame(Flicks now, bool keeps_own_refresh) noexcept
    ANIMAC_NONBLOCKING {
  if (setup_.from_input) {
    take_from_line();
    return std::nullopt;
  }
  page_cache_.collect();
  chase(now);
  take_step();

  TapePosition tape_position{transport_.position(), transport_.rolling() ? transport_.speed() : 0,
                             transport_.jump_count()};
  std::optional<FrameSpan> frame_span;
  if (const std::optional<FrameLocation> here = spot()) {
    if (tape_position.speed == 1 && !keeps_own_refresh) frame_span = here->frame_span;
    if (frame_span || tape_position.speed == 0) tape_position.time = here->frame_span.start;
    show(*here, tape_position.time);
    time_lanes(here->frames[here->index], tape_position);
  } else {
    hold_lanes();
  }
  const Flicks end =
      tape_position.time + (frame_span ? frame_span->end - frame_span->start : length_);
  counting_ = counting_ && end <= setup_.start + rounding && tape_position.pass == current().pass;
  if (counting_)
    tape_position.beats_left =
        static_cast<int>(ceil_div(setup_.start - tape_position.time, setup_.beat));

  positions_[++frame_count_ % positions_.size()] = tape_position;
  const auto lag = static_cast<std::size_t>((latency_ + length_ / 2) / length_);
  lag_ = std::min(lag, positions_.size() - 1);
  return frame_span;
}

void Deck::advance(Flicks length) noexcept ANIMAC_NONBLOCKING {
  length_ = length;
  const TapePosition& tape_position = current();
  if (tape_position.speed != 0)
    transport_.advance(tape_position.time +
                       std::llround(tape_position.speed * static_cast<double>(length)));
  if (const std::optional<FrameLocation> next = spot()) next_reel_ = next->frames[next->index].reel;
  look_ahead();
}

void Deck::look_ahead() noexcept {
  if (setup_.from_input) return;
  const int way = transport_.speed() > 0 ? 1 : -1;
  const TapeRange loop = transport_.loop();
  std::int64_t page = Page::holding(std::min(transport_.position() + rounding, setup_.tape.to - 1));
  std::array<std::int64_t, PageCache::max_requested> wanted{page, page - way, page + way,
                                                            Page::holding(current().time)};
  for (std::int64_t& next : std::span(wanted).subspan(4)) {
    next = page += way;
    if (transport_.looping() && way > 0 && page > Page::holding(loop.to))
      next = page = Page::holding(loop.from);
    if (transport_.looping() && way < 0 && page < Page::holding(loop.from))
      next = page = Page::holding(loop.to);
  }
  page_cache_.request_pages(wanted);
}

}  // namespace animac
