#include "load/program/asset_loader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>
#include <sstream>
#include <tuple>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "core/rig/solid_mesh.hpp"
#include "load/import/bvh_file.hpp"
#include "load/import/font/lettering.hpp"
#include "load/import/gpla/file.hpp"
#include "load/import/line_file.hpp"
#include "load/import/model/scene_file.hpp"
#include "load/import/picture_file.hpp"
#include "load/program/deformable_art.hpp"
#include "load/program/model_assets.hpp"
#include "load/program/network_assets.hpp"
#include "load/program/unopened_video.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

enum class AssetRole { thickness, paint, raster, art, text, camera, blender };

// One reference from a bone to an asset.
struct AssetUse {
  const AssetRef* ref;
  AssetRole role;
  std::size_t bone;

  bool is_file() const noexcept { return role < AssetRole::text; }
};

// Sorted by name, so that uses of the same file are adjacent.
std::vector<AssetUse> asset_uses(const Rig& rig) {
  std::vector<AssetUse> all;
  for (std::size_t bone = 0; bone < rig.bones().size(); ++bone) {
    const ArtworkSpec& spec = rig.bones()[bone].artwork_spec;
    for (const AssetUse& asset : {AssetUse{&spec.thickness, AssetRole::thickness, bone},
                                  {&spec.paint, AssetRole::paint, bone},
                                  {&spec.raster, AssetRole::raster, bone},
                                  {&spec.art, AssetRole::art, bone},
                                  {&spec.text, AssetRole::text, bone},
                                  {&spec.camera, AssetRole::camera, bone},
                                  {&spec.blender, AssetRole::blender, bone}}) {
      if (*asset.ref) all.push_back(asset);
    }
  }
  std::ranges::sort(all, {}, [](const AssetUse& asset) {
    return std::tie(asset.ref->text, asset.bone, asset.role);
  });
  return all;
}

struct CachedPicture {
  Texture texture;
  std::uint32_t hash;
};

struct CachedLines {
  LineArt art;
  std::vector<Diagnostic> warnings;
  std::uint32_t hash = 0;
};

struct CachedFilm {
  LineFilm film;
  std::vector<Diagnostic> warnings;
  std::uint32_t hash = 0;
};

struct CachedCapture {
  CaptureAnalysis analysis;
  std::vector<Diagnostic> warnings;
  std::uint32_t hash = 0;
};

// Mip levels shrink by half an octave on each axis, so they add up to 3.4 times each side.
std::size_t bytes_in(const Texture& texture) {
  const Texture::Level finest = texture.level(INFINITY, INFINITY);
  return sizeof(std::int32_t) * 12 * finest.width * finest.height;
}

std::size_t bytes_in(const SolidMesh& mesh) {
  const auto sum = [](const auto&... parts) { return (std::span(parts).size_bytes() + ...); };
  return sum(mesh.points, mesh.skin_weights, mesh.heights, mesh.corners, mesh.normals, mesh.seams,
             mesh.wires, mesh.creases, mesh.crease_points) +
         mesh.shifts.size() * sum(mesh.points) + (mesh.coarser ? bytes_in(*mesh.coarser) : 0);
}

std::size_t bytes_in(const LineArt& art) {
  std::size_t bytes = art.solid ? bytes_in(*art.solid) : 0;
  for (const LineArt::Level& level : art.levels) {
    bytes += (1 + level.shifts.size()) * std::span(level.points).size_bytes() +
             std::span(level.ends).size_bytes() + std::span(level.skin_weights).size_bytes();
  }
  return bytes;
}

class AssetLoader {
 public:
  AssetLoader(Resources& resources, LoadedProgram& loaded, const std::vector<fs::path>& folders)
      : resources_(resources), loaded_(loaded), program_(loaded.program), folders_(folders) {}

