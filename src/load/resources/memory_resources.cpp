#include "load/resources/memory_resources.hpp"

#include <algorithm>

#include "core/base/diagnostic.hpp"
#include "core/base/text.hpp"

namespace animac {

MemoryResources::MemoryResources(const FileTexts& files, Resources* under) : under_(under) {
  for (const auto& [path, bytes] : files) set(path, bytes);
}

// Over real files, "link/.." need not be where it seems, so names are then taken as they are.
std::string MemoryResources::key_of(const Path& path) const {
  return under_ != nullptr ? path.generic_string()
                           : ("/" / path).lexically_normal().generic_string();
}

std::shared_ptr<const std::string> MemoryResources::find(const Path& path) const {
  const auto found = files_.find(key_of(path));
  return found != files_.end() ? found->second : nullptr;
}

void MemoryResources::set(const Path& path, std::string bytes) {
  files_[key_of(path)] = std::make_shared<const std::string>(std::move(bytes));
}

FileInfo MemoryResources::info(const Path& path) {
  const auto bytes = find(path);
  if (!bytes && under_ != nullptr) return under_->info(path);
  if (bytes && !bytes->empty())
    return {FileInfo::Type::file, key_of(path), "", bytes->size(), hash_of(*bytes)};
  if (const std::string folder = key_of(path / ""); !bytes) {
    const auto next = files_.lower_bound(folder);
    if (next != files_.end() && next->first.starts_with(folder))
      return {FileInfo::Type::folder, folder};
  }
  return {.real_path = key_of(path), .error = "no such file or directory"};
}

std::vector<Resources::Path> MemoryResources::list(const Path& folder) {
  std::vector<Path> paths = under_ != nullptr ? under_->list(folder) : std::vector<Path>{};
  for (const auto& [key, bytes] : files_) {
    const Path path = folder / Path(key).filename();
    if (key_of(path) != key) continue;
    std::erase(paths, path);
    if (!bytes->empty()) paths.push_back(path);
  }
  return paths;
}

Resources::Path MemoryResources::absolute(const Path& path) {
  return under_ != nullptr ? under_->absolute(path) : "/" / path;
}

Resources::Path MemoryResources::shipped_folder() {
  return under_ != nullptr ? under_->shipped_folder() : "/shipped";
}

Resources::Path MemoryResources::config_folder() {
  return under_ != nullptr ? under_->config_folder() : Path();
}

void MemoryResources::note_input(const Path& path) {
  if (under_ != nullptr) under_->note_input(path);
}

ByteStream MemoryResources::open(const Path& path, std::uintmax_t offset) {
  const auto bytes = find(path);
  if (!bytes && under_ != nullptr) return under_->open(path, offset);
  if (!bytes || bytes->empty())
    throw Error({path.string()}, "cannot read it (no such file)", "check its name and folder");
  note_input(path);
  auto at = static_cast<std::size_t>(std::min<std::uintmax_t>(offset, bytes->size()));
  return {path.string(), bytes->size(), [bytes, at](std::span<char> buffer) mutable {
            const std::size_t count = bytes->copy(buffer.data(), buffer.size(), at);
            at += count;
            return count;
          }};
}

Resources& MemoryResources::decoder(const std::string& file, const std::string& what) const {
  if (under_ != nullptr) return *under_;
  throw Error({file}, "this host cannot read " + what, "use a PNG or an OBJ file");
}

std::shared_ptr<const VideoInfo> MemoryResources::video(VideoSource::Kind kind,
                                                        const std::string& name) {
  return decoder(name, "video").video(kind, name);
}

std::string MemoryResources::flatten_svg(const std::string& document, double width, double height,
                                         const std::string& file) {
  return decoder(file, "SVG").flatten_svg(document, width, height, file);
}

SvgBox MemoryResources::svg_ink_bounds(const std::string& document, const std::string& file) {
  return decoder(file, "SVG").svg_ink_bounds(document, file);
}

std::optional<std::string> MemoryResources::decode_model_apart(const Path& path) {
  return under_ != nullptr && !holds(path) ? under_->decode_model_apart(path) : std::nullopt;
}

AssetCache::Asset MemoryResources::find_asset(const std::string& key,
                                              const AssetCache::Make& make) {
  return under_ != nullptr ? under_->find_asset(key, make) : cache_.find(key, make);
}

std::vector<InstalledFont> MemoryResources::installed_fonts(const std::string& name) {
  return under_ != nullptr ? under_->installed_fonts(name) : std::vector<InstalledFont>{};
}

}  // namespace animac
