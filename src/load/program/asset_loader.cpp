#include "load/program/asset_loader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>
#include <sstream>
#include <tuple>

#include "core/base/text.hpp"
#include "core/base/message_format.hpp"
#include "load/import/bvh_file.hpp"
#include "load/import/stroke_font.hpp"
#include "load/import/line_file.hpp"
#include "load/import/picture_file.hpp"
#include "load/program/deformable_art.hpp"
#include "load/program/asset_cache.hpp"
#include "app/video/video_info.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

enum class Role { thickness, paint, raster, art, text, camera };

// One line of a rig that names something.
struct Garment {
  const Citation* citation;
  Role role;
  std::size_t bone;

  bool is_file() const noexcept { return role < Role::text; }
};

// In order of their names, so that those who want one file come together.
std::vector<Garment> garments_of(const Rig& rig) {
  std::vector<Garment> all;
  for (std::size_t bone = 0; bone < rig.bones().size(); ++bone) {
    const Wardrobe& wants = rig.bones()[bone].wardrobe;
    for (const Garment& garment : {Garment{&wants.thickness, Role::thickness, bone},
                                   {&wants.paint, Role::paint, bone},
                                   {&wants.raster, Role::raster, bone},
                                   {&wants.art, Role::art, bone},
                                   {&wants.text, Role::text, bone},
                                   {&wants.camera, Role::camera, bone}}) {
      if (*garment.citation) all.push_back(garment);
    }
  }
  std::ranges::sort(all, {}, [](const Garment& garment) {
    return std::tie(garment.citation->text, garment.bone, garment.role);
  });
  return all;
}

struct ReadPicture {
  Texture texture;
  std::uint32_t hash;
};

struct ReadLines {
  LineArt art;
  std::vector<Diagnostic> warnings;
  std::uint32_t hash = 0;
};

struct ReadCapture {
  Study study;
  std::vector<Diagnostic> warnings;
  std::uint32_t hash = 0;
};

// Its levels shrink by half an octave each way, and so add up to 3.4 times each side.
std::size_t bytes_in(const Texture& texture) {
  const Texture::Level finest = texture.level(INFINITY, INFINITY);
  return sizeof(std::int32_t) * 12 * finest.width * finest.height;
}

std::size_t bytes_in(const LineArt& art) {
  std::size_t bytes = 0;
  for (const LineArt::Level& level : art.levels)
    bytes += std::span(level.points).size_bytes() + std::span(level.ends).size_bytes();
  return bytes;
}

class Dresser {
 public:
  Dresser(LoadedAct& loaded, const std::vector<fs::path>& folders)
      : loaded_(loaded), act_(loaded.act), folders_(folders) {}

  void dress(const std::vector<Garment>& garments) {
    for (const Garment& garment : garments) {
      if (is_full()) break;
      if (faulty_.contains({garment.citation->text, garment.role})) continue;
      try {
        Artwork artwork = act_.rig.artwork()[garment.bone];
        put_on(garment, artwork);
        act_.rig.dress(garment.bone, std::move(artwork));
      } catch (const Error& error) {
        if (garment.is_file()) faulty_.emplace(garment.citation->text, garment.role);
        note(error, garment.citation->place);
      }
    }
  }

  void deform(std::size_t bone) {
    const Rig& rig = act_.rig;
    const Wardrobe& worn = rig.bones()[bone].wardrobe;
    Artwork artwork = rig.artwork()[bone];
    if (!artwork.lines) return;
    const auto mesh_in = [this](const Citation& name) {
      const bool is_mesh = name && lower_case(fs::path(name.text).extension().string()) == ".obj";
      return is_mesh ? std::optional(find(name.text).path) : std::nullopt;
    };
    const Citation* asking = worn.weights ? &worn.weights : nullptr;
    try {
      std::vector<DrawnShape> others;
      for (std::size_t blend = 0; blend < rig.likenesses().size(); ++blend) {
        const Likeness& likeness = rig.likenesses()[blend];
        if (likeness.bone != bone || !likeness.art) continue;
        asking = &likeness.art;
        others.push_back({lines_in(find(asking->text), *asking), mesh_in(*asking), blend});
      }
      if (asking == nullptr) return;
      std::optional<fs::path> weights;
      if (worn.weights && worn.weights.text != "auto") {
        asking = &worn.weights;
        const File& file = find(asking->text);
        if (file.is_pipe)
          throw Error({file.path.string()}, "this is a pipe", "name a file on a disk");
        cite(*asking, hash_of_file(file.stamp));
        weights = file.path;
      }
      artwork.lines = deformable(rig, bone, {artwork.lines, mesh_in(worn.art)}, others, weights);
      count(artwork.lines, bytes_in(*artwork.lines) * (2 + others.size()));
      act_.rig.dress(bone, std::move(artwork));
    } catch (const Error& error) {
      note(error, asking != nullptr ? asking->place : worn.art.place);
    }
  }