  void load_assets(const std::vector<AssetUse>& assets) {
    for (const AssetUse& asset : assets) {
      if (is_full()) break;
      if (failed_.contains({asset.ref->text, asset.role})) continue;
      try {
        Artwork artwork = program_.rig.artwork()[asset.bone];
        load_asset(asset, artwork);
        program_.rig.set_artwork(asset.bone, std::move(artwork));
      } catch (const Error& error) {
        if (asset.is_file()) failed_.emplace(asset.ref->text, asset.role);
        const AssetRef& font = program_.rig.bones()[asset.bone].artwork_spec.font;
        add_error(error, asset.role == AssetRole::text && font ? font.place : asset.ref->place);
      }
    }
  }

  void load_deformation(std::size_t bone) {
    const Rig& rig = program_.rig;
    const ArtworkSpec& spec = rig.bones()[bone].artwork_spec;
    Artwork artwork = rig.artwork()[bone];
    if (!artwork.lines) return;
    const auto mesh_in = [this](const AssetRef& name) {
      const bool is_mesh = name && is_mesh_file(name.text);
      return is_mesh ? std::optional(find(name.text).path) : std::nullopt;
    };
    const AssetRef* blamed = spec.weights ? &spec.weights : nullptr;
    try {
      if (deforms_as_modelled(rig, bone)) return;
      std::vector<SourceShape> others;
      for (std::size_t blend = 0; blend < rig.blend_shapes().size(); ++blend) {
        const BlendShape& blend_shape = rig.blend_shapes()[blend];
        if (blend_shape.bone != bone || !blend_shape.art) continue;
        blamed = &blend_shape.art;
        others.push_back({lines_in(find(blamed->text), *blamed), mesh_in(*blamed), blend});
      }
      if (blamed == nullptr) return;
      if (artwork.film) throw Error("a film cannot be blended or skinned", "use a still drawing");
      std::optional<fs::path> weights;
      if (spec.weights && spec.weights.text != "auto") {
        blamed = &spec.weights;
        const File& file = find(blamed->text);
        if (file.is_pipe)
          throw Error({file.path.string()}, "this is a pipe", "name a file on a disk");
        cite(*blamed, resources_.hash(file.path));
        weights = file.path;
      }
      artwork.lines =
          deformable(resources_, rig, bone, {artwork.lines, mesh_in(spec.art)}, others, weights);
      count(artwork.lines, bytes_in(*artwork.lines));
      program_.rig.set_artwork(bone, std::move(artwork));
    } catch (const Error& error) {
      add_error(error, blamed != nullptr ? blamed->place : spec.art.place);
    }
  }

  void fit(Clip& clip, bool from_tape) {
    try {
      if (failed_.contains({clip.file.text, AssetRole::art})) return;
      const File& file = find(clip.file.text);
      if (is_model_file(file.path)) {
        const auto model = model_in(file, clip.file);
        clip.fit = fit_clip(program_.rig, clip, load_animation(resources_, model, clip),
                            model.get(), worn_);
        return;
      }
      const auto read = resources_.cached(
          fmt::format("capture {} {}", clip.up ? std::to_string(*clip.up) : "", file.stamp), [&] {
            std::vector<Diagnostic> warnings;
            CaptureAnalysis analysis(
                std::make_shared<const Capture>(read_bvh(resources_, file.path, warnings)),
                clip.up);
            return CachedCapture{std::move(analysis), warnings, resources_.hash(file.path)};
          });
      cite(clip.file, read->hash);
      if (captures_.insert(read).second)
        loaded_.warnings.insert(loaded_.warnings.end(), read->warnings.begin(),
                                read->warnings.end());
      clip.fit = fit_clip(program_.rig, clip, {read, &read->analysis}, nullptr, worn_);
    } catch (const Error& error) {
      if (!from_tape) return add_error(error, clip.file.place);
      loaded_.warnings.push_back(
          {clip.file.place, "this clip cannot be read", "so only the tape moves the figure"});
    }
  }

