#include "load/training/training_set.hpp"

#include <fmt/format.h>

#include <map>

#include "core/base/text.hpp"
#include "load/import/bvh_file.hpp"
#include "load/resources/file_names.hpp"

namespace animac::locomotion {
namespace {

namespace fs = std::filesystem;

struct NamedRecording {
  fs::path file;
  Recording recording;
  bool is_held_out = false;
};

std::vector<fs::path> clips_in(Resources& resources, const fs::path& folder) {
  const SourceLocation place{folder.string()};
  if (!resources.is_folder(folder))
    throw Error(place, "this is not a folder", "name one that has BVH clips in it");
  std::vector<fs::path> files = resources.list(folder);
  std::erase_if(files, [](const fs::path& file) { return file_extension(file) != ".bvh"; });
  if (files.empty())
    throw Error(place, "there is no .bvh file here", "name the folder that the clips are in");
  if (files.size() > max_training_clips)
    throw Error(place, "there are too many clips", fmt::format("keep to {}", max_training_clips));
  std::ranges::sort(files);
  return files;
}

Diagnostic skipped(const Error& error) { return {{}, fmt::format("skipped {}", error.what())}; }

std::vector<NamedRecording> read_recordings(Resources& resources, std::span<const fs::path> files,
                                            std::vector<Diagnostic>& warnings,
                                            const ProgressCallback& progress) {
  std::vector<NamedRecording> clips;
  double total_s = 0;
  for (std::size_t i = 0; i < files.size(); ++i) {
    progress(static_cast<double>(i) / static_cast<double>(files.size()));
    try {
      const auto capture = std::make_shared<const Capture>(read_bvh(resources, files[i], warnings));
      const double length_s = static_cast<double>(capture->frames) * capture->frame_s;
      if (total_s + length_s > 60 * max_training_minutes) {
        throw Error({files[i].string()},
                    fmt::format("with it the clips come to over {} minutes", max_training_minutes),
                    "use fewer or shorter ones");
      }
      clips.push_back({files[i], {CaptureAnalysis(capture), files[i].string()}});
      total_s += length_s;
    } catch (const Error& error) {
      warnings.push_back(skipped(error));
    }
  }
  return clips;
}

void keep_walking_clips(std::vector<NamedRecording>& clips, std::vector<Diagnostic>& warnings) {
  std::erase_if(clips, [&](const NamedRecording& clip) {
    try {
      Calibration own;
      own.add(clip.recording);
      make_take(own.apply(clip.recording), clip.file.string());
      return false;
    } catch (const Error& error) {
      warnings.push_back(skipped(error));
      return true;
    }
  });
}

}  // namespace

TrainingSet read_training_set(Resources& resources, const fs::path& folder, int hold_out,
                              const ProgressCallback& progress) {
  TrainingSet set;
  std::vector<NamedRecording> clips =
      read_recordings(resources, clips_in(resources, folder), set.warnings, progress);
  keep_walking_clips(clips, set.warnings);

  // A clip that is held out has no say in its skeleton's calibration, unless no other has.
  std::map<std::string, Calibration> calibrations;
  const auto every = static_cast<std::size_t>(hold_out);
  for (std::size_t i = 0; i < clips.size(); ++i) {
    clips[i].is_held_out = every > 1 && i % every == every / 2;
    if (!clips[i].is_held_out) calibrations[clips[i].recording.skeleton].add(clips[i].recording);
  }
  for (const auto& [file, recording, is_held_out] : clips) {
    progress(1);
    Calibration& calibration = calibrations[recording.skeleton];
    if (calibration.is_empty()) calibration.add(recording);
    try {
      const Take& take = (is_held_out ? set.held_out : set.learned)
                             .emplace_back(make_take(calibration.apply(recording), file.string()));
      if (is_held_out) set.held_out_names.push_back(file.filename().string());
      const double unused_s =
          static_cast<double>(take.frames.size() - take.usable_frames()) / rate_hz;
      if (unused_s >= 0.05) {
        const SourceLocation place{file.string()};
        set.warnings.push_back({place,
                                fmt::format("{:.1f} s of it is not a plain walk or run", unused_s),
                                "so that part is skipped"});
      }
    } catch (const Error& error) {
      set.warnings.push_back(skipped(error));
    }
  }
  if (!set.learned.empty()) return set;
  const SourceLocation place{folder.string()};
  set.warnings.push_back(
      {place, "no clip here can be learned from", "add some of a person who walks or runs"});
  throw Error(set.warnings);
}

}  // namespace animac::locomotion
