#include "tape/stream/take_recorder.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/base/maths.hpp"
#include "core/engine/program_lanes.hpp"
#include "tape/file/reel_files.hpp"
#include "tape/stream/program_label.hpp"

namespace animac {
namespace {

// Whether one's label will do for the other.
bool has_same_parts(const Rig& a, const Rig& b) {
  const auto same_wiring = [](const Modulator& one, const Modulator& other) {
    return one.input == other.input && one.targets == other.targets;
  };
  const Roster ours = a.params().roster();
  const Roster theirs = b.params().roster();
  return a.bones() == b.bones() && a.warped_bones() == b.warped_bones() &&
         std::ranges::equal(a.modulators(), b.modulators(), same_wiring) &&
         a.likenesses() == b.likenesses() &&
         std::ranges::equal(std::span(ours.names).first(taped_families),
                            std::span(theirs.names).first(taped_families));
}

// As a tape gives it at that speed, from a place that may lie between samples.
void read_at_speed(Tracks& sound, double place, double speed, std::span<float> out) {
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

Recorder::Recorder(Setup setup, const RecordFeed::Setup& feed, Engine& engine, Bulletin& bulletin)
    : setup_(std::move(setup)), feed_(feed), engine_(engine), bulletin_(bulletin) {}

void Recorder::take(const Mark& mark, Values lanes, std::span<const float> sound) {
  std::shared_ptr<const Act> act = engine_.act_of(mark.edition);
  if (!act) return;
  if (mark.own_tracks > 0) {
    write_all();
    const std::size_t size = mark.own_tracks * (ceil_div(mark.tile.end, tape_sample) -
                                                ceil_div(mark.tile.start, tape_sample));
    sound = sound.last(sound.size() >= size ? size : 0);
    return write({mark.tile,
                  std::move(lanes),
                  std::move(act),
                  mark.own_tracks,
                  {sound.begin(), sound.end()}});
  }
  if (live_) live_->add(sound, mark.tile.start);
  if (!live_ && feed_.sound_tracks > 0) live_.emplace(feed_, mark.tile.start);
  waiting_.push_back({mark.tile,
                      std::move(lanes),
                      std::move(act),
                      setup_.sound ? setup_.sound->channels() : feed_.sound_tracks,
                      {},
                      mark.played_time,
                      mark.played_speed});
  for (; !waiting_.empty() && (!live_ || live_->reaches(waiting_.front().tile.end));
       waiting_.pop_front())
    write(std::move(waiting_.front()));
}

void Recorder::write_all() {
  if (live_) live_->add_silence(1);
  for (; !waiting_.empty(); waiting_.pop_front()) write(std::move(waiting_.front()));
  live_.reset();
}

void Recorder::finish() {
  write_all();
  close_reel();
}

bool Recorder::suits_reel(const Waiting& frame) const {
  return reel_ && frame.sound_tracks == sound_tracks_ &&
         (frame.act == act_ ||
          (frame.act->name == act_->name && has_same_parts(frame.act->rig, act_->rig))) &&
         std::ranges::all_of(untaped_,
                             [&](Setting usual) { return frame.lanes[usual.id] == usual.value; });
}

void Recorder::write(Waiting frame) {
  if (reels_ == 0 && !setup_.begin) shift_ = origin_for(frame.tile.start);
  frame.tile.start -= shift_;
  frame.tile.end -= shift_;
  if (frame.tile.end - frame.tile.start < tape_sample * least_gates * gate_samples - 4)
    return;  // a splice's stub

  if (!suits_reel(frame)) {
    start_reel(frame, frame.lanes[param_id("clock.refresh")]);
  } else if (!reel_->has_room(frame.tile.start, frame.tile.end)) {
    start_reel(frame, rig_row("clock.refresh").limits.max);
  }
  act_ = frame.act;
  const auto sound = [&](std::int64_t first, std::span<float> out) {
    if (live_) return live_->read(first + shift_ / tape_sample, out);
    if (setup_.sound && frame.played_time) {
      const double since = static_cast<double>(first * tape_sample - frame.tile.start);
      const double time = static_cast<double>(*frame.played_time) + since * frame.played_speed;
      return read_at_speed(*setup_.sound, time / tape_sample, frame.played_speed, out);
    }
    if (setup_.sound) return setup_.sound->read(first + shift_ / tape_sample, out);
    std::ranges::fill(out, 0.0F);
    if (first == ceil_div(frame.tile.start, tape_sample) && out.size() == frame.sound.size())
      std::ranges::copy(frame.sound, out.begin());
  };
  TapeFrame taped{frame.tile.start, frame.tile.count, 0, Values(reel_->layout().lanes().size())};
  to_reel_.copy(frame.lanes, taped.lanes);
  reel_->append(taped, frame.tile.end, sound);
}

void Recorder::start_reel(const Waiting& frame, double refresh_hz) {
  const Act& act = *frame.act;
  const ParamTable& params = act.rig.params();
  RowSet rows = rows_in_use(act);
  if (reel_ && has_same_parts(act.rig, act_->rig)) rows.merge(reel_->layout().lanes().rows());
  for (ParamId id = 0; id < frame.lanes.size(); ++id) {
    if (frame.lanes[id] != params.spec(id).default_value) rows.insert(&params.spec(id));
  }
  const LaneList lanes(params.roster(), rows);
  to_reel_ = LaneMap(LaneList(params), lanes);
  untaped_.clear();
  for (ParamId id = 0; id < frame.lanes.size(); ++id) {
    const ParamSpec& row = params.spec(id);
    if (row.since > 1 && !rows.contains(&row)) untaped_.push_back({id, row.default_value});
  }

  close_reel();
  TapeLabel label = label_for(act);
  label.take = setup_.take;
  label.reel = ++reels_;
  label.origin = origin_for(frame.tile.start);
  label.begin = reel_begin_ =
      reels_ == 1 ? setup_.begin.value_or(frame.tile.start) : frame.tile.start;
  label.stamp = label.origin + shift_;
  if (reels_ > 1) setup_.path = first_free(next_numbered(setup_.path));
  sound_tracks_ = frame.sound_tracks;
  const ReelWriter::Shape shape{lanes, refresh_hz, sound_tracks_};
  reel_ = std::make_unique<ReelWriter>(setup_.path, label, shape, setup_.overwrite && reels_ == 1);
  announce_recording(*reel_->file(), bulletin_);
}

void Recorder::close_reel() {
  const std::unique_ptr<ReelWriter> reel = std::move(reel_);
  if (!reel) return;
  reel->file()->close();
  bulletin_.report(fmt::format("recorded {:.1f} s in {}", to_seconds(reel->end() - reel_begin_),
                               setup_.path.string()));
}

void announce_recording(const RecordingFile& file, Bulletin& bulletin) {
  constexpr int most_in_editors = 32;
  bulletin.tell("recording to " + file.path().string());
  if (file.channels() <= most_in_editors) return;
  bulletin.warn(fmt::format("{} has {} tracks, and some editors can save only {}",
                            file.path().string(), file.channels(), most_in_editors));
}

}  // namespace animac
