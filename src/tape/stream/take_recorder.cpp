#include "tape/stream/take_recorder.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/base/maths.hpp"
#include "media/output_guard.hpp"
#include "tape/file/reel_files.hpp"
#include "tape/stream/program_label.hpp"

namespace animac {
namespace {

// As a tape gives it at that speed, from a place that may lie between samples.
void read_at_speed(AudioReader& sound, double place, double speed, std::span<float> out) {
  if (speed == 1) return sound.read(std::llround(place), out);
  if (speed == 0) return void(std::ranges::fill(out, 0.0F));
  const std::size_t width = sound.channels();
  const std::size_t frames = out.size() / width;
  const double way = static_cast<double>(frames) * speed;
  const double first = std::floor(place + std::min(way, 0.0));
  std::vector<float> samples((static_cast<std::size_t>(std::abs(way)) + 4) * width);
  sound.read(static_cast<std::int64_t>(first), samples);
  for (std::size_t frame = 0; frame < frames; ++frame) {
    const double at = place + static_cast<double>(frame) * speed - first;
    const float* here = &samples[static_cast<std::size_t>(at) * width];
    for (std::size_t i = 0; i < width; ++i)
      out[frame * width + i] =
          mix(here[i], here[width + i], static_cast<float>(at - std::floor(at)));
  }
}

// Renders are all take 0, unless reels left by an earlier one would then pass for this one's.
int unused_take_number(std::filesystem::path path) {
  constexpr int most_takes = 1'000'000'000;
  const InputLog::Pause only_looking;
  int take = 0;
  for (std::error_code unknown; exists(path = next_numbered_path(path), unknown);) {
    try {
      if (const std::optional<TapeLabel> label = read_label(path); label && label->reel > 1)
        take = std::max(take, label->take % most_takes + 1);
    } catch (const Error&) {
      continue;  // an unrelated file
    }
  }
  return take;
}

}  // namespace

TakeRecorder::TakeRecorder(Setup setup, const RecordFeed::Setup& feed, ProgramLookup program_of,
                           MessageQueue& messages)
    : setup_(std::move(setup)),
      feed_(feed),
      program_of_(std::move(program_of)),
      messages_(messages) {}

void TakeRecorder::take(const RecordedFrame& recorded, std::span<const float> values,
                        std::span<const float> sound) {
  const auto split_off = [&values](std::size_t count) {
    const std::span<const float> last = values.last(count);
    values = values.first(values.size() - count);
    return Values(last.begin(), last.end());
  };
  PendingFrame frame{.recorded = recorded};
  frame.songs = split_off(recorded.songs);
  frame.leaving.lanes = split_off(recorded.leaving_lanes);
  if (recorded.leaving_lanes > 0) frame.leaving.program = program_of_(recorded.leaving_generation);
  frame.playing = {program_of_(recorded.generation), split_off(values.size())};
  if (!frame.playing.program) return;
  if (recorded.own_tracks > 0) {
    write_all();
    const std::size_t size =
        recorded.own_tracks * (ceil_div(recorded.frame_span.end, tape_sample) -
                               ceil_div(recorded.frame_span.start, tape_sample));
    sound = sound.last(sound.size() >= size ? size : 0);
    frame.sound_tracks = recorded.own_tracks;
    frame.sound.assign(sound.begin(), sound.end());
    return write(std::move(frame));
  }
  if (live_) live_->add(sound, recorded.frame_span.start);
  if (!live_ && feed_.sound_tracks > 0) live_.emplace(feed_, recorded.frame_span.start);
  frame.sound_tracks = setup_.sound ? setup_.sound->channels() : feed_.sound_tracks;
  pending_.push_back(std::move(frame));
  for (; !pending_.empty() && (!live_ || live_->reaches(pending_.front().recorded.frame_span.end));
       pending_.pop_front())
    write(std::move(pending_.front()));
}

void TakeRecorder::write_all() {
  if (live_) live_->add_silence(1);
  for (; !pending_.empty(); pending_.pop_front()) write(std::move(pending_.front()));
  live_.reset();
}

void TakeRecorder::finish() {
  write_all();
  close_reel();
}

int TakeRecorder::tracks_for(const PendingFrame& frame) const noexcept {
  return std::max(frame.sound_tracks, has_songs_ ? 2 : 0);
}

bool TakeRecorder::fits_reel(const PendingFrame& frame) const {
  if (!reel_ || tracks_for(frame) != sound_tracks_ || !reel_->fits(frame.playing)) return false;
  const TransitionState& transition = frame.recorded.transition;
  return !frame.leaving.program ||
         (leaving_ && leaving_->fits(frame.leaving) && transition.kind == transition_.kind &&
          transition.shares_notes == transition_.shares_notes);
}

bool TakeRecorder::has_room(const FrameSpan& frame_span) const noexcept {
  return reel_->writer().has_room(frame_span.start, frame_span.end) &&
         (!leaving_ || leaving_->writer().has_room(frame_span.start, frame_span.end));
}

// An edit keeps a piece's name. So does a piece that follows itself, but that one is seen to leave.
void TakeRecorder::follow_pieces(const PendingFrame& frame) {
  const RecordedFrame& recorded = frame.recorded;
  const std::string& name = frame.playing.program->name;
  const bool is_leaving = frame.leaving.program && recorded.leaving_generation == piece_.generation;
  const bool is_back =
      !leaving_piece_.name.empty() && recorded.generation == leaving_piece_.generation;
  if (reels_ > 0 && is_back) {
    piece_ = leaving_piece_;
  } else if (reels_ > 0 && (is_leaving || name != piece_.name)) {
    if (is_leaving) leaving_piece_ = piece_;
    piece_.begin = recorded.frame_span.start;
    close_leaving();
  }
  if (!frame.leaving.program) leaving_piece_ = {};
  piece_ = {name, recorded.generation, piece_.begin};
}

void TakeRecorder::write(PendingFrame frame) {
  FrameSpan& frame_span = frame.recorded.frame_span;
  if (reels_ == 0 && !setup_.begin) shift_ = origin_for(frame_span.start);
  frame_span.start -= shift_;
  frame_span.end -= shift_;
  if (frame_span.end - frame_span.start < tape_sample * min_gates * gate_samples - 4)
    return;  // a short frame at a splice

  follow_pieces(frame);
  has_songs_ |= !frame.songs.empty();
  if (!frame.leaving.program) close_leaving();
  if (!fits_reel(frame)) {
    start_reel(frame, frame.playing.lanes[param_id("clock.refresh")]);
  } else if (!has_room(frame_span)) {
    start_reel(frame, rig_row("clock.refresh").limits.max);
  }
  reel_->append(frame_span, frame.playing,
                [&](std::int64_t first, std::span<float> out) { mix_sound(frame, first, out); });
  if (!leaving_) return;
  leaving_->append(frame_span, frame.leaving, [&](std::int64_t /*first*/, std::span<float> out) {
    std::ranges::fill(out, frame.recorded.transition.progress);
  });
}

// The show's own sound, in `frame.sound_tracks`.
void TakeRecorder::read_sound(const PendingFrame& frame, std::int64_t first, std::span<float> out) {
  const RecordedFrame& recorded = frame.recorded;
  if (live_) return live_->read(first + shift_ / tape_sample, out);
  if (setup_.sound && recorded.played_time) {
    const auto since = static_cast<double>(first * tape_sample - recorded.frame_span.start);
    const double time = static_cast<double>(*recorded.played_time) + since * recorded.played_speed;
    return read_at_speed(*setup_.sound, time / tape_sample, recorded.played_speed, out);
  }
  if (setup_.sound) return setup_.sound->read(first + shift_ / tape_sample, out);
  std::ranges::fill(out, 0.0F);
  if (first == ceil_div(recorded.frame_span.start, tape_sample) && out.size() == frame.sound.size())
    std::ranges::copy(frame.sound, out.begin());
}

// The songs go on the first two tracks, and mono sound on both.
void TakeRecorder::mix_sound(const PendingFrame& frame, std::int64_t first, std::span<float> out) {
  if (!has_songs_) return read_sound(frame, first, out);
  const auto width = static_cast<std::size_t>(sound_tracks_);
  const auto own = static_cast<std::size_t>(frame.sound_tracks);
  const std::size_t count = out.size() / width;
  std::vector<float> sound(count * own);
  if (own > 0) read_sound(frame, first, sound);
  const RecordedFrame& recorded = frame.recorded;
  const bool adds_songs =
      first == ceil_div(recorded.frame_span.start, tape_sample) && frame.songs.size() == 2 * count;
  for (std::size_t i = 0; i < count; ++i) {
    const float gain = mix(recorded.gain_from, recorded.gain_to,
                           static_cast<float>(i) / static_cast<float>(count));
    for (std::size_t track = 0; track < width; ++track) {
      float& sample = out[i * width + track];
      sample = own > 0 ? sound[i * own + std::min(track, own - 1)] : 0;
      if (track < 2) sample = gain * sample + (adds_songs ? frame.songs[2 * i + track] : 0);
    }
  }
}

void TakeRecorder::start_reel(const PendingFrame& frame, double refresh_hz) {
  const Flicks start = frame.recorded.frame_span.start;
  RowSet rows = reel_ ? reel_->rows_for(*frame.playing.program) : RowSet{};
  close_reel();
  ++reels_;
  reel_begin_ = reels_ == 1 ? setup_.begin.value_or(start) : start;
  if (reels_ == 1 && setup_.take == 0) setup_.take = unused_take_number(setup_.path);
  if (reels_ > 1) setup_.path = first_unused_path(next_numbered_path(setup_.path));
  sound_tracks_ = tracks_for(frame);
  const auto label_for = [&](const Program& program, const PlayedPiece& piece) {
    TapeLabel label = make_label(program);
    label.piece_begin = piece.begin;
    label.take = setup_.take;
    label.reel = reels_;
    label.origin = origin_for(start);
    label.begin = reel_begin_;
    label.stamp = label.origin + shift_;
    return label;
  };
  TapeLabel own = label_for(*frame.playing.program, piece_);
  own.has_leaving = frame.leaving.program != nullptr;
  reel_ = std::make_unique<ReelRecorder>(
      ReelRecorder::Setup{setup_.path, setup_.overwrite && reels_ == 1, std::move(own), refresh_hz,
                          sound_tracks_, std::move(rows)},
      frame.playing);
  announce_recording(*reel_->writer().file(), messages_);
  if (!frame.leaving.program) return;

  ReelRecorder::Setup beside{first_unused_path(leaving_path(setup_.path)), false,
                             label_for(*frame.leaving.program, leaving_piece_), refresh_hz, 1};
  beside.label.transition = transition_ = frame.recorded.transition;
  leaving_ = std::make_unique<ReelRecorder>(std::move(beside), frame.leaving);
}

void TakeRecorder::close_leaving() {
  if (const std::unique_ptr<ReelRecorder> reel = std::move(leaving_))
    reel->writer().file()->close();
}

void TakeRecorder::close_reel() {
  close_leaving();
  const std::unique_ptr<ReelRecorder> reel = std::move(reel_);
  if (!reel) return;
  reel->writer().file()->close();
  messages_.report(fmt::format("recorded {:.1f} s in {}",
                               to_seconds(reel->writer().end() - reel_begin_),
                               setup_.path.string()));
}

void announce_recording(const RecordingFile& file, MessageQueue& messages) {
  constexpr int max_in_editors = 32;
  messages.info("recording to " + file.path().string());
  if (file.channels() <= max_in_editors) return;
  messages.warn(fmt::format("{} has {} tracks, and some editors can save only {}",
                            file.path().string(), file.channels(), max_in_editors));
}

}  // namespace animac
