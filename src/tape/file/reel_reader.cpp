#include "tape/file/reel_reader.hpp"

#include <fmt/format.h>

#include <utility>

#include "tape/codec/levels.hpp"

namespace animac {
namespace {

constexpr int longest_leader_s = 600;  // before the first frame
constexpr int least_tracks = 4;
constexpr std::int64_t scan_floats = 1 << 18U;
constexpr const char* save_all_tracks =
    "save them all, or if they are in several files give --tape for each in order";

}  // namespace

ReelReader::ReelReader(std::shared_ptr<AudioReader> tracks, Flicks origin, std::size_t reel,
                       const SourceLocation& place)
    : tracks_(std::move(tracks)), origin_(origin), reel_(reel), layout_(first_layout(place)) {
  if (tracks_->channels() >= layout_.tracks()) return;
  throw Error(place,
              fmt::format("this has only {} of the tape's {} tracks", tracks_->channels(),
                          layout_.tracks()),
              save_all_tracks);
}

// Sets the word and the gain too.
TapeLayout ReelReader::first_layout(const SourceLocation& place) {
  const std::int64_t rate_hz = tracks_->rate_hz();
  if (rate_hz < 32000 || rate_hz > 384000) {
    throw Error(
        place,
        fmt::format("this is not a control tape that can be read, as it is at {} Hz", rate_hz),
        "use one from 32000 to 384000 Hz");
  }
  // Rounding leaves the gates flat, so nothing in a frame would show how far out it is.
  if (tracks_->has_8_bits())
    throw Error(place, "this has 8-bit samples, which are too coarse for a control tape",
                "use a copy with 16 bits or more");
  // With so few tracks it cannot play, and the search only chooses the error message.
  const int leader_s = tracks_->channels() < least_tracks ? 10 : longest_leader_s;
  const std::int64_t end = std::min(tracks_->frames(), leader_s * rate_hz);
  std::optional<LayoutError> error;
  for (std::int64_t first = -2, step = 1024; first < end; first += step) {
    step = std::min(2 * step, std::max<std::int64_t>(scan_floats / tracks_->channels(), 2048));
    const std::int64_t lead = samples_in(margin_gates);
    const TapeSamples stretch = read(first - lead, step + samples_in(max_gates) + 2 * lead);
    for (std::ptrdiff_t from = lead; const auto pulse = find_pulse(stretch, from, lead + step);) {
      word_ = pulse->word;
      if (word_.version > tape_version) {
        throw Error(place,
                    fmt::format("this tape is of version {}, and this animac reads up to {}",
                                word_.version, tape_version),
                    "use a later animac");
      }
      const GateReader gates{stretch, pulse->place};
      gain_ = std::abs(gates.read(0, 0).level - gates.read(0, 1).level) / (2 * highest_level);
      auto layout = read_layout(word_, gates);
      if (auto* found = std::get_if<TapeLayout>(&layout)) return std::move(*found);
      error = std::get<LayoutError>(layout);
      if (error == LayoutError::unknown_row)
        throw Error(place, "this tape holds values that this animac does not know",
                    "use a later animac");
      from = static_cast<std::ptrdiff_t>(pulse->place) + samples_in(1);
    }
  }
  if (error == LayoutError::too_few_tracks)
    throw Error(place, fmt::format("this has only {} of the tape's tracks", tracks_->channels()),
                save_all_tracks);
  if (error) {
    throw Error(place, "every frame of this tape is damaged or cut off",
                "save it with all of its tracks in order, and with no effects");
  }
  if (tracks_->channels() >= least_tracks && tracks_->frames() < samples_in(min_gates)) {
    throw Error(place, "this is cut off in mid-frame, before a tape's first frame could end",
                "use a longer piece of the tape");
  }
  throw Error(place, "this is not a control tape, as its first track has no clock",
              "make one with --record; a recording of the beam opens with `animac view`");
}

TapeSamples ReelReader::read(std::int64_t first, std::int64_t count) {
  block_.resize(count * tracks_->channels());
  tracks_->read(first, block_);
  return {block_, static_cast<std::size_t>(tracks_->channels()),
          static_cast<double>(tracks_->rate_hz())};
}

std::int64_t ReelReader::samples_in(int gates) const noexcept {
  return ceil_div(std::int64_t{gates} * gate_samples * tracks_->rate_hz(), tape_rate_hz);
}

std::int64_t ReelReader::sample_at(Flicks time) const noexcept {
  return floor_div(floor_div(time - origin_, tape_sample) * tracks_->rate_hz(), tape_rate_hz);
}

// Pulses were written on whole samples at the tape's own rate, so rounding removes the noise.
Flicks ReelReader::time_of(double sample) const noexcept {
  return origin_ + std::llround(sample * tape_rate_hz / tracks_->rate_hz()) * tape_sample;
}

void ReelReader::scan(Flicks from, Flicks to, std::vector<TapeFrame>& frames) {
  const std::vector<TapeFrame> found = all_frames(from, to);
  // One frame in several hundred passes its checks by chance, so one that is alone among damaged
  // ones is not believed.
  const auto is_accepted = [&](std::size_t i) {
    const Flicks reach = 5 * found[i].period() / 2;
    const auto backs_it = [&](const TapeFrame& other) {
      const Flicks away = std::abs(other.start - found[i].start);
      return !other.lanes.empty() && away > 0 && away < reach;
    };
    if ((i > 0 && backs_it(found[i - 1])) || (i + 1 < found.size() && backs_it(found[i + 1])))
      return true;
    const std::vector<TapeFrame> near = all_frames(found[i].start - reach, found[i].start + reach);
    return near.size() <= 2 || std::ranges::any_of(near, backs_it);
  };
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (!found[i].lanes.empty() && is_accepted(i)) frames.push_back(found[i]);
  }
}

