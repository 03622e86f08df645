#include "app/tape_tools/write_tape.hpp"

#include <fmt/format.h>

#include "app/tape_tools/lane_stats.hpp"
#include "core/engine/program_lanes.hpp"
#include "tape/file/reel_writer.hpp"
#include "tape/file/safe_output.hpp"
#include "tape/stream/program_label.hpp"

namespace animac {
namespace {

constexpr ParamId refresh_lane = param_id("clock.refresh");
constexpr Flicks frame_rounding = 2;

// Frames are counted from the last change of refresh, as the Animator counts them, so that no
// rounding builds up.
class FrameClock {
 public:
  Flicks end_of(const TapeFrame& frame) {
    if (frame.lanes[refresh_lane] != refresh_hz_ || frame.start != end_) {
      refresh_hz_ = frame.lanes[refresh_lane];
      since_s_ = to_seconds(frame.start);
      frames_ = 0;
    }
    return end_ = to_flicks(since_s_ + ++frames_ / refresh_hz_);
  }

 private:
  double refresh_hz_ = 0;
  double since_s_ = 0;
  double frames_ = 0;
  Flicks end_ = 0;
};

// Supplies the lanes that the input lacks.
class FallbackLanes {
 public:
  FallbackLanes(const TapeDefaults& defaults, const LaneInput& input)
      : pinned_(defaults.pinned), rest_(defaults.program.rig.rest()) {
    rest_.resize(lane_count(defaults.program.rig.params()));
    if (input.steady_hz && !is_pinned(refresh_lane)) rest_[refresh_lane] = *input.steady_hz;
    if (!defaults.base) return;
    base_.emplace(*defaults.base);
    map_ = LaneMap(LaneList(defaults.base->params()), LaneList(defaults.program.rig.params()));
  }

  bool is_pinned(ParamId lane) const { return std::ranges::count(pinned_, lane) > 0; }
  double rest_hz() const { return rest_[refresh_lane]; }

  // Returns the base's frame at that time, if there is a base.
  std::optional<FrameSpan> read(Flicks start, Values& lanes) {
    lanes = rest_;
    if (!base_) return std::nullopt;
    while (base_->frame_span().end <= start + frame_rounding) base_->advance();
    map_.copy(base_->lanes(), lanes, NAN);
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      if (std::isnan(lanes[lane])) lanes[lane] = rest_[lane];
    }
    for (const ParamId lane : pinned_) lanes[lane] = rest_[lane];
    return base_->frame_span();
  }

 private:
  std::vector<ParamId> pinned_;
  Values rest_;
  std::optional<LaneTable::Cursor> base_;
  LaneMap map_;
};

}  // namespace

void TapeDefaults::add_sound(const std::string& file) {
  const std::shared_ptr<AudioReader> opened = open_sound(file);
  end = to_flicks(std::min(opened->length_s(), 1e9));  // a header may claim anything
  sound = deterministically_resampled(opened, tape_rate_hz);
  sound_file = file;
}

void write_tape(const TapeDefaults& defaults, LaneInput& input, const std::string& output,
                bool overwrite, const JobReporter& reporter) {
  const double surveyed = defaults.base ? 0.3 : 0;
  const LaneStats base =
      defaults.base ? measure_lanes(*defaults.base, reporter.part(0, surveyed)) : LaneStats{};
  const JobReporter writing = reporter.part(surveyed, 1);
  FallbackLanes fallback(defaults, input);
  const bool on_base = defaults.base && !input.has_refresh && !fallback.is_pinned(refresh_lane);
  const Flicks base_begin = defaults.base ? defaults.base->first() : 0;
  const Flicks begin = on_base ? base_begin : input.begin.value_or(base_begin);
  const Flicks end = std::max({input.end, defaults.end, base.end}) - frame_rounding;
  const double length_s = std::max(to_seconds(std::max(end, input.reach) - begin), 0.1);
  if (length_s > max_built_tape_s) {
    throw Error({output}, fmt::format("this tape would last {:.1f} hours", length_s / 3600),
                fmt::format("keep to {}", max_built_tape_s / 3600));
  }

  const Rig& rig = defaults.program.rig;
  TapeLabel label = make_label(defaults.program);
  label.begin = begin;
  label.origin = origin_for(begin);
  label.stamp =
      std::max<Flicks>(label.origin + (defaults.base ? defaults.base->reader().stamp() : 0), 0);
  RowSet rows = rows_in_use(defaults.program);
  rows.insert(input.rows.begin(), input.rows.end());
  if (defaults.base) rows.merge(defaults.base->rows());
  complete_note_rows(rows);
  const ReelWriter::Format shape{
      LaneList(rig.params().member_names(), rows),
      std::max({input.fastest_hz, base.fastest_hz, input.has_refresh ? 12 : fallback.rest_hz()}),
      defaults.sound ? defaults.sound->channels() : 0};
  const int tracks =
      TapeLayout::planned(shape.lanes, shape.refresh_hz).tracks() + shape.sound_tracks;
  const SoundCallback sound = [&](std::int64_t first, std::span<float> out) {
    defaults.sound->read(first, out);
  };

  const auto record = [&](const std::filesystem::path& draft) {
    ReelWriter writer(draft, label, shape, false);
    FrameClock pace;
    TapeFrame frame{.start = begin};
    const LaneMap to_reel(LaneList(rig.params()), shape.lanes);
    for (bool more = true; more;) {
      const std::optional<FrameSpan> frame_span = fallback.read(frame.start, frame.lanes);
      input.read(frame.start, frame.lanes);
      if (frame.start == begin) {
        const bool has_count = frame_span && frame_span->start == begin;
        frame.count = has_count ? frame_span->count
                                : std::llround(to_seconds(begin) * frame.lanes[refresh_lane]);
      }
      Flicks next =
          on_base && frame_span ? frame_span->end : input.frame_end().value_or(pace.end_of(frame));
      while (!writer.has_room(frame.start, next))
        next += tape_sample;  // only at an editor's splice
      TapeFrame taped{frame.start, frame.count, 0, Values(shape.lanes.size())};
      to_reel.copy(frame.lanes, taped.lanes);
      writer.append(taped, next, sound);
      writing.progress(std::min(to_seconds(next - begin) / length_s, 1.0));
      more = frame.start < input.reach || next < end;
      frame.start = next;
      ++frame.count;
    }
    writer.file()->close();
  };
  record_atomically(output, unless_overwriting(Replace::nothing, overwrite),
                    length_s * tape_rate_hz * tracks * sizeof(float), record);
}

}  // namespace animac
