#include "app/inspect/script_jobs.hpp"

#include <fmt/format.h>

#include <map>

#include "app/files/disk.hpp"
#include "core/base/message_format.hpp"
#include "media/csv.hpp"
#include "media/output_file.hpp"
#include "media/output_folder.hpp"
#include "media/output_mark.hpp"

namespace animac {
namespace {

std::string scene_label(const adl::Script& script, std::size_t scene) {
  const std::string& name = script.scenes[scene].name;
  const bool is_plain = !name.empty() && adl::leading_name(name) == name;
  return is_plain ? name : fmt::format("scene{}", scene + 1);
}

struct PovSequence {
  adl::PovScene scene;
  std::string stem;
};

std::vector<PovSequence> pov_sequences(const LoadedScript& loaded_script) {
  const adl::Script& script = loaded_script.script();
  const auto count = std::ranges::count(script.scenes, false, &adl::Scene::is_rig);
  if (count == 0)
    throw Error({*script.file}, "this script has no povscene",
                "film a rig with \"animac render --script\"");
  std::vector<PovSequence> sequences;
  for (std::size_t scene = 0; scene < script.scenes.size(); ++scene) {
    if (script.scenes[scene].is_rig) continue;
    std::string stem =
        count > 1 ? scene_label(script, scene) + '_' : loaded_script.file_of(scene).stem().string();
    if (std::ranges::count(sequences, stem, &PovSequence::stem) > 0)
      script.scenes[scene].location.fail("another scene has this one's name",
                                         "rename one, since their frames go by it");
    sequences.push_back({loaded_script.pov_scene(scene), std::move(stem)});
  }
  return sequences;
}

}  // namespace

std::string script_csv(const adl::Script& script, double time_s) {
  std::map<std::string, int> namesakes;
  for (const adl::Component& component : script.components) ++namesakes[component.name()];
  std::string csv = "component,x,y,z\n";
  for (const adl::Component& component : script.components) {
    const double loop_s = script.scenes[component.scene].loop_s;
    const adl::Vector value = component.solved().at(adl::looped(time_s, loop_s));
    const std::string prefix =
        namesakes[component.name()] > 1 ? scene_label(script, component.scene) + '.' : "";
    csv +=
        fmt::format("{},{},{},{}\n", csv_text(prefix + component.name()), adl::to_text(value.x, 9),
                    adl::to_text(value.y, 9), adl::to_text(value.z, 9));
  }
  return csv;
}

void write_pov_frames(const LoadedScript& loaded_script, const std::filesystem::path& folder,
                      bool overwrite, double fps, std::optional<double> seconds,
                      const std::function<void(double)>& progress) {
  const std::vector<PovSequence> sequences = pov_sequences(loaded_script);
  const double wanted = std::ceil(fps * seconds.value_or(loaded_script.script().length_s()) - 1e-6);
  if (wanted < 1)
    throw UsageError("there would be no frames", "say how long it lasts with --seconds");
  if (wanted * static_cast<double>(sequences.size()) > max_pov_frames)
    throw UsageError(fmt::format("there would be over {:.0f} frames", max_pov_frames),
                     "lower --seconds or --fps");
  const auto frames = static_cast<int>(wanted);
  const int digits = std::max(static_cast<int>(std::to_string(frames - 1).size()), 4);
  std::vector<FileSeries> series;
  series.reserve(sequences.size());
  for (const PovSequence& sequence : sequences) series.push_back({sequence.stem, digits, ".pov"});

  std::error_code failure;
  create_directories(folder, failure);
  if (failure) throw write_failure(folder.string(), failure);
  OutputFolder output(folder, folder.string(), series, frames,
                      unless_overwriting(Replace::render, overwrite));
  for (int frame = 0; frame < frames; ++frame) {
    progress(frame / wanted);
    for (std::size_t i = 0; i < sequences.size(); ++i)
      output.write(i, frame, with_mark_comment(sequences[i].scene.frame_at(frame / fps)));
  }
  output.commit();
}

CheckResult check_script(const std::filesystem::path& path) {
  LoadedScript loaded_script(disk(), path);
  loaded_script.solve(std::nullopt);
  const adl::Script& script = loaded_script.script();
  for (std::size_t scene = 0; scene < script.scenes.size(); ++scene) {
    loaded_script.check_exists(scene);
    if (!script.scenes[scene].is_rig) loaded_script.pov_scene(scene);
  }
  return {fmt::format("a script of {:.6g} s with {} and {}", script.length_s(),
                      counted(script.components.size(), "component"),
                      counted(script.segments.size(), "segment"))};
}

}  // namespace animac
