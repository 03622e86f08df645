#include "core/deck/record_feed.hpp"

#include <utility>

namespace animac {

RecordFeed::RecordFeed(const Setup& setup)
    : setup_(setup),
      values_(std::clamp<std::size_t>(1024 * setup.lanes, 1U << 20U, 1U << 24U)),
      sound_(1 + static_cast<std::size_t>(4 * std::max<double>(setup.sound_rate_hz, tape_rate_hz) *
                                          setup.sound_tracks)),
      on_(setup.on) {}

void RecordFeed::set_on(bool on) noexcept {
  if (on && !on_) ++starts_;
  on_ = on;
}

void RecordFeed::send(RecordedFrame recorded, std::span<const float> lanes,
                      std::span<const float> more, std::span<const float> songs) noexcept
    ANIMAC_NONBLOCKING {
  recorded.values = lanes.size() + more.size() + songs.size();
  recorded.songs = songs.size();
  if (frames_.room() == 0 || values_.room() < recorded.values) return static_cast<void>(++lost_);
  recorded.sound = std::exchange(sound_samples_, 0);
  recorded.own_tracks = own_tracks_;
  values_.push(lanes);
  values_.push(more);
  values_.push(songs);
  frames_.push(recorded);
}

void RecordFeed::keep(const AudioBlock& block, std::size_t tracks) noexcept {
  if (sound_.room() < block.frames() * tracks) return;
  for (std::size_t i = 0; i < block.frames(); ++i) {
    for (std::size_t track = 0; track < tracks; ++track) sound_.push(block.at(i, track));
  }
  sound_samples_ += block.frames() * tracks;
}

void RecordFeed::process_audio(const AudioBlock& block) noexcept ANIMAC_NONBLOCKING {
  if (on_ && setup_.sound_tracks > 0) keep(block, setup_.sound_tracks);
}

void RecordFeed::push_frame_audio(const AudioBlock& block, std::size_t tracks) noexcept
    ANIMAC_NONBLOCKING {
  if (setup_.sound_tracks == 0) return;
  own_tracks_ = static_cast<int>(tracks);
  keep(block, tracks);
}

RecordedFrame RecordFeed::pop(std::vector<float>& values, std::vector<float>& sound) {
  RecordedFrame recorded;
  frames_.pop({&recorded, 1});
  values.resize(recorded.values);
  sound.resize(recorded.sound);
  values_.pop(values);
  sound_.pop(sound);
  return recorded;
}

}  // namespace animac
