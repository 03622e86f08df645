#include "app/calibrate/save.hpp"

#include <fmt/format.h>

#include "app/files/settings_files.hpp"
#include "app/playback/saved_setup.hpp"
#include "load/text/text_file.hpp"
#include "media/input_file.hpp"
#include "media/output_file.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

bool holds(const fs::path& path, const std::string& text) {
  std::error_code unreadable;
  return fs::file_size(path, unreadable) == text.size() && read_text_bytes(path) == text;
}

std::vector<std::string> saved_trackers() try {
  return load_saved_setup().vmc;
} catch (const Error&) {
  return {};  // a broken set-up is replaced whole
}

}  // namespace

fs::path save_new_profile(const ProfileFile& profile) {
  const fs::path folder = saved_setup_path().parent_path();
  create_folder(folder);
  std::error_code ignored;  // writing will fail too, and say why
  for (int number = 1;; ++number) {
    fs::path path = folder / fmt::format("scope-{}.toml", number);
    if (!fs::exists(fs::symlink_status(path, ignored))) write_profile_file(path, profile);
    if (holds(path, to_toml(profile))) return path;
  }
}

void make_default_setup(SavedSetup setup, const fs::path& profile) {
  const fs::path path = saved_setup_path();
  std::error_code unreachable;
  if (fs::is_regular_file(path, unreachable)) {
    write_file(path.parent_path() / "setup.old.toml", read_text_bytes(path));
    setup.vmc = saved_trackers();
  }
  // Uses the bare file name if possible, so that the folder can be copied to another machine.
  const bool beside = profile.parent_path() == path.parent_path() && profile.has_extension();
  setup.scope = (beside ? profile.filename() : fs::absolute(profile)).string();
  save_setup(setup);
}

}  // namespace animac
