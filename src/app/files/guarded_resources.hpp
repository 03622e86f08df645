#pragma once

#include <map>

#include "app/files/disk.hpp"
#include "app/files/model_process.hpp"

namespace animac {

// This machine's files, for code that runs in someone else's process. Models and SVG are read by a
// decoder, and pictures and fonts are tried there first. For one thread at a time.
class GuardedResources : public Resources {
 public:
  explicit GuardedResources(Decoder decoder) : decoder_(std::move(decoder)) {}

  FileInfo info(const Path& path) override { return source_of(path).info(path); }
  std::vector<Path> list(const Path& folder) override { return source_of(folder).list(folder); }
  Path absolute(const Path& path) override { return source_of(path).absolute(path); }
  Path shipped_folder() override { return disk().shipped_folder(); }
  Path config_folder() override { return disk().config_folder(); }
  void note_input(const Path& /*path*/) override {}
  ByteStream open(const Path& path, std::uintmax_t offset) override;

  std::shared_ptr<const VideoInfo> video(VideoSource::Kind kind, const std::string& name) override {
    return disk().video(kind, name);
  }
  std::string flatten_svg(const std::string& document, double width, double height,
                          const std::string& file) override;
  SvgBox svg_ink_bounds(const std::string& document, const std::string& file) override;
  std::optional<std::string> decode_model_apart(const Path& path) override;
  AssetCache::Asset find_asset(const std::string& key, const AssetCache::Make& make) override {
    return cache_.find(key, make);
  }
  std::vector<InstalledFont> installed_fonts(const std::string& name) override {
    return disk().installed_fonts(name);
  }

 private:
  // Files from anywhere but the disk are trusted.
  virtual Resources& source_of(const Path& /*path*/) { return disk(); }

  template <class Read>
  auto unless_refused(const Path& path, const Read& read);

  Decoder decoder_;
  AssetCache cache_;
  std::map<std::string, std::exception_ptr> verdicts_;  // by stamp; null for a file that was read
};

}  // namespace animac
