#include "show/tape/dub.hpp"

#include <limits>
#include <utility>

#include "base/maths.hpp"

namespace animac {
namespace {

constexpr Flicks dub_rounding = 4;

TapeLabel dub_label(const TapeReader& original, const Act& act) {
  TapeLabel label = label_for(act.name, act.source, act.rig);
  label.origin = original.reels().front().reader.origin();
  label.begin = original.begin();
  label.stamp = label.origin + original.stamp();
  return label;
}

// Every frame of the original has room for the gates of its own reel.
ReelWriter::Shape dub_shape(const TapeReader& original, const Act& act, const Tracks* sound) {
  ReelWriter::Shape shape{act.rig.bone_names(), 0, sound != nullptr ? sound->channels() : 0};
  for (const TapeReader::Reel& reel : original.reels())
    shape.refresh_hz =
        std::max(shape.refresh_hz, tape_rate_hz / (reel.reader.layout().samples() + 0.5));
  return shape;
}

}  // namespace

Dub::Dub(Setup setup, TapeReader& original, const Act& act)
    : setup_(std::move(setup)),
      act_(act),
      label_(dub_label(original, act)),
      pinned_(act.rig.params().size()),
      walker_(original, label_.begin + dub_rounding),
      writer_(setup_.path, label_, dub_shape(original, act, setup_.sound.get()), setup_.overwrite) {
  for (const ParamId id : act.pinned) pinned_[id] = true;
  for (const ParamId id : act.armed) pinned_[id] = false;
  for (const TapeReader::Reel& reel : original.reels())
    maps_.emplace_back(reel.bones, act.rig.bone_names());
  if (walker_.tile().start <= label_.origin - tape_sample) walker_.advance();  // it was cut into
  copy_frame();
  reader_ = std::make_unique<TapeReader>(writer_.file(), label_, original.reels().size());
}

bool Dub::reaches(Flicks time) const noexcept {
  return writer_.end() >= std::min(time + flicks_per_s / 2, setup_.deck->tape.to - tape_sample);
}

void Dub::copy_more(Flicks length) {
  const Flicks until = std::min(writer_.end() + length, setup_.deck->tape.to - tape_sample);
  if (writer_.end() >= until) return;
  while (writer_.end() < until) copy_frame();
  writer_.file()->secure();
}

// Damage is mended with the pose that was held.
void Dub::copy_frame() {
  const Values& rest = act_.rig.rest();
  TapeFrame frame{walker_.tile().start, walker_.tile().count, 0,
                  Values(lane_count(act_.rig.bones().size()))};
  maps_[walker_.frame().reel].copy(walker_.frame().lanes, frame.lanes,
                                   std::numeric_limits<float>::quiet_NaN());
  for (std::size_t id = 0; id < frame.lanes.size(); ++id) {
    if (std::isnan(frame.lanes[id]) || pinned_[id]) frame.lanes[id] = rest[id];
  }
  while (!writer_.has_room(frame.start, walker_.tile().end)) walker_.advance();  // a splice's stub
  writer_.append(frame, walker_.tile().end, [this](std::int64_t first, std::span<float> out) {
    setup_.sound->read(first, out);
  });
  walker_.advance();
}

void Dub::patch(unsigned pass, Patch patch) {
  if (pass != pass_) {
    end_pass();
    log_.start_layer();
    pass_ = pass;
    pass_start_ = patch.time;
    written_ = patch.time - dub_rounding;
    last_ = patch;
  }
  if (patch.time < written_) return;
  write_between(last_, patch);
  last_ = std::move(patch);
}

void Dub::end_pass() {
  if (!std::exchange(pass_, std::nullopt)) return;
  write_between(last_, {last_.time + to_flicks(blend_s), last_.live, Values(last_.weights.size())});
}

// At the usual speed each patch meets one frame exactly. At any other the frames lie between them.
void Dub::write_between(const Patch& from, const Patch& to) {
  const Flicks first = std::exchange(written_, to.time + dub_rounding);
  const auto is_idle = [](const Patch& patch) {
    return std::ranges::all_of(patch.weights, [](float weight) { return weight == 0; });
  };
  if (is_idle(from) && is_idle(to)) return;
  for (const TapeFrame& old : reader_->within(first, written_)) {
    const bool meets = old.start >= to.time - dub_rounding;
    const double share =
        meets ? 1 : to_seconds(old.start - from.time) / to_seconds(to.time - from.time);
    const auto since = static_cast<float>(to_seconds(old.start - pass_start_) / blend_s);
    const float most = pass_start_ <= label_.begin + dub_rounding ? 1 : smoothstep(since);
    const float most_armed = std::min(most, smoothstep(setup_.deck->punch_share(old.start)));
    TapeFrame frame = old;
    for (ParamId id = 0; id < frame.lanes.size(); ++id) {
      if (id == param_id("clock.refresh")) continue;  // the frames stay where they are
      const float live = between(lane_spec(id), from.live[id], to.live[id], share);
      const double weight = std::lerp(double{from.weights[id]}, double{to.weights[id]}, share);
      frame.lanes[id] = between(lane_spec(id), old.lanes[id], live,
                                std::min<double>(weight, pinned_[id] ? most : most_armed));
    }
    if (frame.lanes == old.lanes) continue;
    log_.keep(old);
    rewrite(frame);
  }
}

void Dub::rewrite(const TapeFrame& frame) {
  writer_.rewrite(frame);
  setup_.changed(frame.start);
}

bool Dub::undo() {
  pass_.reset();
  return log_.undo([this](const TapeFrame& frame) { rewrite(frame); });
}

void Dub::finish() {
  end_pass();
  copy_more(setup_.deck->tape.to - writer_.end());
  writer_.file()->close();
}

}  // namespace animac
