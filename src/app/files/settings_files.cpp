#include "app/files/settings_files.hpp"

#include "media/input_file.hpp"
#include "media/output_file.hpp"

namespace animac {

void write_profile_file(const std::filesystem::path& path, const ProfileFile& file) {
  write_file(path, to_toml(file));
}

SavedSetup read_setup_file(const std::filesystem::path& path) {
  TomlFile file = read_toml(path);
  SavedSetup setup = read_setup(file.root(), path.parent_path());
  file.finish();
  return setup;
}

void write_setup_file(const std::filesystem::path& path, const SavedSetup& setup) {
  write_file(path, to_toml(setup));
}

void save_scene(const std::filesystem::path& path, int number,
                const std::vector<ParamValue>& settings, const ParamTable& params) {
  std::optional<TomlFile> file;
  if (exists(path)) file.emplace(read_toml(path));
  write_file(path, with_scene(file ? &*file : nullptr, number, settings, params));
}

}  // namespace animac
