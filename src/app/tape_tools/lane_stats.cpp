#include "app/tape_tools/lane_stats.hpp"

#include <map>
#include <utility>

#include "app/tape_tools/tape_notes.hpp"

namespace animac {
namespace {

// The noise on a constant level, as a fraction of full scale. On an unprocessed recording each gate
// is exactly flat, so any movement is real.
double level_noise(LaneTable& tape) {
  const TapeFrame frame = tape.reader().frames_around(tape.first(), tape.first()).front();
  const ReelReader& reel = tape.reader().reels()[frame.reel].reader;
  AudioReader& tracks = *reel.tracks();
  constexpr double resampled_noise = 0.004;
  if (tracks.rate_hz() != tape_rate_hz) return resampled_noise;

  const std::size_t width = tracks.channels();
  std::vector<float> samples(reel.layout().samples() * width);
  tracks.read(ceil_div(frame.start - reel.origin(), tape_sample), samples);
  double ripple = 0;
  for (std::size_t i = 0; i < samples.size() / width; ++i) {
    for (int track = 0; i % gate_samples != 0 && track < reel.layout().tracks(); ++track) {
      const double step = samples[i * width + track] - samples[(i - 1) * width + track];
      ripple = std::max(ripple, std::abs(step));
    }
  }
  const double gain = std::abs(samples[gate_samples / 2 * width]) / highest_level;
  return ripple == 0 ? 0 : std::min(4 * ripple / gain, resampled_noise);
}

void find_moving(LaneStats& stats, const LaneTable& tape, double noise) {
  std::map<const ParamSpec*, float> largest;  // the lanes of one row share a scale
  for (const ParamId id : tape.lanes()) {
    const ParamSpec& row = tape.params().spec(id);
    largest[&row] = std::max(
        {largest[&row], -row.travel.min, row.travel.max, stats.lanes[id].span.magnitude()});
  }
  for (const ParamId id : tape.lanes()) {
    LaneStats::Lane& lane = stats.lanes[id];
    const double width = (lane.straddles_seam() ? lane.across : lane.span).width();
    const ParamSpec& row = tape.params().spec(id);
    lane.moves = width > std::ldexp(noise, exponent_for(largest[&row], scale_of(row).exponent));
    if (lane.moves) stats.moving.push_back(id);
  }
}

class DamageCounter {
 public:
  explicit DamageCounter(LaneStats& stats) : stats_(stats) {}

  void add(Flicks from, Flicks to, std::int64_t frames) {
    if (frames == 0) return;
    stats_.damaged += frames;
    ++stats_.damaged_places;
    if (stats_.damage.size() < LaneStats::max_damage_kept) stats_.damage.push_back({from, to});
  }

  // At either end of a tape, silence is only padding.
  void add_unless_blank(ReelReader reel, Flicks from, Flicks to, Flicks period) {
    constexpr Flicks ringing = Flicks{4} * gate_samples * tape_sample;
    std::int64_t frames = 0;
    for (Flicks time = from; time + 2 * ringing < to; time += period)
      frames += reel.has_signal(time + ringing, std::min(time + period, to) - ringing) ? 1 : 0;
    add(from, to, frames);
  }

 private:
  LaneStats& stats_;
};

}  // namespace

float across_seam(const ParamSpec& row, float value) noexcept {
  if (row.wrap == Wrap::positive && value > 180) return value - 360;
  return row.wrap == Wrap::centred && value < 0 ? value + 360 : value;
}

LaneStats measure_lanes(LaneTable& tape, const JobReporter& reporter) {
  const TapeReader& reader = tape.reader();
  LaneStats stats;
  stats.lanes.resize(tape.params().size());
  DamageCounter tally(stats);
  Flicks good_until = tape.first();
  Flicks period = 0;
  std::int64_t good = 0;
  std::int64_t held = 0;
  TapeNotes notes(tape);
  tape.walk(reporter, [&](const LaneTable::Cursor& row) {
    const FrameSpan& frame_span = row.frame_span();
    if (period == 0) {
      period = frame_span.end - frame_span.start;
      tally.add_unless_blank(reader.reels().front().reader, reader.begin(), frame_span.start,
                             period);
    }
    period = frame_span.end - frame_span.start;
    stats.end = frame_span.end;
    stats.fastest_hz = std::max(stats.fastest_hz, flicks_per_s / static_cast<double>(period));
    for (const ParamId id : tape.lanes()) {
      stats.lanes[id].span.add(row.lanes()[id]);
      stats.lanes[id].across.add(across_seam(tape.params().spec(id), row.lanes()[id]));
    }
    notes.read(row, [&](Flicks /*time*/, const NoteEvent& event) {
      if (event.key == NoteEvent::no_key) return;
      ++stats.notes;
      stats.keys.add(static_cast<float>(event.key));
    });
    if (row.is_held()) {
      ++held;
      return;
    }
    ++good;
    tally.add(good_until, frame_span.start, std::exchange(held, 0));
    good_until = frame_span.end;
  });
  tally.add_unless_blank(reader.reels().back().reader, good_until, reader.end(), period);
  stats.frames = good + stats.damaged;
  find_moving(stats, tape, level_noise(tape));
  return stats;
}

}  // namespace animac