  void fit(Steer& steer, bool from_tape) {
    if (!steer.learned) return;
    const AssetRef name = steer.learned->figure.file;
    try {
      const auto read =
          load_network(resources_, is_shipped_network(name) ? shipped_network(resources_, name.text)
                                                            : find(name.text).path);
      cite(name, read->hash);
      fit_network(program_.rig, steer, program_.motion.steers, {read, &read->network}, worn_);
    } catch (const Error& error) {
      if (!from_tape) return add_error(error, name.place);
      loaded_.warnings.push_back(
          {name.place, "this network cannot be used", "so only the tape moves the figure"});
    }
  }

  bool is_full() const noexcept {
    return assets_.size() > max_artworks || bytes_ > max_artwork_bytes ||
           program_.videos.size() > max_videos;
  }

  void finish() const {
    std::vector<Diagnostic> errors;
    std::ranges::copy(std::views::values(errors_), std::back_inserter(errors));
    if (!errors.empty()) throw Error(errors);
  }

 private:
  // Errors from text rendering already carry the rig's location.
  void add_error(const Error& error, const SourceLocation& place) {
    std::istringstream lines(error.what());
    for (std::string line; std::getline(lines, line);) {
      const bool is_placed = line.starts_with(printable(place.file) + ':');
      errors_.emplace(place.line, Diagnostic{is_placed ? SourceLocation{} : place, line});
    }
  }

  void load_asset(const AssetUse& asset, Artwork& artwork) {
    const AssetRef& ref = *asset.ref;
    if (asset.role == AssetRole::camera)
      return attach_video(resources_.video(VideoSource::Kind::camera, ref.text), ref, artwork);
    if (asset.role == AssetRole::blender) return attach_blender(ref, artwork);
    if (asset.role == AssetRole::text) {
      artwork.lines = lettered(ref, program_.rig.bones()[asset.bone].artwork_spec.font);
      return;
    }
    const File& file = find(ref.text);
    if (asset.role == AssetRole::raster && file.is_pipe)
      return attach_video(resources_.video(VideoSource::Kind::pipe, file.path.string()), ref,
                          artwork);
    if (file.is_pipe) throw Error({file.path.string()}, "this is a pipe", "name a file on a disk");
    if (asset.role == AssetRole::art && is_gpla_file(file.path))
      return attach_film(file, ref, artwork);

    if (asset.role == AssetRole::art) {
      artwork.lines = is_model_file(file.path) ? wear(file, ref, asset.bone) : lines_in(file, ref);
    } else if (asset.role == AssetRole::thickness) {
      artwork.thickness = picture_in(file, ref, Texture::Use::thickness);
    } else if (asset.role == AssetRole::paint) {
      artwork.paint = picture_in(file, ref, Texture::Use::light);
    } else if (is_still(resources_, file.path)) {
      artwork.raster = picture_in(file, ref, Texture::Use::light);
    } else {
      const std::shared_ptr<const VideoInfo> video_info =
          resources_.video(VideoSource::Kind::file, file.path.string());
      cite(ref, video_info->hash);
      attach_video(video_info, ref, artwork);
    }
  }

  struct File {
    std::string name;  // as written in the rig
    fs::path path;
    std::string stamp;
    bool is_pipe;
  };

  // A tape names a shipped part's artwork by where the rigs lay on the machine that made it.
  std::optional<fs::path> among_shipped(std::string_view name) {
    constexpr std::string_view rigs = "/rigs/";
    const std::size_t at = name.rfind(rigs);
    if (at == name.npos) return std::nullopt;
    const fs::path path = resources_.shipped_folder() / name.substr(at + rigs.size());
    return resources_.exists(path) ? std::optional(path) : std::nullopt;
  }

  const File& find(const std::string& name) {
    if (file_ && file_->name == name) return *file_;
    image_.reset();
    const auto has_it = [&](const fs::path& folder) { return resources_.exists(folder / name); };
    const auto found = std::ranges::find_if(folders_, has_it);
    const fs::path& folder = found != folders_.end() ? *found : folders_.front();
    const bool is_lost_by_tape = found == folders_.end() && folders_.size() > 1;
    const fs::path path =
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
    if (program_.folder.empty())
      program_.folder = resources_.absolute(folder / ".").lexically_normal().string();
    resources_.note_input(path);
    return file_.emplace(File{name, path, info.stamp(), info.type == Type::pipe});
  }

