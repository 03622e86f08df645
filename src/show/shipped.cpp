#include "show/shipped.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <iterator>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

fs::path program_name;

std::vector<std::string> names_in(const fs::path& folder, const std::string& ending = ".toml") {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == ending) names.push_back(entry.path().stem().string());
  }
  std::ranges::sort(names);
  return names;
}

fs::path locate(const std::string& name, std::initializer_list<std::string_view> subfolders,
                std::string_view kind, const std::string& ending = ".toml") {
  fs::path path(name);
  std::error_code ignored;
  const bool is_file = fs::exists(path, ignored) && !fs::is_directory(path, ignored);
  if (is_file || path.has_parent_path() || path.has_extension()) return path;

  std::vector<std::string> names;
  for (const std::string_view subfolder : subfolders) {
    const fs::path folder = shipped_folder() / subfolder;
    fs::path shipped = folder / (lower_case(name) + ending);
    if (fs::exists(shipped, ignored)) return shipped;
    std::ranges::copy(names_in(folder, ending), std::back_inserter(names));
  }
  if (fs::exists(path, ignored)) return path;

  const auto meant = fs::exists(name + ending, ignored) ? name + ending : closest(name, names);
  throw Error(fmt::format("no file or shipped {} is named {}", kind, in_quotes(name)),
              meant ? did_you_mean(*meant)
                    : fmt::format("name a {} file, or one of: {}", ending, fmt::join(names, ", ")));
}

}  // namespace

void set_program_name(const std::string& argv0) { program_name = argv0; }

// Installed, unpacked from an archive, or else in the source tree that it was built from.
fs::path shipped_folder() {
  std::error_code failure;
  fs::path program = fs::read_symlink("/proc/self/exe", failure);
  if (failure) program = fs::canonical(program_name, failure);
  if (!failure) {
    for (const char* relative : {"../share/animac/rigs", "rigs"}) {
      const fs::path folder = (program.parent_path() / relative).lexically_normal();
      if (fs::is_directory(folder / "scopes", failure)) return folder;
    }
  }
  return ANIMAC_SOURCE_RIGS;
}

fs::path find_rig(const std::string& name) { return locate(name, {""}, "rig"); }
fs::path find_scope(const std::string& name) { return locate(name, {"scopes"}, "scope profile"); }
fs::path find_map(const std::string& name) { return locate(name, {"controllers"}, "map"); }
fs::path find_script(const std::string& name) { return locate(name, {""}, "script", ".adl"); }
fs::path find_any(const std::string& name) {
  return locate(name, {"", "scopes", "controllers"}, "rig, profile or map");
}

std::vector<fs::path> shipped_maps() {
  std::vector<fs::path> paths;
  for (const std::string& name : names_in(shipped_folder() / "controllers"))
    paths.push_back(shipped_folder() / "controllers" / (name + ".toml"));
  return paths;
}

std::vector<std::string> shipped_rigs() { return names_in(shipped_folder()); }
std::vector<std::string> shipped_scopes() { return names_in(shipped_folder() / "scopes"); }

// A rig that a user has put among them counts too.
bool is_shipped(const fs::path& path) {
  std::error_code ignored;
  const fs::path folder = absolute(path, ignored).parent_path();
  return equivalent(folder, shipped_folder(), ignored) ||
         equivalent(folder, shipped_folder() / "controllers", ignored);
}

}  // namespace animac