  void fit(Clip& clip, bool is_taped) {
    static Shelf<std::pair<FileStamp, std::optional<int>>, ReadCapture> shelf;
    try {
      const File& file = find(clip.file.text);
      const auto read = shelf.find({file.stamp, clip.up}, [&] {
        std::vector<Diagnostic> warnings;
        Study study(std::make_shared<const Capture>(read_bvh(file.path, warnings)), clip.up);
        return ReadCapture{std::move(study), warnings, hash_of_file(file.stamp)};
      });
      cite(clip.file, read->hash);
      if (captures_.insert(read).second)
        loaded_.warnings.insert(loaded_.warnings.end(), read->warnings.begin(),
                                read->warnings.end());
      clip.fit = fit_of(act_.rig, clip, {read, &read->study});
    } catch (const Error& error) {
      if (!is_taped) return note(error, clip.file.place);
      loaded_.warnings.push_back(
          {clip.file.place, "this clip cannot be read", "so only the tape moves the figure"});
    }
  }

  bool is_full() const noexcept {
    return things_.size() > max_artworks || bytes_ > max_artwork_bytes ||
           act_.videos.size() > max_videos;
  }

  void finish() const {
    std::vector<Diagnostic> faults;
    std::ranges::copy(std::views::values(faults_), std::back_inserter(faults));
    if (!faults.empty()) throw Error(faults);
  }

 private:
  // Lettering names the rig's line by itself.
  void note(const Error& error, const Place& place) {
    std::istringstream lines(error.what());
    for (std::string line; std::getline(lines, line);) {
      const bool is_placed = line.starts_with(printable(place.file) + ':');
      faults_.emplace(place.line, Diagnostic{is_placed ? Place{} : place, line});
    }
  }

  void put_on(const Garment& garment, Artwork& artwork) {
    const Citation& citation = *garment.citation;
    if (garment.role == Role::camera) return show(camera_footage(citation.text), citation, artwork);
    if (garment.role == Role::text) {
      artwork.lines = lettered(citation, act_.rig.bones()[garment.bone].wardrobe.font);
      return;
    }
    const File& file = find(citation.text);
    if (garment.role == Role::raster && file.is_pipe)
      return show(pipe_footage(file.path), citation, artwork);
    if (file.is_pipe) throw Error({file.path.string()}, "this is a pipe", "name a file on a disk");

    if (garment.role == Role::art) {
      artwork.lines = lines_in(file, citation);
    } else if (garment.role == Role::thickness) {
      artwork.thickness = picture_in(file, citation, Texture::Use::thickness);
    } else if (garment.role == Role::paint) {
      artwork.paint = picture_in(file, citation, Texture::Use::light);
    } else if (is_still(file.path)) {
      artwork.raster = picture_in(file, citation, Texture::Use::light);
    } else {
      const std::shared_ptr<const Footage> footage = file_footage(file.path);
      cite(citation, footage->hash);
      show(footage, citation, artwork);
    }
  }

  struct File {
    std::string name;  // as the rig has it
    fs::path path;
    FileStamp stamp;
    bool is_pipe;
  };

  const File& find(const std::string& name) {
    if (file_ && file_->name == name) return *file_;
    image_.reset();
    std::error_code unknown;
    const auto has_it = [&](const fs::path& folder) { return exists(folder / name, unknown); };
    const auto found = std::ranges::find_if(folders_, has_it);
    const fs::path& folder = found != folders_.end() ? *found : folders_.front();
    const fs::path path = folder / name;
    const fs::file_status kind = status(path, unknown);
    if (!is_fifo(kind)) loaded_.files.push_back(path);

    const Place place{path.string()};
    if (unknown) {
      throw Error(place, fmt::format("cannot read it ({})", lower_case(unknown.message())),
                  "check its name, which starts from the rig's folder");
    }
    if (is_directory(kind)) throw Error(place, "this is a folder", "name a file inside it");
    if (!is_regular_file(kind) && !is_fifo(kind))
      throw Error(place, "this is a device", "name a file, or write camera = \"DEVICE\"");
    if (act_.folder.empty()) act_.folder = absolute(folder / ".").lexically_normal().string();
    return file_.emplace(File{name, path, FileStamp(path), is_fifo(kind)});
  }