std::vector<TapeFrame> ReelReader::all_frames(Flicks from, Flicks to) {
  std::vector<TapeFrame> frames;
  const std::int64_t margin = samples_in(1);
  const std::int64_t lead = samples_in(margin_gates + 1);
  const std::int64_t length = samples_in(layout_.gates());
  const std::int64_t end = std::min(sample_at(to) + margin, tracks_->frames());
  const std::int64_t most = std::max(scan_floats / tracks_->channels(), 4 * length);
  for (std::int64_t first = std::max(sample_at(from), std::int64_t{0}) - margin; first < end;) {
    const std::int64_t count = std::min(end - first, most);
    const TapeSamples stretch = read(first - lead, count + length + 2 * lead);
    std::int64_t next = lead;
    while (const std::optional<Pulse> pulse = find_pulse(stretch, next, lead + count)) {
      next = static_cast<std::int64_t>(pulse->place) + margin;
      TapeFrame frame{time_of(static_cast<double>(first - lead) + pulse->place) - pulse->word.early,
                      pulse->word.count, reel_};
      if (frame.start < from || frame.start >= to || !pulse->word.has_shape_of(word_)) continue;
      if (read_levels(layout_, {stretch, pulse->place}, frame.lanes)) next += length - 3 * margin;
      frames.push_back(std::move(frame));
    }
    first += std::max(count, next - lead);
  }
  return frames;
}

bool ReelReader::has_signal(Flicks from, Flicks to) {
  const std::int64_t first = std::max<std::int64_t>(sample_at(from), 0);
  const std::int64_t end = std::min(sample_at(to), tracks_->frames());
  const TapeSamples stretch = read(first, std::max<std::int64_t>(end - first, 0));
  const double least_step = std::clamp(0.02 * gain_, 0.001, 0.02);
  const std::ptrdiff_t rise = samples_in(1) / 2;
  for (std::ptrdiff_t i = rise; i < stretch.size(); ++i) {
    for (int track = 0; track < layout_.tracks(); ++track) {
      if (std::abs(stretch.at(i, track) - stretch.at(i - rise, track)) > least_step) return true;
    }
  }
  return false;
}

}  // namespace animac
