#include "load/program/shipped_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <vector>

#include "core/base/diagnostic.hpp"
#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "platform/executables.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

// constinit, since a user's globals may look for rigs before ours are constructed.
constinit std::atomic<const char*> executable_name = nullptr;
constinit std::atomic<const char*> library_rigs = nullptr;

bool contains_rigs(const fs::path& folder) {
  std::error_code ignored;
  return fs::is_directory(folder / "scopes", ignored);
}

// Tries the installed layout, then that of an unpacked archive.
std::optional<fs::path> rigs_near(const fs::path& executable) {
  if (executable.empty()) return std::nullopt;
  for (const char* relative : {ANIMAC_RIGS_FROM_PROGRAM, "rigs"}) {
    fs::path folder = (executable.parent_path() / relative).lexically_normal();
    if (contains_rigs(folder)) return folder;
  }
  return std::nullopt;
}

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

  if (!contains_rigs(shipped_folder())) {
    throw Error(
        fmt::format("no file is named {}, and the shipped rigs are missing", in_quotes(name)),
        "install animac again, or put an installed one on the PATH");
  }
  const auto meant = fs::exists(name + ending, ignored) ? name + ending : closest(name, names);
  throw Error(fmt::format("no file or shipped {} is named {}", kind, in_quotes(name)),
              meant ? did_you_mean(*meant)
                    : fmt::format("name a {} file, or one of: {}", ending, fmt::join(names, ", ")));
}

}  // namespace

void set_executable_name(const char* argv0) noexcept { executable_name = argv0; }
void set_library_rigs(const char* folder) noexcept { library_rigs = folder; }

fs::path shipped_folder() {
  fs::path executable = executable_path();
  if (executable.empty() && executable_name != nullptr) {
    if (const auto named = find_executables(executable_name.load()); !named.empty())
      executable = named[0];
  }
  if (const auto folder = rigs_near(executable)) return *folder;

  fs::path home = library_rigs != nullptr ? library_rigs.load() : ANIMAC_SOURCE_RIGS;
  if (contains_rigs(home)) return home;

  // The rigs have moved since this executable was built, or it is on another machine.
  for (const fs::path& other : find_executables("animac")) {
    if (const auto folder = rigs_near(other)) return *folder;
  }
  return home;
}

fs::path find_rig(const std::string& name) { return locate(name, {""}, "rig"); }

std::vector<fs::path> find_scopes(const std::string& name) {
  const auto find = [](const std::string& one) { return locate(one, {"scopes"}, "scope profile"); };
  const std::size_t plus = name.find('+');
  std::error_code unreachable;
  if (plus == std::string::npos || fs::path(name).stem() != name || fs::exists(name, unreachable))
    return {find(name)};
  return {find(name.substr(0, plus)), find(name.substr(plus + 1))};
}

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
std::vector<std::string> shipped_scripts() { return names_in(shipped_folder(), ".adl"); }
std::vector<std::string> shipped_scopes() { return names_in(shipped_folder() / "scopes"); }

// A user's rig that has been put in the shipped folder counts too.
bool is_shipped(const fs::path& path) {
  std::error_code ignored;
  const fs::path folder = absolute(path, ignored).parent_path();
  return equivalent(folder, shipped_folder(), ignored) ||
         equivalent(folder, shipped_folder() / "controllers", ignored);
}

}  // namespace animac
