#include "load/program/asset_loader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <sstream>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "load/import/bvh_file.hpp"
#include "load/import/font/lettering.hpp"
#include "load/import/gpla/file.hpp"
#include "load/import/line_file.hpp"
#include "load/import/model/scene_file.hpp"
#include "load/import/picture_file.hpp"
#include "load/program/asset_finder.hpp"
#include "load/program/asset_uses.hpp"
#include "load/program/deformable_art.hpp"
#include "load/program/model_assets.hpp"
#include "load/program/network_assets.hpp"
#include "load/program/unopened_video.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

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

class AssetLoader {
 public:
  AssetLoader(Resources& resources, LoadedProgram& loaded, const std::vector<fs::path>& folders)
      : resources_(resources),
        loaded_(loaded),
        program_(loaded.program),
        files_(resources, loaded, folders) {}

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
      return is_mesh ? std::optional(files_.find(name.text).path) : std::nullopt;
    };
    const AssetRef* blamed = spec.weights ? &spec.weights : nullptr;
    try {
      if (deforms_as_modelled(rig, bone)) return;
      std::vector<SourceShape> others;
      for (std::size_t blend = 0; blend < rig.blend_shapes().size(); ++blend) {
        const BlendShape& blend_shape = rig.blend_shapes()[blend];
        if (blend_shape.bone != bone || !blend_shape.art) continue;
        blamed = &blend_shape.art;
        others.push_back({lines_in(files_.find(blamed->text), *blamed), mesh_in(*blamed), blend});
      }
      if (blamed == nullptr) return;
      if (artwork.film) throw Error("a film cannot be blended or skinned", "use a still drawing");
      std::optional<fs::path> weights;
      if (spec.weights && spec.weights.text != "auto") {
        blamed = &spec.weights;
        const AssetFile& file = files_.find(blamed->text);
        if (file.is_pipe)
          throw Error({file.path.string()}, "this is a pipe", "name a file on a disk");
        cite(*blamed, resources_.hash(file.path));
        weights = file.path;
      }
      artwork.lines =
          deformable(resources_, rig, bone, {artwork.lines, mesh_in(spec.art)}, others, weights);
      budget_.count(artwork.lines, bytes_in(*artwork.lines));
      program_.rig.set_artwork(bone, std::move(artwork));
    } catch (const Error& error) {
      add_error(error, blamed != nullptr ? blamed->place : spec.art.place);
    }
  }

  void fit(Clip& clip, bool from_tape) {
    try {
      if (failed_.contains({clip.file.text, AssetRole::art})) return;
      const AssetFile& file = files_.find(clip.file.text);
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
                                                            : files_.find(name.text).path);
      cite(name, read->hash);
      fit_network(program_.rig, steer, program_.motion.steers, {read, &read->network}, worn_);
    } catch (const Error& error) {
      if (!from_tape) return add_error(error, name.place);
      loaded_.warnings.push_back(
          {name.place, "this network cannot be used", "so only the tape moves the figure"});
    }
  }

  bool is_full() const noexcept {
    return budget_.is_exceeded() || program_.videos.size() > max_videos;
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
    AssetFile& file = files_.find(ref.text);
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

  std::shared_ptr<const Texture> picture_in(AssetFile& file, const AssetRef& ref,
                                            Texture::Use use) {
    const auto read =
        resources_.cached(fmt::format("picture {} {}", static_cast<int>(use), file.stamp), [&] {
          if (!file.image) file.image = read_picture(resources_, file.path);
          return CachedPicture{Texture(*file.image, use), resources_.hash(file.path)};
        });
    cite(ref, read->hash);
    budget_.count(read, bytes_in(read->texture));
    return {read, &read->texture};
  }

  std::shared_ptr<const LineArt> lines_in(const AssetFile& file, const AssetRef& ref) {
    const auto read = resources_.cached("lines " + file.stamp, [&] {
      CachedLines lines;
      lines.art = read_line_art(resources_, file.path, lines.warnings);
      lines.hash = resources_.hash(file.path);
      return lines;
    });
    cite(ref, read->hash);
    return use_lines(read, ref);
  }

  std::shared_ptr<const LoadedModel> model_in(const AssetFile& file, const AssetRef& ref) {
    const auto failure =
        failed_.emplace(ref.text, AssetRole::art).first;  // not again for each clip
    auto read = load_model(resources_, file.path);
    failed_.erase(failure);
    cite(ref, read->hash);
    if (!budget_.count(read, 3 * std::span(read->model.mesh.points).size_bytes())) return read;
    for (const std::string& buffer : read->model.files)
      resources_.note_input(loaded_.files.emplace_back(buffer));
    warn_at(ref, read->model.warnings);
    return read;
  }

  std::shared_ptr<const LineArt> wear(const AssetFile& file, const AssetRef& ref,
                                      std::size_t bone) {
    const WornModel& worn = worn_.emplace_back(
        wear_model(resources_, model_in(file, ref), program_.rig, bone, loaded_.warnings));
    budget_.count(worn.art, bytes_in(*worn.art));
    if (!worn.character.joints.empty()) {
      program_.characters.resize(program_.rig.bones().size());
      program_.characters[bone] = std::make_shared<const Character>(worn.character);
    }
    return worn.art;
  }

  std::shared_ptr<const LineArt> lettered(const AssetRef& text, const AssetRef& font) {
    const AssetFile* const file = is_font_file(font.text) ? &files_.find(font.text) : nullptr;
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
    if (budget_.count(read, bytes_in(read->art))) warn_at(ref, read->warnings);
    return {read, &read->art};
  }

  void attach_video(const std::shared_ptr<const VideoInfo>& video_info, const AssetRef& ref,
                    Artwork& artwork) {
    if (budget_.count(video_info, bytes_in(video_info->first))) {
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

  void attach_film(const AssetFile& file, const AssetRef& ref, Artwork& artwork) {
    const auto read = resources_.cached("film " + file.stamp, [&] {
      CachedFilm made{.hash = resources_.hash(file.path)};
      made.film = read_gpla(resources_, file.path, made.warnings);
      return made;
    });
    cite(ref, read->hash);
    std::size_t bytes = 0;
    for (const LineArt& drawing : read->film.drawings) bytes += bytes_in(drawing);
    if (budget_.count(read, bytes)) warn_at(ref, read->warnings);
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

  Resources& resources_;
  LoadedProgram& loaded_;
  Program& program_;
  AssetFinder files_;
  ArtworkBudget budget_;

  std::set<std::shared_ptr<const void>> captures_;
  std::vector<WornModel> worn_;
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
