#include "load/resources/find_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <vector>

#include "core/base/diagnostic.hpp"
#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "load/resources/file_names.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

fs::path locate(Resources& resources, const std::string& name,
                std::initializer_list<std::string_view> subfolders, std::string_view kind,
                const std::string& ending = ".toml") {
  fs::path path(name);
  const bool is_file = resources.exists(path) && !resources.is_folder(path);
  if (is_file || !is_bare_name(path)) return path;

  std::vector<std::string> names;
  for (const std::string_view subfolder : subfolders) {
    const fs::path folder = resources.shipped_folder() / subfolder;
    fs::path shipped = folder / (lower_case(name) + ending);
    if (resources.exists(shipped)) return shipped;
    std::ranges::copy(names_in(resources, folder, ending), std::back_inserter(names));
  }
  if (resources.exists(path)) return path;

  if (!resources.is_folder(resources.shipped_folder() / "scopes")) {
    throw Error(
        fmt::format("no file is named {}, and the shipped rigs are missing", in_quotes(name)),
        "install animac again, or put an installed one on the PATH");
  }
  const auto meant = resources.exists(name + ending) ? name + ending : closest(name, names);
  throw Error(fmt::format("no file or shipped {} is named {}", kind, in_quotes(name)),
              meant ? did_you_mean(*meant)
                    : fmt::format("name a {} file, or one of: {}", ending, fmt::join(names, ", ")));
}

}  // namespace

std::vector<std::string> names_in(Resources& resources, const fs::path& folder,
                                  const std::string& ending) {
  std::vector<std::string> names;
  for (const fs::path& path : resources.list(folder)) {
    if (path.extension() == ending) names.push_back(path.stem().string());
  }
  std::ranges::sort(names);
  return names;
}

fs::path find_rig(Resources& resources, const std::string& name) {
  return locate(resources, name, {""}, "rig");
}

std::vector<fs::path> find_scopes(Resources& resources, const std::string& name) {
  const auto find = [&](const std::string& one) {
    return locate(resources, one, {"scopes"}, "scope profile");
  };
  const std::size_t plus = name.find('+');
  if (plus == std::string::npos || fs::path(name).stem() != name || resources.exists(name))
    return {find(name)};
  return {find(name.substr(0, plus)), find(name.substr(plus + 1))};
}

fs::path find_map(Resources& resources, const std::string& name) {
  return locate(resources, name, {"controllers"}, "map");
}

fs::path find_script(Resources& resources, const std::string& name) {
  return locate(resources, name, {""}, "script", ".adl");
}

fs::path find_any(Resources& resources, const std::string& name) {
  return locate(resources, name, {"", "scopes", "controllers"}, "rig, profile or map");
}

bool is_shipped(Resources& resources, const fs::path& path) {
  const FileInfo folder = resources.info(resources.absolute(path).parent_path());
  const fs::path shipped = resources.shipped_folder();
  return folder.type == FileInfo::Type::folder &&
         (folder.real_path == resources.info(shipped).real_path ||
          folder.real_path == resources.info(shipped / "controllers").real_path);
}

}  // namespace animac
