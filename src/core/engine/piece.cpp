#include "core/engine/piece.hpp"

namespace animac {

Piece::Piece(const EnginePorts& files, bool has_tempo, double rate_hz, double start_s)
    : files_(files), has_tempo_(has_tempo), sidechain_(files), declicker_(rate_hz) {
  constexpr double longest_frame_s = 0.1;  // the first may begin before the start
  if (files.deck != nullptr) tape_.emplace(*files.deck, rate_hz);
  sidechain_.open();
  sidechain_.cue(to_flicks(start_s - longest_frame_s));
}

void Piece::play(std::span<float> stereo, double first) noexcept {
  std::ranges::fill(stereo, 0.0F);
  if (files_.backing_track != nullptr) read_song(*files_.backing_track, declicker_, stereo);
  if (tape_) tape_->add_to(stereo, first);
}

void read_song(Queue<float>& song, Declicker& declicker, std::span<float> stereo) noexcept {
  const std::size_t count = song.pop(stereo);
  for (std::size_t i = 0; i < stereo.size(); i += 2)
    std::ranges::copy(declicker.process({stereo[i], stereo[i + 1]}, i < count), &stereo[i]);
}

}  // namespace animac