  std::shared_ptr<const Texture> picture_in(const File& file, const AssetRef& ref,
                                            Texture::Use use) {
    const auto read =
        resources_.cached(fmt::format("picture {} {}", static_cast<int>(use), file.stamp), [&] {
          if (!image_) image_ = read_picture(resources_, file.path);
          return CachedPicture{Texture(*image_, use), resources_.hash(file.path)};
        });
    cite(ref, read->hash);
    count(read, bytes_in(read->texture));
    return {read, &read->texture};
  }

  std::shared_ptr<const LineArt> lines_in(const File& file, const AssetRef& ref) {
    const auto read = resources_.cached("lines " + file.stamp, [&] {
      CachedLines lines;
      lines.art = read_line_art(resources_, file.path, lines.warnings);
      lines.hash = resources_.hash(file.path);
      return lines;
    });
    cite(ref, read->hash);
    return use_lines(read, ref);
  }

  std::shared_ptr<const LoadedModel> model_in(const File& file, const AssetRef& ref) {
    const auto failure =
        failed_.emplace(ref.text, AssetRole::art).first;  // not again for each clip
    auto read = load_model(resources_, file.path);
    failed_.erase(failure);
    cite(ref, read->hash);
    if (!count(read, 3 * std::span(read->model.mesh.points).size_bytes())) return read;
    for (const std::string& buffer : read->model.files)
      resources_.note_input(loaded_.files.emplace_back(buffer));
    warn_at(ref, read->model.warnings);
    return read;
  }

  std::shared_ptr<const LineArt> wear(const File& file, const AssetRef& ref, std::size_t bone) {
    const WornModel& worn = worn_.emplace_back(
        wear_model(resources_, model_in(file, ref), program_.rig, bone, loaded_.warnings));
    count(worn.art, bytes_in(*worn.art));
    if (!worn.character.joints.empty()) {
      program_.characters.resize(program_.rig.bones().size());
      program_.characters[bone] = std::make_shared<const Character>(worn.character);
    }
    return worn.art;
  }

  std::shared_ptr<const LineArt> lettered(const AssetRef& text, const AssetRef& font) {
    const File* const file = is_font_file(font.text) ? &find(font.text) : nullptr;
    const std::string& version = file != nullptr ? file->stamp : font.text;
    const auto read =
        resources_.cached(fmt::format("text {} {}{}", version.size(), version, text.text), [&] {
          CachedLines lines;
          lines.art = text_to_line_art(
              resources_, text, file != nullptr ? AssetRef{file->path.string(), font.place} : font,
              lines.warnings);
          for (Diagnostic& warning : lines.warnings) warning.place = {};  // its line may move
          if (file != nullptr) lines.hash = resources_.hash(file->path);
          return lines;
        });
    if (file != nullptr) cite(font, read->hash);
    return use_lines(read, text);
  }

  std::shared_ptr<const LineArt> use_lines(const std::shared_ptr<const CachedLines>& read,
                                           const AssetRef& ref) {
    if (count(read, bytes_in(read->art))) warn_at(ref, read->warnings);
    return {read, &read->art};
  }

  void attach_video(const std::shared_ptr<const VideoInfo>& video_info, const AssetRef& ref,
                    Artwork& artwork) {
    if (count(video_info, bytes_in(video_info->first))) {
      video_numbers_[video_info.get()] =
          add_video(std::make_shared<UnopenedVideo>(video_info, ref.place));
    }
    artwork.raster = {video_info, &video_info->first};
    artwork.video = video_numbers_.at(video_info.get());
  }

  void attach_blender(const AssetRef& ref, Artwork& artwork) {
    if (blender_number_ == Artwork::still)
      blender_number_ = add_video(std::make_shared<UnopenedBlender>(ref.place));
    artwork.lines = resources_.cached("page corners", page_corners);
    artwork.video = blender_number_;
  }

