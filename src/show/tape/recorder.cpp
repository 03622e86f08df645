#include "show/tape/recorder.hpp"

#include <fmt/core.h>

#include <utility>

#include "formats/tape_files.hpp"

namespace animac {

Recorder::Recorder(Setup setup, const RecordFeed::Setup& feed, Engine& engine, Bulletin& bulletin)
    : setup_(std::move(setup)), feed_(feed), engine_(engine), bulletin_(bulletin) {}

void Recorder::take(const Mark& mark, Values lanes, std::span<const float> sound) {
  std::shared_ptr<const Act> act = engine_.act_of(mark.edition);
  if (!act) return;
  if (live_) live_->add(sound, mark.tile.start);
  if (!live_ && feed_.sound_tracks > 0) live_.emplace(feed_, mark.tile.start);
  waiting_.push_back({mark.tile, std::move(lanes), std::move(act)});
  for (; !waiting_.empty() && (!live_ || live_->reaches(waiting_.front().tile.end));
       waiting_.pop_front())
    write(std::move(waiting_.front()));
}

void Recorder::finish() {
  if (live_) live_->add_silence(1);
  for (; !waiting_.empty(); waiting_.pop_front()) write(std::move(waiting_.front()));
  close_reel();
}

void Recorder::write(Waiting frame) {
  if (reels_ == 0 && !setup_.begin) shift_ = origin_for(frame.tile.start);
  frame.tile.start -= shift_;
  frame.tile.end -= shift_;
  if (frame.tile.end - frame.tile.start < tape_sample * least_gates * gate_samples - 4)
    return;  // a splice's stub

  if (!reel_ || (frame.act != act_ && frame.act->rig.bones() != act_->rig.bones())) {
    start_reel(frame, frame.lanes[param_id("clock.refresh")]);
  } else if (!reel_->has_room(frame.tile.start, frame.tile.end)) {
    start_reel(frame, lane_spec(param_id("clock.refresh")).limits.max);
  }
  act_ = frame.act;
  reel_->append({frame.tile.start, frame.tile.count, 0, std::move(frame.lanes)}, frame.tile.end,
                [this](std::int64_t first, std::span<float> out) {
                  first += shift_ / tape_sample;
                  live_ ? live_->read(first, out) : setup_.sound->read(first, out);
                });
}

void Recorder::start_reel(const Waiting& frame, double refresh_hz) {
  close_reel();
  const Act& act = *frame.act;
  TapeLabel label = label_for(act.name, act.source, act.rig);
  label.take = setup_.take;
  label.reel = ++reels_;
  label.origin = origin_for(frame.tile.start);
  label.begin = reel_begin_ =
      reels_ == 1 ? setup_.begin.value_or(frame.tile.start) : frame.tile.start;
  label.stamp = label.origin + shift_;
  if (reels_ > 1) setup_.path = first_free(next_numbered(setup_.path));
  const ReelWriter::Shape shape{act.rig.bone_names(), refresh_hz,
                                setup_.sound ? setup_.sound->channels() : feed_.sound_tracks};
  reel_ = std::make_unique<ReelWriter>(setup_.path, label, shape, setup_.overwrite && reels_ == 1);
  announce_recording(*reel_->file(), bulletin_);
}

void Recorder::close_reel() {
  const std::unique_ptr<ReelWriter> reel = std::move(reel_);
  if (!reel) return;
  reel->file()->close();
  bulletin_.tell(fmt::format("recorded {:.1f} s in {}", to_seconds(reel->end() - reel_begin_),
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
