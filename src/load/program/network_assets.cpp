#include "load/program/network_assets.hpp"

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "core/motion/live/humanoid.hpp"
#include "load/formats/network_file.hpp"
#include "load/import/import_file.hpp"
#include "load/resources/find_files.hpp"

namespace animac {

std::filesystem::path shipped_network(Resources& resources, const std::string& name) {
  const std::filesystem::path folder = resources.shipped_folder() / "networks";
  const std::string ending(network_extension);
  std::filesystem::path path = folder / (lower_case(name) + ending);
  if (resources.exists(path)) return path;
  throw Error(
      "no shipped network is named " + in_quotes(name),
      "name a " + ending + " file, or " + listed(names_in(resources, folder, ending), "or"));
}

std::shared_ptr<const LoadedNetwork> load_network(Resources& resources,
                                                  const std::filesystem::path& path) {
  return resources.cached("network " + resources.info(path).stamp(), [&] {
    const std::string bytes = read_import_file(resources, path, max_network_megabytes);
    return LoadedNetwork{parse_network(bytes, path.string()), resources.hash(path)};
  });
}

void fit_network(const Rig& rig, Steer& steer, std::span<const Steer> steers,
                 std::shared_ptr<const locomotion::GaitNetwork> network,
                 std::span<const WornModel> worn) {
  LearnedGait gait = *steer.learned;
  try {
    gait.figure.fit = fit_clip(rig, gait.figure, humanoid::t_pose(), nullptr, worn);
  } catch (const Error&) {
    gait.figure.fit = {};  // measuring says what it lacks
  }
  measure_figure(rig, gait);
  for (const Steer& other : steers) {
    const bool has_root = !other.learned || other.learned->network;
    if (has_root && rig.is_in_limb(gait.legs[0].bones.front(), other.bone) &&
        rig.is_in_limb(other.bone, gait.roots.front())) {
      throw Error(gait.figure.file.place, "another steer moves this figure already",
                  "take that one out or give each its own `figure`");
    }
  }
  gait.network = std::move(network);
  steer.bone = gait.roots.front();
  steer.learned = std::make_shared<const LearnedGait>(std::move(gait));
}

}  // namespace animac
