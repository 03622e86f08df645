#include "load/import/gpla/file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "load/import/base64.hpp"
#include "load/import/detail_levels.hpp"
#include "load/import/gpla/footage.hpp"
#include "load/import/import_file.hpp"
#include "load/resources/file_names.hpp"
#include "load/text/text_decoder.hpp"

namespace animac {
namespace {

constexpr std::string_view gpla_tag_in_base64 = "R1BMQSAg";

}  // namespace

bool is_gpla_file(const std::filesystem::path& path) { return file_extension(path) == ".gpla"; }

LineFilm read_gpla(Resources& resources, const std::filesystem::path& path,
                   std::vector<Diagnostic>& warnings) {
  constexpr int fastest_hz = 1000;
  const SourceLocation place{path.string()};
  gpla::Footage footage(place.file);
  if (std::string bytes = read_import_file(resources, path, max_gpla_megabytes);
      gpla::is_binary(bytes)) {
    gpla::read_binary(bytes, footage);
  } else {
    bytes = decode_text(bytes, place.file, {.keep_stray_bytes = true});
    gpla::read_json(std::move(bytes), footage);
  }
  footage.report(warnings, "save it again from Blender");
  if (footage.rate_hz < 1 || footage.rate_hz > fastest_hz) {
    warnings.push_back({place, fmt::format("it gives a frame rate of {}", footage.rate_hz),
                        fmt::format("so it plays at {}", gpla::usual_rate_hz)});
    footage.rate_hz = gpla::usual_rate_hz;
  }
  if (std::ranges::all_of(footage.drawings, [](const Polylines& lines) { return lines.empty(); })) {
    warnings.push_back({place, "the camera sees no strokes in any frame",
                        "aim it at a visible Grease Pencil object"});
  }

  LineFilm film{.rate_hz = static_cast<int>(footage.rate_hz), .frames = std::move(footage.frames)};
  film.drawings.reserve(footage.drawings.size());
  for (Polylines& lines : footage.drawings)
    film.drawings.push_back(build_film_levels(std::move(lines)));
  return film;
}

bool starts_like_gpla_message(std::string_view line) {
  return line.starts_with('{') || line.starts_with(gpla_tag_in_base64);
}

LineArt read_gpla_message(std::string_view line) {
  gpla::Footage footage("");
  if (line.starts_with(gpla_tag_in_base64)) {
    const std::optional<std::string> bytes = from_base64(line);
    if (!bytes) throw Error("this is not base64", "");
    gpla::read_binary(*bytes, footage);
  } else {
    gpla::read_json(std::string(line), footage);
  }
  std::vector<Diagnostic> harmless;
  footage.report(harmless, "");
  return build_film_levels(std::move(footage.drawings.back()));
}

LineArt page_corners() {
  constexpr float edge = 0.5F;
  constexpr float inner = 0.42F;
  Polylines corners;
  for (const float x : {-1.0F, 1.0F}) {
    for (const float y : {-1.0F, 1.0F})
      corners.push_back(
          {{x * inner, y * edge, 0}, {x * edge, y * edge, 0}, {x * edge, y * inner, 0}});
  }
  LineArt art = build_film_levels(std::move(corners));
  art.levels.resize(1);
  return art;
}

}  // namespace animac
