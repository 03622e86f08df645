#pragma once

#include <map>

#include "load/resources/resources.hpp"

namespace animac {

// The contents of files, by their paths. An empty one stands for a file that is not there.
using FileTexts = std::map<std::string, std::string>;

// Files in memory, laid over other resources or alone. Alone, the shipped files are those under
// "/shipped", no font is installed, and videos and SVG drawings are refused. For one thread at a
// time.
class MemoryResources final : public Resources {
 public:
  explicit MemoryResources(const FileTexts& files = {}, Resources* under = nullptr);

  void set(const Path& path, std::string bytes);
  bool holds(const Path& path) const { return find(path) != nullptr; }

  FileInfo info(const Path& path) override;
  std::vector<Path> list(const Path& folder) override;
  Path absolute(const Path& path) override;
  Path shipped_folder() override;
  Path config_folder() override;
  void note_input(const Path& path) override;
  ByteStream open(const Path& path, std::uintmax_t offset) override;
  std::shared_ptr<const VideoInfo> video(VideoSource::Kind kind, const std::string& name) override;
  std::string flatten_svg(const std::string& document, double width, double height,
                          const std::string& file) override;
  SvgBox svg_ink_bounds(const std::string& document, const std::string& file) override;
  std::optional<std::string> decode_model_apart(const Path& path) override;
  AssetCache::Asset find_asset(const std::string& key, const AssetCache::Make& make) override;
  std::vector<InstalledFont> installed_fonts(const std::string& name) override;

 private:
  std::string key_of(const Path& path) const;
  std::shared_ptr<const std::string> find(const Path& path) const;
  Resources& decoder(const std::string& file, const std::string& what) const;

  Resources* under_;
  std::map<std::string, std::shared_ptr<const std::string>> files_;
  AssetCache cache_;
};

}  // namespace animac
