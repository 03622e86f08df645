#include "app/files/shipped_files.hpp"

#include <atomic>
#include <optional>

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

// Tries the installed layout, then those of an unpacked archive and of a Mac's bundle.
std::optional<fs::path> rigs_near(const fs::path& executable) {
  if (executable.empty()) return std::nullopt;
  for (const char* relative : {ANIMAC_RIGS_FROM_PROGRAM, "rigs", "../Resources/rigs"}) {
    fs::path folder = (executable.parent_path() / relative).lexically_normal();
    if (contains_rigs(folder)) return folder;
  }
  return std::nullopt;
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

Decoder find_decoder(const fs::path& built) {
  const fs::path installed = ANIMAC_DECODER_FROM_RIGS;
  for (const fs::path& path :
       {module_path().parent_path() / installed.filename(), shipped_folder() / installed,
        library_rigs == nullptr ? built : fs::path()}) {
    if (std::error_code ignored; path.has_parent_path() && is_regular_file(path, ignored))
      return {path};
  }
  return {};
}

std::vector<fs::path> shipped_maps() {
  const fs::path folder = shipped_folder() / "controllers";
  std::vector<fs::path> paths;
  for (const std::string& name : names_in(disk(), folder))
    paths.push_back(folder / (name + ".toml"));
  return paths;
}

std::vector<std::string> shipped_rigs() { return names_in(disk(), shipped_folder()); }
std::vector<std::string> shipped_scripts() { return names_in(disk(), shipped_folder(), ".adl"); }
std::vector<std::string> shipped_scopes() { return names_in(disk(), shipped_folder() / "scopes"); }

}  // namespace animac
