#include "load/program/asset_finder.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace animac {

// A tape names a shipped part's artwork by where the rigs lay on the machine that made it.
std::optional<std::filesystem::path> AssetFinder::among_shipped(std::string_view name) const {
  constexpr std::string_view rigs = "/rigs/";
  const std::size_t at = name.rfind(rigs);
  if (at == name.npos) return std::nullopt;
  const std::filesystem::path path = resources_.shipped_folder() / name.substr(at + rigs.size());
  return resources_.exists(path) ? std::optional(path) : std::nullopt;
}

AssetFile& AssetFinder::find(const std::string& name) {
  if (file_ && file_->name == name) return *file_;
  const auto has_it = [&](const std::filesystem::path& folder) {
    return resources_.exists(folder / name);
  };
  const auto found = std::ranges::find_if(folders_, has_it);
  const std::filesystem::path& folder = found != folders_.end() ? *found : folders_.front();
  const bool is_lost_by_tape = found == folders_.end() && folders_.size() > 1;
  const std::filesystem::path path =
      is_lost_by_tape ? among_shipped(name).value_or(folder / name) : folder / name;
  using Type = FileInfo::Type;
  const FileInfo info = resources_.info(path);
  if (info.type != Type::pipe) loaded_.files.push_back(path);

  const SourceLocation place{path.string()};
  if (info.type == Type::missing) {
    throw Error(place, fmt::format("cannot read it ({})", info.error),
                "check its name, which starts from the rig's folder");
  }
  if (info.type == Type::folder) throw Error(place, "this is a folder", "name a file inside it");
  if (info.type == Type::device)
    throw Error(place, "this is a device", "name a file, or write camera = \"DEVICE\"");
  if (loaded_.program.folder.empty())
    loaded_.program.folder = resources_.absolute(folder / ".").lexically_normal().string();
  resources_.note_input(path);
  return file_.emplace(AssetFile{name, path, info.stamp(), info.type == Type::pipe});
}

}  // namespace animac
