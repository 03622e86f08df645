#include "core/deck/record_feed.hpp"

#include <utility>

namespace animac {

RecordFeed::RecordFeed(const Setup& setup)
    : setup_(setup),
      values_(std::clamp<std::size_t>(1024 * setup.lanes, 1U << 20U, 1U << 24U)),
      sound_(1 + static_cast<std::size_t>(4 * std::max<double>(setup.sound_rate_hz, tape_rate_hz) *
                                          setup.sound_tracks)),
      on_(setup.on) {}

void RecordFeed::turn(bool on) noexcept {
  if (on && !on_) ++starts_;
  on_ = on;
}

void RecordFeed::send(Mark mark, std::span<const float> lanes,
                      std::span<const float> weights) noexcept ANIMAC_NONBLOCKING {
  mark.values = lanes.size() + weights.size();
  if (marks_.room() == 0 || values_.room() < mark.values) return static_cast<void>(++lost_);
  mark.sound = std::exchange(heard_, 0);
  mark.own_tracks = own_tracks_;
  values_.push(lanes);
  values_.push(weights);
  marks_.push(mark);
}

void RecordFeed::keep(const SoundBlock& block, std::size_t tracks) noexcept {
  if (sound_.room() < block.frames() * tracks) return;
  for (std::size_t i = 0; i < block.frames(); ++i) {
    for (std::size_t track = 0; track < tracks; ++track) sound_.push(block.at(i, track));
  }
  heard_ += block.frames() * tracks;
}

void RecordFeed::hear(const SoundBlock& block) noexcept ANIMAC_NONBLOCKING {
  if (on_ && setup_.sound_tracks > 0) keep(block, setup_.sound_tracks);
}

void RecordFeed::hear_under_frame(const SoundBlock& block, std::size_t tracks) noexcept
    ANIMAC_NONBLOCKING {
  if (setup_.sound_tracks == 0) return;
  own_tracks_ = static_cast<int>(tracks);
  keep(block, tracks);
}

Mark RecordFeed::pop(std::vector<float>& values, std::vector<float>& sound) {
  Mark mark;
  marks_.pop({&mark, 1});
  values.resize(mark.values);
  sound.resize(mark.sound);
  values_.pop(values);
  sound_.pop(sound);
  return mark;
}

}  // namespace animac
