#include <fmt/core.h>

#include <sstream>

#include "core/base/message_format.hpp"
#include "load/formats/rig/setting.hpp"
#include "media/wav_file.hpp"
#include "app/tape_tools/import_formats.hpp"

namespace animac {
namespace {

// One value a channel, sampled at each frame's start.
class SampledLanes final : public LaneInput {
 public:
  SampledLanes(const LaneImportJob& job, const LaneWatch& watch)
      : params_(job.params), place_{job.request.file} {
    const std::filesystem::path path = job.request.file;
    tracks_ = open_tracks({&path, 1});
    samples_.resize(tracks_->channels());
    if (tracks_->frames() == 0) throw Error(place_, "this has no samples", "export it again");
    if (const auto list = WavReader(path).chunk(legend_chunk, max_chunk_bytes + 4)) {
      read_list(job, list->substr(0, list->find('\0')));
    } else if (read_label(path)) {
      throw Error(place_, "this is a tape already", "give it as --tape, or export its lanes first");
    } else {
      take_in_order(job, watch);
    }
    // Its length was rounded up to whole samples.
    const double length_s = tracks_->length_s() - 2.0 / tracks_->rate_hz();
    end = begin.value_or(0) + to_flicks(std::min(length_s, 1e9));
  }

  void read(Flicks start, Values& lanes) override {
    const double place = to_seconds(start - begin.value_or(0) - 2) * tracks_->rate_hz();
    tracks_->read(
        std::clamp<std::int64_t>(std::llround(std::ceil(place)), 0, tracks_->frames() - 1),
        samples_);
    for (const Lead& lead : leads_)
      lanes[lead.lane] = params_.spec(lead.lane).admit(samples_[lead.channel] * lead.full_scale);
  }

 private:
  struct Lead {
    std::size_t channel;
    ParamId lane;
    double full_scale;
  };

  void add(std::size_t channel, ParamId lane, double full_scale) {
    leads_.push_back({channel, lane, full_scale});
    rows.insert(&params_.spec(lane));
    if (lane != param_id("clock.refresh")) return;
    has_refresh = true;
    fastest_hz = params_.spec(lane).limits.max;
  }

  void read_list(const LaneImportJob& job, const std::string& list) {
    const std::vector<bool> wanted = job.wanted();
    std::istringstream lines(list);
    for (std::string line; std::getline(lines, line);) {
      const std::optional<LaneLegend> legend = LaneLegend::parse(line);
      if (!legend) continue;
      if (legend->lane.empty()) {
        heed_opening(*legend, *this);
        continue;
      }
      const std::optional<double> channel = legend->number("channel", 1, tracks_->channels());
      const std::optional<double> full_scale = legend->number("full", 0, 1e31);
      if (!channel || !full_scale) {
        throw Error(place_, "its list of lanes has no good channel for " + in_quotes(legend->lane),
                    "save it again without its chunks, and give --lanes");
      }
      for (const ParamId lane : job.lanes_named(legend->lane, wanted, place_))
        add(static_cast<std::size_t>(*channel) - 1, lane, *full_scale);
    }
    if (leads_.empty()) throw Error(place_, "this has none of those lanes", "leave out --lanes");
  }

  // A target may end in =FULL, the value at full scale.
  void take_in_order(const LaneImportJob& job, const LaneWatch& watch) {
    for (const std::string& word : job.request.lanes) {
      const std::size_t equals = word.rfind('=');
      const std::optional<double> full_scale =
          equals == std::string::npos ? std::nullopt : parse_number(word.substr(equals + 1));
      const std::string target = full_scale ? word.substr(0, equals) : word;
      for (const ParamId lane : pick_lanes(job.params, {&target, 1})) {
        if (std::ranges::count(leads_, lane, &Lead::lane) > 0) continue;
        add(leads_.size(), lane, full_scale.value_or(live_full_scale(params_.spec(lane))));
      }
    }
    const std::string tally = fmt::format("this has {}", counted(samples_.size(), "channel"));
    if (leads_.empty())
      throw UsageError(place_, tally + " and no list of lanes", "name them in order with --lanes");
    const std::string mismatch = fmt::format("{}, and --lanes names {}", tally, leads_.size());
    if (leads_.size() > samples_.size())
      throw UsageError(place_, mismatch, "name one for each channel");
    if (leads_.size() < samples_.size()) watch.warn(place_, mismatch, "so the rest are left out");
  }

  const ParamTable& params_;
  Place place_;
  std::shared_ptr<Tracks> tracks_;
  std::vector<float> samples_;
  std::vector<Lead> leads_;
};

}  // namespace

std::unique_ptr<LaneInput> read_lane_wav(const LaneImportJob& job, const LaneWatch& watch) {
  return std::make_unique<SampledLanes>(job, watch);
}

}  // namespace animac
