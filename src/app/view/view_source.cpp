#include "app/view/view_source.hpp"

#include <fmt/format.h>

#include <limits>

#include "app/files/load_program.hpp"
#include "core/base/diagnostic.hpp"
#include "core/base/maths.hpp"
#include "core/scope/interleave.hpp"

namespace animac {
namespace {

constexpr std::int64_t view_frames = 1024;
constexpr int highest_rate_hz = 1536000;

std::optional<SoundtrackChannels> soundtrack_in(const std::vector<Signal>& signals) {
  for (const auto& [left, right] : {std::pair(Signal::mix_left, Signal::mix_right),
                                    {Signal::sound_left, Signal::sound_right},
                                    {Signal::audio_left, Signal::audio_right}}) {
    const auto index = [&](Signal side) {
      return static_cast<std::size_t>(std::ranges::find(signals, side) - signals.begin());
    };
    if (std::max(index(left), index(right)) < signals.size())
      return SoundtrackChannels{index(left), index(right)};
  }
  auto any = std::ranges::find_if(signals, is_sound);
  if (any == signals.end()) any = std::ranges::find_if(signals, is_beam_sound);
  if (any == signals.end()) {
    return signals.size() > 2 ? std::nullopt
                              : std::optional(SoundtrackChannels{0, signals.size() - 1});
  }
  const auto channel_of = [&](Signal side) {
    const auto found = std::ranges::find(signals, side);
    return static_cast<std::size_t>((found == signals.end() ? any : found) - signals.begin());
  };
  return SoundtrackChannels{channel_of(Signal::sound_left), channel_of(Signal::sound_right)};
}

}  // namespace

Timebase::Timebase(double rate_hz)
    : sweep_samples_(std::max(static_cast<int>(0.02 * rate_hz), 64)) {}

BeamPoint Timebase::process(float level) noexcept {
  constexpr int flyback_samples = 24;
  constexpr int settle_samples = 8;  // in the dark at each end of the flyback
  const bool rising = last_level_ <= 0 && level > 0;
  last_level_ = level;

  const int past = position_++ - sweep_samples_;
  const auto share = [](int part, int whole) {
    return static_cast<float>(part) / static_cast<float>(whole);
  };
  if (past < 0) return {1 + 2 * share(past, sweep_samples_), level, 1};
  if (past > flyback_samples + 2 * settle_samples && (rising || past > sweep_samples_)) {
    position_ = 0;
  }
  return {1 - 2 * smoothstep(share(past - settle_samples, flyback_samples)), level, 0};
}

ViewSource::ViewSource(const ViewRequest& request)
    : reader_(request.file),
      channels_(static_cast<std::size_t>(reader_.channels())),
      block_(view_frames * channels_) {
  const SourceLocation place{request.file};
  if (frames() <= 0) throw Error(place, "this file holds no samples", "there is nothing to show");
  if (reader_.rate_hz() > highest_rate_hz) {
    throw Error(place, fmt::format("its sample rate of {} Hz is too high", reader_.rate_hz()),
                fmt::format("resample it to {} Hz or less", highest_rate_hz));
  }

  const Routing usual = guess_routing(request.scope.has_value());
  OutputSetup output =
      load_output({.channels = request.channels, .scope = request.scope}, {.routing = usual});
  output.rate_hz = reader_.rate_hz();
  if (request.channels || output.routing != usual) note_.clear();
  if (output.routing.outputs.size() > channels_) {
    throw UsageError(place,
                     fmt::format("\"{}\" needs {} channels and this file has {}",
                                 to_string(output.routing), output.routing.channels(), channels_),
                     fmt::format("try --channels {}", to_string(usual)));
  }
  output.routing.outputs.resize(channels_, Signal::silence);
  soundtrack_ = soundtrack_in(output.routing.outputs);
  setup_ = virtual_scope(
      output, request.imitate ? std::optional(parse_scope_faults(*request.imitate)) : std::nullopt);

  const ChannelMap channel_map = setup_.channel_map;
  if (channel_map.x == ChannelMap::none && channel_map.y == ChannelMap::none) {
    throw UsageError("the channels include neither x nor y", "name at least one of them");
  }
  if (channel_map.x == ChannelMap::none || channel_map.y == ChannelMap::none) {
    timebase_.emplace(rate_hz());
    swept_channel_ = static_cast<std::size_t>(std::max(channel_map.x, channel_map.y));
    setup_ = {.rate_hz = rate_hz()};
    note_ = "one signal, shown against time";
  }
}

Routing ViewSource::guess_routing(bool has_profile) {
  if (channels_ == 1) return {{Signal::y}};
  if (channels_ == 2) return {{Signal::x, Signal::y}};
  if (has_profile) return {};

  Routing skipping;
  for (std::size_t i = 0; i + 2 < channels_; ++i) {
    if (const Swing swing = swing_of(i); swing.below + swing.above > 0) break;
    skipping.outputs.insert(skipping.outputs.begin(), Signal::silence);
  }
  if (skipping.channels() > 4) {  // as for a card whose DC-coupled outputs are not its first
    if (skipping.outputs.size() > channels_) skipping.outputs.pop_back();
    note_ = "the first channels are silent, so it is read as " + to_string(skipping);
    return skipping;
  }

  // Tables of 3-D shapes are XYZ files too. Resampling leaves less than this on Z's edges.
  if (const Swing swing = swing_of(2); swing.below > swing.above / 4) {
    note_ = "channel 3 goes negative, so it is taken for depth, not Z (see --channels)";
    return {{Signal::x, Signal::y, Signal::depth}};
  }
  return {};
}

// Estimated from a few blocks across the file.
ViewSource::Swing ViewSource::swing_of(std::size_t channel) {
  constexpr std::int64_t places = 16;
  Swing swing;
  for (std::int64_t place = 0; place < places; ++place) {
    const std::span<const float> block = read(frames() / places * place, view_frames);
    for (std::size_t i = channel; i < block.size(); i += channels_) {
      (block[i] < 0 ? swing.below : swing.above) += std::abs(safe_sample(block[i]));
    }
  }
  return swing;
}

std::int64_t ViewSource::frames_in(double seconds) const noexcept {
  return std::llround(std::min(seconds * rate_hz(), 1e18));
}

// At least one sample frame.
std::span<const float> ViewSource::read(std::int64_t first, std::int64_t most) {
  first = std::min(first, frames() - 1);
  if (first != next_) reader_.seek(first);
  const auto wanted = static_cast<std::size_t>(std::min(most, view_frames));
  const std::size_t count = reader_.read(std::span(block_).first(wanted * channels_));
  next_ = first + static_cast<std::int64_t>(count);
  if (count == 0) throw Error("the file ends before its header says", "it may have been cut short");
  return std::span(block_).first(count * channels_);
}

void ViewSource::feed(Screen& screen, std::int64_t first, std::int64_t end) {
  play(first, end,
       [&](std::span<const float> shown, std::span<const float> /*raw*/) { screen.feed(shown); });
}

void ViewSource::play(std::int64_t first, std::int64_t end, const BlockSink& sink) {
  while (first < end) {
    const std::span<const float> block = read(first, end - first);
    first += static_cast<std::int64_t>(block.size() / channels_);
    if (!timebase_) {
      sink(block, block);
      continue;
    }
    swept_.clear();
    for (std::size_t i = swept_channel_; i < block.size(); i += channels_) {
      const BeamPoint spot = timebase_->process(safe_sample(block[i]));
      swept_.insert(swept_.end(), {spot.x, spot.y, spot.light});
    }
    sink(swept_, block);
  }
}

std::optional<std::int64_t> ViewSource::period_at(std::int64_t first) {
  const std::int64_t shortest = frames_in(1.0 / 120);
  const std::int64_t longest = frames_in(1.0 / 12);
  if (timebase_ || shortest < 2 || first + 2 * longest >= frames()) return std::nullopt;

  std::vector<BeamPoint> path;
  while (std::ssize(path) <= 2 * longest) {
    const std::span<const float> block = read(first + std::ssize(path), view_frames);
    for (const float* frame = block.data(); frame < block.data() + block.size();
         frame += channels_) {
      path.push_back(
          {safe_sample(frame[setup_.channel_map.x]), safe_sample(frame[setup_.channel_map.y])});
    }
  }

  const auto span = static_cast<std::size_t>(longest);
  const std::size_t stride = span / 509 + 1;
  double total = 0;
  float least = std::numeric_limits<float>::max();
  std::size_t best = 0;
  for (auto lag = static_cast<std::size_t>(shortest); lag <= span; ++lag) {
    float distance = 0;
    for (std::size_t i = 0; i < span; i += stride) {
      distance += std::abs(path[i].x - path[i + lag].x) + std::abs(path[i].y - path[i + lag].y);
    }
    total += distance;
    if (distance < least) {
      least = distance;
      best = lag;
    }
  }
  const bool repeats = least < 0.4 * total / static_cast<double>(longest - shortest + 1);
  return repeats ? std::optional(static_cast<std::int64_t>(best)) : std::nullopt;
}

}  // namespace animac
