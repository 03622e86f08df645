#pragma once

#include <glm/vec2.hpp>
#include <memory>
#include <string>

#include "core/base/diagnostic.hpp"
#include "core/rig/line_art.hpp"
#include "core/rig/texture.hpp"

namespace animac {

struct LineFilm;

// A file name or text as written in a rig, and where it was written.
struct AssetRef {
  std::string text;
  SourceLocation place;

  explicit operator bool() const noexcept { return !text.empty(); }
  bool operator==(const AssetRef& other) const { return text == other.text; }
};

// Which direction of the artwork runs along the bone.
enum class Along { up, right };

// A part of a picture, in fractions of its size from its bottom left corner.
struct Crop {
  glm::vec2 low{0}, high{1};

  bool operator==(const Crop&) const = default;
};

// A bone's artwork, as the rig specifies it. It has one at most of art, text, raster, camera and
// blender.
struct ArtworkSpec {
  AssetRef thickness, paint;  // pictures wrapped round its skin
  AssetRef art;               // an SVG or OBJ file
  AssetRef weights;           // skinning weights for `art`: "auto", "own", or a CSV file
  AssetRef text, font;
  AssetRef raster;  // a picture or a video
  AssetRef camera;  // a device, as ffmpeg names it
  Crop crop;        // of the raster or the camera's picture
  Along along = Along::up;
  AssetRef blender;  // set if it shows Blender's live drawings

  bool operator==(const ArtworkSpec&) const = default;
};

// A bone's artwork, loaded. Bones that name the same file share its data.
struct Artwork {
  static constexpr int still = -1;

  std::shared_ptr<const Texture> thickness, paint;
  std::shared_ptr<const LineArt> lines;
  std::shared_ptr<const Texture> raster;  // for a video, shown until its first picture
  int video = still;                      // index of the program's video that replaces it, or lines
  std::shared_ptr<const LineFilm> film;   // drawn in place of `lines`, which is its busiest frame
};

}  // namespace animac
