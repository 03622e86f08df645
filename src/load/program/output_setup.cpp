#include "load/program/output_setup.hpp"

#include "core/base/message_format.hpp"
#include "load/formats/profile_file.hpp"
#include "load/formats/rig/param_reader.hpp"
#include "load/resources/find_files.hpp"

namespace animac {

OutputSetup load_output(Resources& resources, const SignalRequest& request, OutputSetup setup) {
  if (request.rate_hz) setup.rate_hz = *request.rate_hz;
  setup.slow = request.slow;
  if (request.scope) {
    const auto read = [&](const std::filesystem::path& path) {
      TomlFile toml = read_toml(resources, path);
      return read_profile(toml);
    };
    const std::vector<std::filesystem::path> paths = find_scopes(resources, *request.scope);
    const ProfileFile file =
        paths.size() > 1 ? paired(read(paths[0]), read(paths[1])) : read(paths[0]);
    setup.profile = file.profile;
    if (file.routing) setup.routing = *file.routing;
  }
  if (request.channels) setup.routing = parse_routing(*request.channels);
  return setup;
}

void check_sent_values(const Routing& routing, const Rig& rig) {
  for (const std::string& path : routing.values) {
    const std::size_t count = rig.params().match(path).size();
    if (count == 0)
      throw UsageError(std::vector{no_match_error(rig.params(), path, {"--channels"})});
    if (count > 1)
      throw UsageError({"--channels"}, in_quotes(path) + " names several values",
                       "send one on each channel");
  }
}

}  // namespace animac
