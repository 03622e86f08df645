#include "tape/stream/take_recorder.hpp"

#include <fmt/format.h>

#include <tuple>
#include <utility>

#include "core/base/maths.hpp"
#include "core/engine/program_lanes.hpp"
#include "core/rig/formula.hpp"
#include "tape/file/reel_files.hpp"
#include "tape/stream/program_label.hpp"

namespace animac {
namespace {

bool is_same_effect(const Effect& a, const Effect& b) {
  const auto terms = [](const Formula::Step& step) {
    return std::tuple(step.function, step.left, step.right, step.constant);
  };
  if (!a.formula || !b.formula) return a.kind == b.kind;
  return a.formula->outputs == b.formula->outputs &&
         std::ranges::equal(a.formula->steps, b.formula->steps, {}, terms, terms);
}

// Whether the two rigs can share a tape label.
bool has_same_parts(const Rig& a, const Rig& b) {
  const auto same_wiring = [](const Modulator& one, const Modulator& other) {
    return one.input == other.input && one.targets == other.targets;
  };
  const MemberNames ours = a.params().member_names();
  const MemberNames theirs = b.params().member_names();
  return a.bones() == b.bones() && a.warped_bones() == b.warped_bones() &&
         std::ranges::equal(a.modulators(), b.modulators(), same_wiring) &&
         a.blend_shapes() == b.blend_shapes() &&
         std::ranges::equal(a.effects(), b.effects(), is_same_effect) &&
         std::ranges::equal(std::span(ours.names).first(taped_families),
                            std::span(theirs.names).first(taped_families));
}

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

}  // namespace

TakeRecorder::TakeRecorder(Setup setup, const RecordFeed::Setup& feed, ProgramLookup program_of,
                           MessageQueue& messages)
    : setup_(std::move(setup)),
      feed_(feed),
      program_of_(std::move(program_of)),
      messages_(messages) {}

void TakeRecorder::take(const RecordedFrame& recorded, Values lanes, std::span<const float> sound) {
  std::shared_ptr<const Program> program = program_of_(recorded.generation);
  if (!program) return;
  if (recorded.own_tracks > 0) {
    write_all();
    const std::size_t size =
        recorded.own_tracks * (ceil_div(recorded.frame_span.end, tape_sample) -
                               ceil_div(recorded.frame_span.start, tape_sample));
    sound = sound.last(sound.size() >= size ? size : 0);
    return write({recorded.frame_span,
                  std::move(lanes),
                  std::move(program),
                  recorded.own_tracks,
                  {sound.begin(), sound.end()}});
  }
  if (live_) live_->add(sound, recorded.frame_span.start);
  if (!live_ && feed_.sound_tracks > 0) live_.emplace(feed_, recorded.frame_span.start);
  pending_.push_back({recorded.frame_span,
                      std::move(lanes),
                      std::move(program),
                      setup_.sound ? setup_.sound->channels() : feed_.sound_tracks,
                      {},
                      recorded.played_time,
                      recorded.played_speed});
  for (; !pending_.empty() && (!live_ || live_->reaches(pending_.front().frame_span.end));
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

bool TakeRecorder::fits_reel(const PendingFrame& frame) const {
  return reel_ && frame.sound_tracks == sound_tracks_ &&
         (frame.program == program_ || (frame.program->name == program_->name &&
                                        has_same_parts(frame.program->rig, program_->rig))) &&
         std::ranges::all_of(
             untaped_, [&](ParamValue usual) { return frame.lanes[usual.id] == usual.value; });
}

void TakeRecorder::write(PendingFrame frame) {
  if (reels_ == 0 && !setup_.begin) shift_ = origin_for(frame.frame_span.start);
  frame.frame_span.start -= shift_;
  frame.frame_span.end -= shift_;
  if (frame.frame_span.end - frame.frame_span.start < tape_sample * min_gates * gate_samples - 4)
    return;  // a short frame at a splice

  if (!fits_reel(frame)) {
    start_reel(frame, frame.lanes[param_id("clock.refresh")]);
  } else if (!reel_->has_room(frame.frame_span.start, frame.frame_span.end)) {
    start_reel(frame, rig_row("clock.refresh").limits.max);
  }
  program_ = frame.program;
  const auto sound = [&](std::int64_t first, std::span<float> out) {
    if (live_) return live_->read(first + shift_ / tape_sample, out);
    if (setup_.sound && frame.played_time) {
      const double since = static_cast<double>(first * tape_sample - frame.frame_span.start);
      const double time = static_cast<double>(*frame.played_time) + since * frame.played_speed;
      return read_at_speed(*setup_.sound, time / tape_sample, frame.played_speed, out);
    }
    if (setup_.sound) return setup_.sound->read(first + shift_ / tape_sample, out);
    std::ranges::fill(out, 0.0F);
    if (first == ceil_div(frame.frame_span.start, tape_sample) && out.size() == frame.sound.size())
      std::ranges::copy(frame.sound, out.begin());
  };
  TapeFrame taped{frame.frame_span.start, frame.frame_span.count, 0,
                  Values(reel_->layout().lanes().size())};
  to_reel_.copy(frame.lanes, taped.lanes);
  reel_->append(taped, frame.frame_span.end, sound);
}

void TakeRecorder::start_reel(const PendingFrame& frame, double refresh_hz) {
  const Program& program = *frame.program;
  const ParamTable& params = program.rig.params();
  RowSet rows = rows_in_use(program);
  if (reel_ && has_same_parts(program.rig, program_->rig))
    rows.merge(reel_->layout().lanes().rows());
  for (ParamId id = 0; id < frame.lanes.size(); ++id) {
    if (frame.lanes[id] != params.spec(id).default_value) rows.insert(&params.spec(id));
  }
  complete_note_rows(rows);
  const LaneList lanes(params.member_names(), rows);
  to_reel_ = LaneMap(LaneList(params), lanes);
  untaped_.clear();
  for (ParamId id = 0; id < frame.lanes.size(); ++id) {
    const ParamSpec& row = params.spec(id);
    if (row.since > 1 && !rows.contains(&row)) untaped_.push_back({id, row.default_value});
  }

  close_reel();
  TapeLabel label = make_label(program);
  label.take = setup_.take;
  label.reel = ++reels_;
  label.origin = origin_for(frame.frame_span.start);
  label.begin = reel_begin_ =
      reels_ == 1 ? setup_.begin.value_or(frame.frame_span.start) : frame.frame_span.start;
  label.stamp = label.origin + shift_;
  if (reels_ > 1) setup_.path = first_unused_path(next_numbered_path(setup_.path));
  sound_tracks_ = frame.sound_tracks;
  const ReelWriter::Format shape{lanes, refresh_hz, sound_tracks_};
  reel_ = std::make_unique<ReelWriter>(setup_.path, label, shape, setup_.overwrite && reels_ == 1);
  announce_recording(*reel_->file(), messages_);
}

void TakeRecorder::close_reel() {
  const std::unique_ptr<ReelWriter> reel = std::move(reel_);
  if (!reel) return;
  reel->file()->close();
  messages_.report(fmt::format("recorded {:.1f} s in {}", to_seconds(reel->end() - reel_begin_),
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