  int add_video(std::shared_ptr<VideoFeed> video) {
    program_.videos.push_back(std::move(video));
    if (program_.videos.size() > max_videos) {
      throw Error("the rig has too many videos and cameras",
                  fmt::format("keep to at most {}", max_videos));
    }
    return static_cast<int>(program_.videos.size()) - 1;
  }

  void attach_film(const File& file, const AssetRef& ref, Artwork& artwork) {
    const auto read = resources_.cached("film " + file.stamp, [&] {
      CachedFilm made{.hash = resources_.hash(file.path)};
      made.film = read_gpla(resources_, file.path, made.warnings);
      return made;
    });
    cite(ref, read->hash);
    std::size_t bytes = 0;
    for (const LineArt& drawing : read->film.drawings) bytes += bytes_in(drawing);
    if (count(read, bytes)) warn_at(ref, read->warnings);
    const auto cost = [](const LineArt& drawing) { return drawing.levels.front().samples(1); };
    artwork.lines = {read, &*std::ranges::max_element(read->film.drawings, {}, cost)};
    artwork.film = {read, &read->film};
  }

  void warn_at(const AssetRef& ref, std::span<const Diagnostic> warnings) {
    for (const Diagnostic& warning : warnings)
      loaded_.warnings.push_back({ref.place, to_string(warning)});
  }

  void cite(const AssetRef& ref, std::uint32_t hash) {
    if (std::ranges::count(program_.asset_digests, ref.text, &AssetDigest::path) == 0)
      program_.asset_digests.push_back({ref.text, hash});
  }

  // Counts an asset against the limits. Returns whether it is new to this rig.
  bool count(std::shared_ptr<const void> thing, std::size_t bytes) {
    if (!assets_.insert(std::move(thing)).second) return false;
    bytes_ += bytes;
    if (assets_.size() > max_artworks) {
      throw Error("the rig has too many pictures, drawings and texts",
                  fmt::format("keep to at most {} different ones", max_artworks));
    }
    if (bytes_ > max_artwork_bytes) {
      throw Error(fmt::format("the rig's artwork needs over {} MB", max_artwork_bytes >> 20U),
                  "use fewer or smaller files");
    }
    return true;
  }

  Resources& resources_;
  LoadedProgram& loaded_;
  Program& program_;
  const std::vector<fs::path>& folders_;

  std::optional<File> file_;    // the last one found
  std::optional<Image> image_;  // its image, which may be used twice
  std::set<std::shared_ptr<const void>> assets_, captures_;
  std::vector<WornModel> worn_;
  std::size_t bytes_ = 0;
  std::map<const VideoInfo*, int> video_numbers_;
  int blender_number_ = Artwork::still;
  std::set<std::pair<std::string, AssetRole>> failed_;  // so that each is reported once
  std::multimap<int, Diagnostic> errors_;               // by line
};

}  // namespace

void load_assets(Resources& resources, LoadedProgram& loaded, const std::vector<fs::path>& folders,
                 bool from_tape) {
  AssetLoader loader(resources, loaded, folders);
  loader.load_assets(asset_uses(loaded.program.rig));
  for (std::size_t bone = 0; bone < loaded.program.rig.bones().size() && !loader.is_full(); ++bone)
    loader.load_deformation(bone);
  for (Clip& clip : loaded.program.motion.clips) loader.fit(clip, from_tape);
  for (Steer& steer : loaded.program.motion.steers) loader.fit(steer, from_tape);
  loader.finish();
}

void compare_artwork(LoadedProgram& loaded, const std::vector<AssetDigest>& taped,
                     const SourceLocation& tape) {
  for (const AssetDigest& file : loaded.program.asset_digests) {
    const auto then = std::ranges::find(taped, file.path, &AssetDigest::path);
    if (then == taped.end() || then->hash == file.hash) continue;
    loaded.warnings.push_back({tape, in_quotes(file.path) + " has changed since this was recorded",
                               "so the picture may differ"});
  }
}

}  // namespace animac
