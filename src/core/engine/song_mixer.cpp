#include "core/engine/song_mixer.hpp"

#include <utility>

namespace animac {
namespace {

// A mono source is on both sides.
StereoSample stereo_at(const FrameAudio& audio, std::size_t frame) noexcept {
  const std::size_t first = (FrameAudio::history + frame) * audio.channels;
  if (first >= audio.samples.size()) return {};
  return {audio.samples[first], audio.samples[first + (audio.channels > 1 ? 1 : 0)]};
}

}  // namespace

void SongMixer::Tail::add(const StereoSample& last) noexcept {
  for (const std::size_t side : {0, 1}) level[side] = level[side] * smoothstep(left) + last[side];
  left = 1;
}

void SongMixer::Tail::add_to(std::span<float> stereo) noexcept {
  for (std::size_t i = 0; i < stereo.size() && left > 0; ++i) {
    stereo[i] += level[i % 2] * smoothstep(left);
    if (i % 2 == 1) left -= step;
  }
}

SongMixer::SongMixer(double rate_hz)
    : played_tail_{static_cast<float>(1 / (declick_s * rate_hz))},
      read_tail_{static_cast<float>(1 / (declick_s * tape_rate_hz))},
      songs_(2 * FrameAudio::most_frames),
      mixed_(2 * (FrameAudio::history + FrameAudio::most_frames)) {}

void SongMixer::start_frame(const Source& arriving, const Source& leaving, float progress,
                            std::size_t samples) noexcept {
  const std::array sources{arriving, leaving};
  const std::array gains{progress < 1 ? std::sin(pi / 2 * progress) : 1,
                         progress < 1 ? std::cos(pi / 2 * progress) : 0};
  std::array<Channel, 2> before = std::exchange(channels_, {});
  float show_gain = 1;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const auto [piece, origin_s] = sources[i];
    if (piece == nullptr || !piece->has_song()) continue;
    show_gain = channels_[0].piece != nullptr ? 0 : gains[1 - i];
    Channel& channel = channels_[i];
    const auto known = std::ranges::find(before, piece, &Channel::piece);
    channel = known != before.end() ? std::exchange(*known, {})
                                    : Channel{.piece = piece, .gain = {gains[i], gains[i]}};
    channel.origin = ceil_div(to_flicks(origin_s), tape_sample) * tape_sample;
    channel.gain = {channel.gain.to, gains[i]};
  }
  show_gain_ = {std::exchange(has_started_, true) ? show_gain_.to : show_gain, show_gain};
  share_per_sample_ = 1 / static_cast<float>(std::max<std::size_t>(samples, 1));

  is_on_ = channels_[0].piece != nullptr || channels_[1].piece != nullptr;
  for (const Channel& gone : before) {
    if (gone.piece == nullptr) continue;
    played_tail_.add(gone.last_played);
    read_tail_.add(gone.last_read);
    is_on_ = true;
  }
}

void SongMixer::mix(std::span<float> stereo, double first) noexcept {
  if (!is_on_) return;
  // Counted in whole samples, so that the rounding does not depend on the block size.
  const auto first_sample = static_cast<std::size_t>(first);
  const auto share_at = [&](std::size_t i) {
    const std::size_t sample = first_sample + i / 2;
    return static_cast<float>(sample) * share_per_sample_;
  };
  for (std::size_t i = 0; i < stereo.size(); ++i) stereo[i] *= show_gain_.at(share_at(i));
  for (Channel& channel : channels_) {
    if (channel.piece == nullptr) continue;
    const std::span<float> song = std::span(block_).first(stereo.size());
    channel.piece->play(song, first);
    for (std::size_t i = 0; i < song.size(); ++i)
      stereo[i] += channel.last_played[i % 2] = channel.gain.at(share_at(i)) * song[i];
  }
  played_tail_.add_to(stereo);
}

FrameAudio SongMixer::read_frame(const FrameAudio& show, Flicks start, Flicks end) noexcept {
  constexpr std::size_t kept = 2 * FrameAudio::history;
  if (frames_ > 0) std::copy_n(&mixed_[2 * frames_], kept, mixed_.begin());
  frames_ = 0;
  if (!is_on_) return show;

  const std::int64_t first = ceil_div(start, tape_sample);
  frames_ = std::min<std::size_t>(ceil_div(end, tape_sample) - first, FrameAudio::most_frames);
  const auto share_at = [this](std::size_t frame) {
    return static_cast<float>(frame) / static_cast<float>(frames_);
  };
  const std::span<float> songs = std::span(songs_).first(2 * frames_);
  std::ranges::fill(songs, 0.0F);
  for (Channel& channel : channels_) {
    if (channel.piece == nullptr) continue;
    const FrameAudio song = channel.piece->read_frame(start - channel.origin, end - channel.origin);
    for (std::size_t i = 0; i < songs.size(); ++i) {
      songs[i] += channel.last_read[i % 2] =
          channel.gain.at(share_at(i / 2)) * stereo_at(song, i / 2)[i % 2];
    }
  }
  read_tail_.add_to(songs);
  for (std::size_t i = 0; i < songs.size(); ++i) {
    mixed_[kept + i] =
        safe_sample(songs[i] + show_gain_.at(share_at(i / 2)) * stereo_at(show, i / 2)[i % 2]);
  }
  return {std::span(mixed_).first(kept + songs.size()), 2,
          static_cast<double>(first * tape_sample - start) / tape_sample};
}

}  // namespace animac
