#include "app/tape_tools/lane_stats.hpp"

#include <map>
#include <utility>

namespace animac {
namespace {

// How far a still level may wander, as a share of full scale. As it was recorded a gate is quite
// flat, and then the least movement is real.
double level_noise(LaneTape& tape) {
  const TapeFrame frame = tape.reader().around(tape.first(), tape.first()).front();
  const ReelReader& reel = tape.reader().reels()[frame.reel].reader;
  Tracks& tracks = *reel.tracks();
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

void find_moving(LaneSurvey& survey, const LaneTape& tape, double noise) {
  std::map<const ParamSpec*, float> largest;  // the lanes of one row share a scale
  for (const ParamId id : tape.lanes()) {
    const ParamSpec& row = tape.params().spec(id);
    largest[&row] = std::max(
        {largest[&row], -row.travel.min, row.travel.max, survey.lanes[id].span.magnitude()});
  }
  for (const ParamId id : tape.lanes()) {
    LaneSurvey::Lane& lane = survey.lanes[id];
    const double width = (lane.straddles_seam() ? lane.across : lane.span).width();
    const ParamSpec& row = tape.params().spec(id);
    lane.moves = width > std::ldexp(noise, exponent_for(largest[&row], scale_of(row).exponent));
    if (lane.moves) survey.moving.push_back(id);
  }
}

class DamageTally {
 public:
  explicit DamageTally(LaneSurvey& survey) : survey_(survey) {}

  void add(Flicks from, Flicks to, std::int64_t frames) {
    if (frames == 0) return;
    survey_.damaged += frames;
    ++survey_.damaged_places;
    if (survey_.damage.size() < LaneSurvey::most_damage_kept) survey_.damage.push_back({from, to});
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
  LaneSurvey& survey_;
};

}  // namespace

float across_seam(const ParamSpec& row, float value) noexcept {
  if (row.wrap == Wrap::positive && value > 180) return value - 360;
  return row.wrap == Wrap::centred && value < 0 ? value + 360 : value;
}

LaneSurvey survey_lanes(LaneTape& tape, const LaneWatch& watch) {
  const TapeReader& reader = tape.reader();
  LaneSurvey survey;
  survey.lanes.resize(tape.params().size());
  DamageTally tally(survey);
  Flicks good_until = tape.first();
  Flicks period = 0;
  std::int64_t good = 0;
  std::int64_t held = 0;
  tape.walk(watch, [&](const LaneTape::Cursor& row) {
    const Tile& tile = row.tile();
    if (period == 0) {
      period = tile.end - tile.start;
      tally.add_unless_blank(reader.reels().front().reader, reader.begin(), tile.start, period);
    }
    period = tile.end - tile.start;
    survey.end = tile.end;
    survey.fastest_hz = std::max(survey.fastest_hz, flicks_per_s / static_cast<double>(period));
    for (const ParamId id : tape.lanes()) {
      survey.lanes[id].span.add(row.lanes()[id]);
      survey.lanes[id].across.add(across_seam(tape.params().spec(id), row.lanes()[id]));
    }
    if (row.is_held()) {
      ++held;
      return;
    }
    ++good;
    tally.add(good_until, tile.start, std::exchange(held, 0));
    good_until = tile.end;
  });
  tally.add_unless_blank(reader.reels().back().reader, good_until, reader.end(), period);
  survey.frames = good + survey.damaged;
  find_moving(survey, tape, level_noise(tape));
  return survey;
}

}  // namespace animac
