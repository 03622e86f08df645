#include "app/playback/saved_setup.hpp"

#include "app/files/load_program.hpp"
#include "app/files/settings_files.hpp"
#include "core/base/diagnostic.hpp"
#include "media/input_file.hpp"
#include "media/output_file.hpp"
#include "platform/folders.hpp"

namespace animac {

std::filesystem::path saved_setup_path() {
  const std::filesystem::path folder = config_folder();
  if (folder.empty()) throw Error("there is no folder for settings", "set HOME or XDG_CONFIG_HOME");
  return folder / "setup.toml";
}

SavedSetup load_saved_setup(const FileTexts& substitutes, FileTexts& texts) {
  std::error_code unreachable;
  if (config_folder().empty() || !exists(saved_setup_path(), unreachable)) return {};
  TomlFile file = read_toml(saved_setup_path(), substitutes);
  SavedSetup setup = read_setup(file.root(), config_folder());
  file.finish();
  texts[file.name()] = file.text();
  return setup;
}

SavedSetup load_saved_setup() {
  FileTexts unused;
  return load_saved_setup({}, unused);
}

void save_setup(const SavedSetup& setup) {
  const std::filesystem::path path = saved_setup_path();
  create_folder(path.parent_path());
  write_setup_file(path, setup);
}

}  // namespace animac
