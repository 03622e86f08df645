#include "app/edit/train_network.hpp"

#include <fmt/format.h>

#include "app/files/disk.hpp"
#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "load/formats/network_file.hpp"
#include "load/resources/file_names.hpp"
#include "load/training/prediction_errors.hpp"
#include "media/output_file.hpp"

namespace animac {
namespace {

std::string training_report(const locomotion::TrainingSet& set,
                            const locomotion::GaitNetwork& network) {
  std::size_t frames = 0, footfalls = 0;
  for (const locomotion::Take& take : set.learned) {
    frames += take.usable_frames();
    footfalls += take.footfalls;
  }
  std::string report = fmt::format("Learned from {}: {:.1f} s, with {}, at up to {:.1f} m/s.\n",
                                   counted(set.learned.size(), "clip"),
                                   static_cast<double>(frames) / locomotion::rate_hz,
                                   counted(footfalls, "footfall"), network.fastest);
  if (set.held_out.empty()) return report + "No clip was held out, so its error is not known.\n";
  report += fmt::format("Held out {}.\n{:30}{:>9}{:>14}{:>15}{:>11}\n",
                        printable(listed(set.held_out_names, "and")), "Error there, in mm a joint",
                        "network", "filter alone", "extrapolating", "repeating");
  bool is_poor = false;
  for (const auto& [when, ahead] : {std::pair<const char*, std::size_t>("in the next frame", 1),
                                    {"after half a second", locomotion::half_second_frames}}) {
    const auto errors = prediction_errors(network, set.held_out, ahead);
    if (!errors) continue;
    report +=
        fmt::format("  {:28}{:9.1f}{:14.1f}{:15.1f}{:11.1f}\n", when, 1000 * errors->network,
                    1000 * errors->filter, 1000 * errors->extrapolating, 1000 * errors->repeating);
    is_poor |= errors->network > errors->repeating;
  }
  if (is_poor) report += "That is poor: give more clips of walks and runs, or more --steps.\n";
  return report;
}

}  // namespace

std::string train_network(const TrainingRequest& request,
                          const locomotion::ProgressCallback& progress,
                          const std::function<void(std::span<const Diagnostic>)>& warn) {
  if (file_extension(request.output) != network_extension) {
    throw UsageError(fmt::format("a network's name ends in {}", network_extension),
                     fmt::format("give -o walk{}", network_extension));
  }
  if (request.hold_out == 1)
    throw UsageError("--hold-out 1 leaves nothing to learn from", "give 2 or more, or 0");
  constexpr double reading = 0.02;  // of the time
  OutputFile output(request.output, unless_overwriting(Replace::nothing, request.overwrite));
  const locomotion::TrainingSet set = locomotion::read_training_set(
      disk(), request.folder, request.hold_out, [&](double done) { progress(reading * done); });
  warn(set.warnings);

  const std::string bytes =
      network_bytes(learn(set.learned, request.steps, request.seed,
                          [&](double done) { progress(std::lerp(reading, 1.0, done)); }));
  const locomotion::GaitNetwork network = parse_network(bytes, request.output);
  output.write(bytes);
  output.commit();
  return training_report(set, network);
}

}  // namespace animac
