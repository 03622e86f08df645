#include "app/files/disk.hpp"

#include <fmt/format.h>

#include <mutex>

#include "app/files/installed_fonts.hpp"
#include "app/files/librsvg.hpp"
#include "app/files/model_process.hpp"
#include "app/files/shipped_files.hpp"
#include "app/video/describe_video.hpp"
#include "core/base/text.hpp"
#include "media/input_file.hpp"
#include "media/output_guard.hpp"
#include "platform/files.hpp"
#include "platform/folders.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

class DiskResources final : public Resources {
 public:
  FileInfo info(const Path& path) override {
    using Type = FileInfo::Type;
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) return {.real_path = path.string(), .error = lower_case(error.message())};
    const Path real = fs::canonical(path, error);
    FileInfo found{.real_path = (error ? path : real).string()};
    if (!is_regular_file(status)) {
      found.type = is_directory(status) ? Type::folder
                   : is_fifo(status)    ? Type::pipe
                                        : Type::device;
      return found;
    }
    found.type = Type::file;
    found.bytes = file_size(path, error);
    if (error) return {.real_path = path.string(), .error = lower_case(error.message())};
    found.revision =
        static_cast<std::int64_t>(modification_time(path, error).time_since_epoch().count());
    return found;
  }

  std::vector<Path> list(const Path& folder) override {
    std::error_code ignored;
    return {fs::directory_iterator(folder, ignored), fs::directory_iterator()};
  }

  Path absolute(const Path& path) override {
    std::error_code error;
    const Path whole = fs::absolute(path, error);
    return error ? path : whole;
  }

  Path shipped_folder() override { return animac::shipped_folder(); }
  Path config_folder() override { return animac::config_folder(); }
  void note_input(const Path& path) override { animac::note_input(path); }
  ByteStream open(const Path& path, std::uintmax_t offset) override {
    return open_file(path, offset);
  }

  std::shared_ptr<const VideoInfo> video(VideoSource::Kind kind, const std::string& name) override {
    const bool is_camera = kind == VideoSource::Kind::camera;
    const FileInfo file = is_camera ? FileInfo{.real_path = name} : info(name);
    if (!is_camera) note_input(name);
    return cached(fmt::format("video {} {}", static_cast<int>(kind), file.stamp()), [&] {
      VideoInfo described = describe_video({kind, name, file.real_path});
      if (kind == VideoSource::Kind::file) described.hash = hash(name);
      return described;
    });
  }

  std::string flatten_svg(const std::string& document, double width, double height,
                          const std::string& file) override {
    return svg::flatten_svg(document, width, height, file);
  }

  SvgBox svg_ink_bounds(const std::string& document, const std::string& file) override {
    return svg::ink_bounds(document, file);
  }

  std::optional<std::string> decode_model_apart(const Path& path) override {
    return run_model_process(path);
  }

  // It is made outside the lock, so that a slow import never holds up the show's own loading.
  AssetCache::Asset find_asset(const std::string& key, const AssetCache::Make& make) override {
    const auto find_or_keep = [&](const AssetCache::Asset& made) {
      const std::scoped_lock lock(mutex_);
      return cache_.find(key, [&] { return made; });
    };
    const AssetCache::Asset known = find_or_keep(nullptr);
    return known ? known : find_or_keep(make());
  }

  std::vector<InstalledFont> installed_fonts(const std::string& name) override {
    return find_installed_fonts(name);
  }

 private:
  std::mutex mutex_;
  AssetCache cache_;
};

}  // namespace

Resources& disk() {
  static DiskResources resources;
  return resources;
}

}  // namespace animac
