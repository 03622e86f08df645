#include <utility>

#include "app/tape_tools/import_formats.hpp"
#include "app/tape_tools/keyed_lanes.hpp"
#include "core/base/message_format.hpp"
#include "media/midi_file.hpp"

namespace animac {
namespace {

// Just under half of the shortest frame, so that a change goes to the nearest.
constexpr Flicks midi_lead = flicks_per_s / 250;

class LaneMidiImporter {
 public:
  LaneMidiImporter(const LaneImportJob& job, const JobReporter& reporter)
      : job_(job),
        reporter_(reporter),
        place_{job.request.file},
        wanted_(job.wanted()),
        taken_(wanted_.size()),
        keys_(std::make_unique<KeyedLanes>(job.params, KeyedLanes::Interpolation::hold)) {}

  std::unique_ptr<LaneInput> read() {
    read_midi_tracks(place_.file, [&](const MidiTrack& track, double done) {
      read_track(track);
      reporter_.progress(done);
    });
    if (!names_lanes_) return nullptr;
    if (keys_->empty()) {
      throw Error(place_, "this has no control changes for any lane that is wanted",
                  "check --lanes, and that its tracks have kept their channels");
    }
    keys_->end = keys_->begin.value_or(0) + length_ - midi_lead;
    return std::move(keys_);
  }

 private:
  void read_track(const MidiTrack& track) {
    length_ = std::max(length_, to_flicks(track.sequence.length_s));
    std::vector<LaneLegend> legends;
    for (const std::string& text : track.texts) {
      const std::optional<LaneLegend> legend = LaneLegend::parse(text);
      if (legend && legend->lane.empty()) apply_file_legend(*legend, *keys_);
      if (legend && !legend->lane.empty()) legends.push_back(*legend);
    }
    if (legends.empty()) guess_legend(track, legends);
    // A sequencer may move a track to another channel, which matters only if it has merged several.
    for (const LaneLegend& legend : legends) read_lane(legend, track.sequence, legends.size() > 1);
  }

  // Many sequencers keep a track's name and drop its texts.
  void guess_legend(const MidiTrack& track, std::vector<LaneLegend>& legends) {
    const std::vector<ParamId> lanes = job_.params.match(track.name);
    const auto first =
        std::ranges::find_if(track.sequence.messages, [](const TimedMidiMessage& cue) {
          const int cc = cue.message.data1;
          return cue.message.kind() == midi::control_change && cc >= 14 && cc < legend_low_byte;
        });
    if (lanes.size() != 1 || first == track.sequence.messages.end()) return;
    LaneLegend& legend = legends.emplace_back();
    legend.lane = track.name;
    legend.numbers["cc"] = first->message.data1;
    legend.numbers["low"] = job_.params.spec(lanes.front()).travel.min;
    legend.numbers["high"] = job_.params.spec(lanes.front()).travel.max;
    if (std::exchange(warned_of_guess_, true)) return;
    reporter_.warn(place_, "the track " + in_quotes(track.name) + " has no text to give its range",
                   "so it and any like it span what a knob does");
  }

  void read_lane(const LaneLegend& legend, const MidiSequence& sequence, bool by_channel) {
    names_lanes_ = true;
    const std::optional<double> channel = legend.number("channel", 1, 16);
    const std::optional<double> cc = legend.number("cc", 0, legend_low_byte - 1);
    const std::optional<double> low = legend.number("low", -1e31, 1e31);
    const std::optional<double> high = legend.number("high", -1e31, 1e31);
    if (!cc || !low || !high) {
      throw Error(place_, "the text about " + in_quotes(legend.lane) + " is damaged",
                  "write it like animac: channel=1 cc=20 low=0 high=360 lane=PATH");
    }
    for (const ParamId lane : job_.lanes_named(legend.lane, wanted_, place_)) {
      if (taken_[lane])
        throw Error(place_, "two tracks are for " + job_.params.path(lane), "remove one of them");
      taken_[lane] = true;
      int position = 0;
      for (const auto& [time_s, message] : sequence.messages) {
        if (message.kind() != midi::control_change || (by_channel && channel != message.channel()))
          continue;
        if (message.data1 == *cc) {
          position = 128 * message.data2;
        } else if (message.data1 == *cc + legend_low_byte) {
          position = position / 128 * 128 + message.data2;
        } else {
          continue;
        }
        keys_->add(
            lane, keys_->begin.value_or(0) + to_flicks(time_s) - midi_lead,
            job_.params.spec(lane).constrain(*low + (*high - *low) * position / legend_steps));
      }
    }
  }

  const LaneImportJob& job_;
  const JobReporter& reporter_;
  SourceLocation place_;
  std::vector<bool> wanted_, taken_;
  std::unique_ptr<KeyedLanes> keys_;
  Flicks length_ = 0;
  bool names_lanes_ = false;
  bool warned_of_guess_ = false;
};

}  // namespace

std::unique_ptr<LaneInput> read_lane_midi(const LaneImportJob& job, const JobReporter& reporter) {
  return LaneMidiImporter(job, reporter).read();
}

}  // namespace animac
