#include <fmt/format.h>

#include <sstream>

#include "app/tape_tools/import_formats.hpp"
#include "core/base/message_format.hpp"
#include "load/text/parse_number.hpp"
#include "media/wav_file.hpp"

namespace animac {
namespace {

// One lane for each channel, sampled at each frame's start.
class SampledLanes final : public LaneInput {
 public:
  SampledLanes(const LaneImportJob& job, const JobReporter& reporter)
      : params_(job.params), place_{job.request.file} {
    const std::filesystem::path path = job.request.file;
    tracks_ = open_audio_files({&path, 1});
    samples_.resize(tracks_->channels());
    if (tracks_->frames() == 0) throw Error(place_, "this has no samples", "export it again");
    if (const auto list = WavReader(path).chunk(legend_chunk, max_chunk_bytes + 4)) {
      read_list(job, list->substr(0, list->find('\0')));
    } else if (read_label(path)) {
      throw Error(place_, "this is a tape already", "give it as --tape, or export its lanes first");
    } else {
      take_in_order(job, reporter);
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
    for (const ChannelLane& mapping : mappings_)
      lanes[mapping.lane] =
          params_.spec(mapping.lane).constrain(samples_[mapping.channel] * mapping.full_scale);
  }

 private:
  struct ChannelLane {
    std::size_t channel;
    ParamId lane;
    double full_scale;
  };

  void add(std::size_t channel, ParamId lane, double full_scale) {
    mappings_.push_back({channel, lane, full_scale});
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
        apply_file_legend(*legend, *this);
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
    if (mappings_.empty()) throw Error(place_, "this has none of those lanes", "leave out --lanes");
  }

  // A target may end in =FULL, the value at full scale.
  void take_in_order(const LaneImportJob& job, const JobReporter& reporter) {
    for (const std::string& word : job.request.lanes) {
      const std::size_t equals = word.rfind('=');
      const std::optional<double> full_scale =
          equals == std::string::npos ? std::nullopt : parse_number(word.substr(equals + 1));
      const std::string target = full_scale ? word.substr(0, equals) : word;
      for (const ParamId lane : pick_lanes(job.params, {&target, 1})) {
        if (std::ranges::count(mappings_, lane, &ChannelLane::lane) > 0) continue;
        add(mappings_.size(), lane, full_scale.value_or(live_full_scale(params_.spec(lane))));
      }
    }
    const std::string tally = fmt::format("this has {}", counted(samples_.size(), "channel"));
    if (mappings_.empty())
      throw UsageError(place_, tally + " and no list of lanes", "name them in order with --lanes");
    const std::string mismatch = fmt::format("{}, and --lanes names {}", tally, mappings_.size());
    if (mappings_.size() > samples_.size())
      throw UsageError(place_, mismatch, "name one for each channel");
    if (mappings_.size() < samples_.size())
      reporter.warn(place_, mismatch, "so the rest are left out");
  }

  const ParamTable& params_;
  SourceLocation place_;
  std::shared_ptr<AudioReader> tracks_;
  std::vector<float> samples_;
  std::vector<ChannelLane> mappings_;
};

}  // namespace

std::unique_ptr<LaneInput> read_lane_wav(const LaneImportJob& job, const JobReporter& reporter) {
  return std::make_unique<SampledLanes>(job, reporter);
}

}  // namespace animac