  std::shared_ptr<const Texture> picture_in(const File& file, const Citation& citation,
                                            Texture::Use use) {
    static Shelf<std::pair<FileStamp, Texture::Use>, ReadPicture> shelf;
    const auto read = shelf.find({file.stamp, use}, [&] {
      if (!image_) image_ = read_picture(file.path);
      return ReadPicture{Texture(*image_, use), hash_of_file(file.stamp)};
    });
    cite(citation, read->hash);
    count(read, bytes_in(read->texture));
    return {read, &read->texture};
  }

  std::shared_ptr<const LineArt> lines_in(const File& file, const Citation& citation) {
    static Shelf<FileStamp, ReadLines> shelf;
    const auto read = shelf.find(file.stamp, [&] {
      ReadLines lines{.hash = hash_of_file(file.stamp)};
      lines.art = read_line_art(file.path, lines.warnings);
      return lines;
    });
    cite(citation, read->hash);
    return taken(read, citation);
  }

  std::shared_ptr<const LineArt> lettered(const Citation& text, const Citation& font) {
    static Shelf<std::pair<std::string, std::string>, ReadLines> shelf;
    const auto make = [&] {
      ReadLines lines;
      lines.art = letter(text, font, lines.warnings);
      for (Diagnostic& warning : lines.warnings) warning.place = {};  // its line may move
      return lines;
    };
    return taken(shelf.find({text.text, font.text}, make), text);
  }

  std::shared_ptr<const LineArt> taken(const std::shared_ptr<const ReadLines>& read,
                                       const Citation& citation) {
    if (count(read, bytes_in(read->art))) {
      for (const Diagnostic& warning : read->warnings)
        loaded_.warnings.push_back({citation.place, to_string(warning)});
    }
    return {read, &read->art};
  }

  void show(const std::shared_ptr<const Footage>& footage, const Citation& citation,
            Artwork& artwork) {
    if (count(footage, bytes_in(footage->first))) {
      video_numbers_[footage.get()] = static_cast<int>(act_.videos.size());
      act_.videos.push_back(std::make_shared<UnopenedVideo>(footage, citation.place));
    }
    if (act_.videos.size() > max_videos) {
      throw Error("the rig has too many videos and cameras",
                  fmt::format("keep to at most {}", max_videos));
    }
    artwork.raster = {footage, &footage->first};
    artwork.video = video_numbers_.at(footage.get());
  }

  void cite(const Citation& citation, std::uint32_t hash) {
    if (act_.cited.empty() || act_.cited.back().path != citation.text)
      act_.cited.push_back({citation.text, hash});
  }

  // Whether it is new to this rig.
  bool count(std::shared_ptr<const void> thing, std::size_t bytes) {
    if (!things_.insert(std::move(thing)).second) return false;
    bytes_ += bytes;
    if (things_.size() > max_artworks) {
      throw Error("the rig has too many pictures, drawings and texts",
                  fmt::format("keep to at most {} different ones", max_artworks));
    }
    if (bytes_ > max_artwork_bytes) {
      throw Error(fmt::format("the rig's artwork needs over {} MB", max_artwork_bytes >> 20U),
                  "use fewer or smaller files");
    }
    return true;
  }

  LoadedAct& loaded_;
  Act& act_;
  const std::vector<fs::path>& folders_;

  std::optional<File> file_;    // the last to be found
  std::optional<Image> image_;  // its picture, which may have two uses
  std::set<std::shared_ptr<const void>> things_, captures_;
  std::size_t bytes_ = 0;
  std::map<const Footage*, int> video_numbers_;
  std::set<std::pair<std::string, Role>> faulty_;  // each is told of once
  std::multimap<int, Diagnostic> faults_;          // by line
};

}  // namespace

void dress(LoadedAct& loaded, const std::vector<fs::path>& folders, bool is_taped) {
  Dresser dresser(loaded, folders);
  dresser.dress(garments_of(loaded.act.rig));
  for (std::size_t bone = 0; bone < loaded.act.rig.bones().size() && !dresser.is_full(); ++bone)
    dresser.deform(bone);
  for (Clip& clip : loaded.act.moves.clips) dresser.fit(clip, is_taped);
  dresser.finish();
}

void compare_artwork(LoadedAct& loaded, const std::vector<CitedFile>& taped, const Place& tape) {
  for (const CitedFile& file : loaded.act.cited) {
    const auto then = std::ranges::find(taped, file.path, &CitedFile::path);
    if (then == taped.end() || then->hash == file.hash) continue;
    loaded.warnings.push_back({tape, in_quotes(file.path) + " has changed since this was recorded",
                               "so the picture may differ"});
  }
}

}  // namespace animac
