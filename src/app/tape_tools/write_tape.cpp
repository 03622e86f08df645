#include "app/tape_tools/write_tape.hpp"

#include <fmt/core.h>

#include "core/engine/program_lanes.hpp"
#include "tape/file/reel_writer.hpp"
#include "tape/file/safe_output.hpp"
#include "app/tape_tools/lane_stats.hpp"
#include "tape/stream/program_label.hpp"

namespace animac {
namespace {

constexpr ParamId laid_refresh = param_id("clock.refresh");
constexpr Flicks laid_rounding = 2;

// Frames are counted from the last change of refresh, as the Animator counts them, so that no
// rounding builds up.
class LaidPace {
 public:
  Flicks end_of(const TapeFrame& frame) {
    if (frame.lanes[laid_refresh] != refresh_hz_ || frame.start != end_) {
      refresh_hz_ = frame.lanes[laid_refresh];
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

// The lanes that the input lacks.
class LaneUnderlay {
 public:
  LaneUnderlay(const LaneGround& ground, const LaneInput& input)
      : pinned_(ground.pinned), rest_(ground.act.rig.rest()) {
    rest_.resize(lane_count(ground.act.rig.params()));
    if (input.steady_hz && !is_pinned(laid_refresh)) rest_[laid_refresh] = *input.steady_hz;
    if (!ground.base) return;
    base_.emplace(*ground.base);
    map_ = LaneMap(LaneList(ground.base->params()), LaneList(ground.act.rig.params()));
  }

  bool is_pinned(ParamId lane) const { return std::ranges::count(pinned_, lane) > 0; }
  double rest_hz() const { return rest_[laid_refresh]; }

  // Gives the base's frame at that time, if there is a base.
  std::optional<Tile> read(Flicks start, Values& lanes) {
    lanes = rest_;
    if (!base_) return std::nullopt;
    while (base_->tile().end <= start + laid_rounding) base_->advance();
    map_.copy(base_->lanes(), lanes, NAN);
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      if (std::isnan(lanes[lane])) lanes[lane] = rest_[lane];
    }
    for (const ParamId lane : pinned_) lanes[lane] = rest_[lane];
    return base_->tile();
  }

 private:
  std::vector<ParamId> pinned_;
  Values rest_;
  std::optional<LaneTape::Cursor> base_;
  LaneMap map_;
};

}  // namespace

void LaneGround::add_sound(const std::string& file) {
  const std::shared_ptr<Tracks> opened = open_sound(file);
  end = to_flicks(std::min(opened->length_s(), 1e9));  // a header may claim anything
  sound = repeatably_resampled(opened, tape_rate_hz);
  sound_file = file;
}

void lay_tape(const LaneGround& ground, LaneInput& input, const std::string& output, bool overwrite,
              const LaneWatch& watch) {
  const double surveyed = ground.base ? 0.3 : 0;
  const LaneSurvey base =
      ground.base ? survey_lanes(*ground.base, watch.part(0, surveyed)) : LaneSurvey{};
  const LaneWatch laying = watch.part(surveyed, 1);
  LaneUnderlay underlay(ground, input);
  const bool on_base = ground.base && !input.has_refresh && !underlay.is_pinned(laid_refresh);
  const Flicks base_begin = ground.base ? ground.base->first() : 0;
  const Flicks begin = on_base ? base_begin : input.begin.value_or(base_begin);
  const Flicks end = std::max({input.end, ground.end, base.end}) - laid_rounding;
  const double length_s = std::max(to_seconds(std::max(end, input.reach) - begin), 0.1);
  if (length_s > max_laid_s) {
    throw Error({output}, fmt::format("this tape would last {:.1f} hours", length_s / 3600),
                fmt::format("keep to {}", max_laid_s / 3600));
  }

  const Rig& rig = ground.act.rig;
  TapeLabel label = label_for(ground.act);
  label.begin = begin;
  label.origin = origin_for(begin);
  label.stamp =
      std::max<Flicks>(label.origin + (ground.base ? ground.base->reader().stamp() : 0), 0);
  RowSet rows = rows_in_use(ground.act);
  rows.insert(input.rows.begin(), input.rows.end());
  if (ground.base) rows.merge(ground.base->rows());
  const ReelWriter::Shape shape{
      LaneList(rig.params().roster(), rows),
      std::max({input.fastest_hz, base.fastest_hz, input.has_refresh ? 12 : underlay.rest_hz()}),
      ground.sound ? ground.sound->channels() : 0};
  const int tracks = Layout::planned(shape.lanes, shape.refresh_hz).tracks() + shape.sound_tracks;
  const SoundSupply sound = [&](std::int64_t first, std::span<float> out) {
    ground.sound->read(first, out);
  };

  const auto record = [&](const std::filesystem::path& draft) {
    ReelWriter writer(draft, label, shape, false);
    LaidPace pace;
    TapeFrame frame{.start = begin};
    const LaneMap to_reel(LaneList(rig.params()), shape.lanes);
    for (bool more = true; more;) {
      const std::optional<Tile> tile = underlay.read(frame.start, frame.lanes);
      input.read(frame.start, frame.lanes);
      if (frame.start == begin) {
        const bool has_count = tile && tile->start == begin;
        frame.count =
            has_count ? tile->count : std::llround(to_seconds(begin) * frame.lanes[laid_refresh]);
      }
      Flicks next = on_base && tile ? tile->end : input.frame_end().value_or(pace.end_of(frame));
      while (!writer.has_room(frame.start, next))
        next += tape_sample;  // only at an editor's splice
      TapeFrame taped{frame.start, frame.count, 0, Values(shape.lanes.size())};
      to_reel.copy(frame.lanes, taped.lanes);
      writer.append(taped, next, sound);
      laying.progress(std::min(to_seconds(next - begin) / length_s, 1.0));
      more = frame.start < input.reach || next < end;
      frame.start = next;
      ++frame.count;
    }
    writer.file()->close();
  };
  record_whole(output, unless_overwriting(Replace::nothing, overwrite),
               length_s * tape_rate_hz * tracks * sizeof(float), record);
}

}  // namespace animac
