#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "load/resources/asset_cache.hpp"
#include "load/resources/byte_stream.hpp"
#include "load/resources/installed_font.hpp"
#include "load/resources/video_info.hpp"

namespace animac {

struct FileInfo {
  enum class Type { missing, file, folder, pipe, device };

  Type type = Type::missing;
  std::string real_path;  // with links resolved
  std::string error;      // why it is missing
  // Only for a plain file, since a pipe's change as it is used.
  std::uintmax_t bytes = 0;
  std::int64_t revision = 0;

  // Identifies one version of one file.
  std::string stamp() const;
};

struct SvgBox {
  double x = 0, y = 0, width = 0, height = 0;
};

// All that loading needs from outside: files, the programs that decode some of them, and a cache.
class Resources {
 public:
  using Path = std::filesystem::path;

  Resources() = default;
  Resources(const Resources&) = delete;
  Resources& operator=(const Resources&) = delete;
  virtual ~Resources() = default;

  virtual FileInfo info(const Path& path) = 0;
  virtual std::vector<Path> list(const Path& folder) = 0;
  virtual Path absolute(const Path& path) = 0;
  virtual Path shipped_folder() = 0;
  virtual Path config_folder() = 0;  // empty if there is none
  // For a file that is needed but may not be opened, because it is cached or is a video.
  virtual void note_input(const Path& path) = 0;

  // These throw Error.
  virtual ByteStream open(const Path& path, std::uintmax_t offset) = 0;
  // `name` is a path or a camera. Only a file is opened.
  virtual std::shared_ptr<const VideoInfo> video(VideoSource::Kind kind,
                                                 const std::string& name) = 0;
  // The document on a page of this size, with styles, units, copies, markers and text all resolved,
  // so that only paths, clips and masks are left.
  virtual std::string flatten_svg(const std::string& document, double width, double height,
                                  const std::string& file) = 0;
  // The bounding box of a document that has no size of its own.
  virtual SvgBox svg_ink_bounds(const std::string& document, const std::string& file) = 0;
  // The result of `encode_model_file`, from a process of its own that may crash or be stopped. With
  // none, the caller reads the model itself.
  virtual std::optional<std::string> decode_model_apart(const Path& path) = 0;
  // A key must tell the asset's type too.
  virtual AssetCache::Asset find_asset(const std::string& key, const AssetCache::Make& make) = 0;
  // The outline font of this family or full name, and then all others, the most alike first. None
  // if there is no such font.
  virtual std::vector<InstalledFont> installed_fonts(const std::string& name) = 0;

  template <class Make>
  auto cached(const std::string& key, const Make& make) {
    using Asset = const decltype(make());
    return std::static_pointer_cast<Asset>(
        find_asset(key, [&] { return std::make_shared<Asset>(make()); }));
  }

  bool exists(const Path& path) { return info(path).type != FileInfo::Type::missing; }
  bool is_file(const Path& path) { return info(path).type == FileInfo::Type::file; }
  bool is_folder(const Path& path) { return info(path).type == FileInfo::Type::folder; }
  // Of a plain file's contents or, above 2 MB, its two ends and its size. Tapes store it.
  std::uint32_t hash(const Path& path);
};

}  // namespace animac
