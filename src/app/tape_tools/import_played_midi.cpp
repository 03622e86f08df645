#include <fmt/format.h>

#include "app/tape_tools/import_formats.hpp"
#include "core/engine/animator.hpp"
#include "tape/stream/backing_tracks.hpp"

namespace animac {
namespace {

// Plays the program from time 0, with or without the MIDI file.
struct MidiSimulation {
  MidiSimulation(const TapeDefaults& defaults, const std::optional<std::string>& midi_file)
      : backing({.midi_file = midi_file, .sound = defaults.sound_file}),
        animator(defaults.program, backing.engine_ports()) {}

  const Frame& at(Flicks time) {
    animator.seek(std::clamp(to_seconds(time + 1), 0.0, max_time_s));
    animator.close_frame();
    return animator.frame();
  }

  BackingTracks backing;
  Animator animator;
};

// The lanes that result from playing a MIDI file through the rig's controls.
class PlayedLanes final : public LaneInput {
 public:
  PlayedLanes(const LaneImportJob& job, const JobReporter& reporter)
      : played_(job.defaults, job.request.file) {
    const double length_s = played_.backing.length_s().value_or(0);
    if (length_s > max_built_tape_s) {
      throw Error({job.request.file}, fmt::format("this lasts {:.1f} hours", length_s / 3600),
                  fmt::format("keep to {}", max_built_tape_s / 3600));
    }
    end = to_flicks(length_s);
    const std::vector<bool> touched = dry_run(job, reporter);
    if (std::ranges::count(touched, true) == 0) {
      reporter.warn({job.request.file}, "nothing in this moves the rig",
                    "give --map a file of controls that listen to it");
    }
    // With a base tape, the rig's oscillators must not overwrite lanes that the file does not
    // affect.
    const std::vector<bool> wanted = job.wanted();
    for (ParamId lane = 0; lane < wanted.size(); ++lane) {
      if (!wanted[lane] || (job.defaults.base && !touched[lane])) continue;
      lanes_.push_back(lane);
      has_refresh = has_refresh || lane == param_id("clock.refresh");
    }
    if (has_refresh) begin = 0;
  }

  void read(Flicks start, Values& lanes) override {
    const Frame& frame = played_.at(start);
    for (const ParamId lane : lanes_) lanes[lane] = frame.values[lane];
  }

  std::optional<Flicks> frame_end() override {
    return has_refresh ? std::optional(to_flicks(played_.animator.frame().end_s)) : std::nullopt;
  }

 private:
  // Finds the fastest refresh, and which lanes the file makes any difference to.
  std::vector<bool> dry_run(const LaneImportJob& job, const JobReporter& reporter) {
    MidiSimulation with(job.defaults, job.request.file);
    MidiSimulation without(job.defaults, std::nullopt);
    std::vector<bool> touched(job.params.size());
    for (Flicks time = 0; time <= end;) {
      const Frame& frame = with.at(time);
      const Values& unplayed = without.at(time).values;
      for (std::size_t lane = 0; lane < touched.size(); ++lane)
        touched[lane] = touched[lane] || frame.values[lane] != unplayed[lane];
      fastest_hz = std::max<double>(fastest_hz, frame.values[param_id("clock.refresh")]);
      time = to_flicks(frame.end_s);
      reporter.progress(to_seconds(time) / to_seconds(std::max(end, time)));
    }
    return touched;
  }

  MidiSimulation played_;
  std::vector<ParamId> lanes_;
};

}  // namespace

std::unique_ptr<LaneInput> read_played_midi(const LaneImportJob& job, const JobReporter& reporter) {
  return std::make_unique<PlayedLanes>(job, reporter);
}

}  // namespace animac
