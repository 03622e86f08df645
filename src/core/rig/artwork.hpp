#pragma once

#include <glm/vec2.hpp>
#include <memory>
#include <string>

#include "core/base/diagnostic.hpp"
#include "core/rig/line_art.hpp"
#include "core/rig/texture.hpp"

namespace animac {

// A file's name, or some text, as a rig has it, and where.
struct AssetRef {
  std::string text;
  SourceLocation place;

  explicit operator bool() const noexcept { return !text.empty(); }
  bool operator==(const AssetRef& other) const { return text == other.text; }
};

// Which way of the artwork runs along the bone.
enum class Along { up, right };

// A part of a picture, in shares of it from its bottom left corner.
struct Crop {
  glm::vec2 low{0}, high{1};

  bool operator==(const Crop&) const = default;
};

// What a rig says that a bone wears and carries. It carries at most one of art, text, a raster and
// a camera.
struct ArtworkSpec {
  AssetRef thickness, paint;  // pictures round its skin
  AssetRef art;               // an SVG or OBJ file
  AssetRef weights;           // which bones move each point of that: "auto", or a CSV file
  AssetRef text, font;
  AssetRef raster;  // a picture or a video
  AssetRef camera;  // a device, as ffmpeg names it
  Crop crop;        // of the raster or the camera's picture
  Along along = Along::up;

  bool operator==(const ArtworkSpec&) const = default;
};

// The same, once its files have been read. Bones that name one file share it.
struct Artwork {
  static constexpr int still = -1;

  std::shared_ptr<const Texture> thickness, paint;
  std::shared_ptr<const LineArt> lines;
  std::shared_ptr<const Texture> raster;  // for a video, what shows until its first picture
  int video = still;                      // which of the act's videos replaces that
};

}  // namespace animac
