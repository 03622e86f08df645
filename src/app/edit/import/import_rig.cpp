#include "app/edit/import/import_rig.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "app/edit/import/film_rig.hpp"
#include "app/edit/import/rig_from_capture.hpp"
#include "app/edit/import/rig_from_markers.hpp"
#include "app/edit/import/rig_from_model.hpp"
#include "app/edit/import/starter_rigs.hpp"
#include "app/files/disk.hpp"
#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "core/base/utf8.hpp"
#include "load/formats/rig/rig_file.hpp"
#include "load/import/bvh_file.hpp"
#include "load/import/font/lettering.hpp"
#include "load/import/gpla/file.hpp"
#include "load/import/line_file.hpp"
#include "load/import/markers/c3d_file.hpp"
#include "load/import/model/scene_file.hpp"
#include "load/import/picture_file.hpp"
#include "load/resources/file_names.hpp"
#include "load/resources/video_info.hpp"
#include "media/input_file.hpp"
#include "media/output_file.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

enum class ImportKind { text, drawing, film, mesh, picture, video, capture, markers };

ImportKind import_kind_of(const RigImportRequest& request) {
  if (request.file.has_value() == request.text.has_value())
    throw UsageError("one thing to import is needed", "name a FILE, or give --text WORDS");
  if (!request.file) return ImportKind::text;

  const std::string& file = *request.file;
  std::error_code unknown;
  const fs::file_status kind = fs::status(file, unknown);
  if (unknown) {
    throw Error({file}, fmt::format("cannot read it ({})", lower_case(unknown.message())),
                "check its name and folder");
  }
  if (!is_regular_file(kind))
    throw Error({file}, "this is not a plain file", "name a file on a disk");
  const std::string ending = file_extension(file);
  if (ending == ".svg" || ending == ".svgz") return ImportKind::drawing;
  if (is_mesh_file(file)) return ImportKind::mesh;
  if (ending == ".bvh") return ImportKind::capture;
  if (markers::is_c3d_file(file)) return ImportKind::markers;
  if (is_gpla_file(file)) return ImportKind::film;
  if (ending == ".txt") return ImportKind::text;
  return is_still(disk(), file) ? ImportKind::picture : ImportKind::video;
}

void reject_unused_import_options(const RigImportRequest& request, ImportKind import_kind) {
  if (request.in_place && import_kind != ImportKind::capture &&
      import_kind != ImportKind::markers && !is_model_file(request.file.value_or("")))
    throw UsageError("--in-place is for motion capture and characters", "leave it out");
  if (request.font && import_kind != ImportKind::text)
    throw UsageError("--font is for --text or a .txt file", "leave it out");
  if (import_kind == ImportKind::markers && !request.sections) {
    if (request.as && *request.as != "figure" && *request.as != "markers" && *request.as != "both")
      throw UsageError("--as cannot be " + in_quotes(*request.as), "use figure, markers or both");
    return;
  }
  if (request.as && *request.as != "raster" && *request.as != "skin")
    throw UsageError("--as cannot be " + in_quotes(*request.as), "use raster or skin");
  if (request.as == "skin" && import_kind != ImportKind::picture)
    throw UsageError("--as skin is for a PNG or JPEG picture", "leave it out");
  if ((request.as || request.sections) && import_kind != ImportKind::picture &&
      import_kind != ImportKind::video)
    throw UsageError("--as and --sections are for pictures and videos", "leave them out");
  if (request.as == "skin" && request.sections)
    throw UsageError("--sections does not go with --as skin", "leave out one or the other");
}

// The TOML string by which a rig in `folder` refers to the file. A link to the file is not
// resolved.
std::string quoted_path(const fs::path& file, const fs::path& folder) {
  const fs::path whole = canonical(absolute(file).parent_path()) / file.filename();
  return toml_quoted(whole.lexically_proximate(weakly_canonical(folder)).generic_string());
}

std::string file_key_line(std::string_view key, const fs::path& file, const fs::path& folder) {
  return fmt::format("{} = {}\n", key, quoted_path(file, folder));
}

// A beam can only add light, so what is black and what is transparent look alike.
void warn_if_dark(const Image& image, const std::string& file, std::vector<Diagnostic>& warnings) {
  constexpr double full = 65535;
  double ink = 0;
  double bright_ink = 0;
  for (std::size_t i = 0; i < image.rgba.size(); i += 4) {
    const std::uint16_t* pixel = &image.rgba[i];
    ink += pixel[3] / full;
    if (std::max({pixel[0], pixel[1], pixel[2]}) > full / 4) bright_ink += pixel[3] / full;
  }
  const bool has_ground = ink > 0.98 * image.width * image.height;
  if (bright_ink > (has_ground ? 0 : 0.1 * ink)) return;
  warnings.push_back({SourceLocation{file},
                      has_ground
                          ? "this is all dark, so little will show"
                          : "this is dark on a transparent ground, which counts as black, so "
                            "little will show",
                      "make it light on dark"});
}

std::string rig_of_text(const RigImportRequest& request, const fs::path& folder,
                        std::vector<Diagnostic>& warnings) {
  if (request.text && trimmed(*request.text).empty())
    throw UsageError("--text is empty", "give some words");
  const AssetRef text = request.file ? read_words(disk(), *request.file)
                                     : AssetRef{request.text.value_or(""), {"--text"}};
  const std::string font = request.font.value_or("");
  const LineArt art = text_to_line_art(disk(), text, {font, {"--font"}}, warnings);
  std::string lines = "text = " + toml_quoted(text.text) + '\n';
  if (is_font_file(font)) {
    lines += file_key_line("font", font, folder);
  } else if (!font.empty()) {
    lines += "font = " + toml_quoted(font) + '\n';
  }
  return flat_art_rig(art, "text", lines);
}

// ffmpeg reads more kinds than can be listed, so it is given any file that is left. But not the
// kinds of text that it would take for a video of a terminal.
double aspect_of_video(const std::string& file) {
  constexpr auto texts =
      std::to_array<std::string_view>({".ans", ".art", ".asc", ".diz", ".ice", ".nfo", ".vt"});
  try {
    if (std::ranges::count(texts, file_extension(file)) == 0)
      return disk().video(VideoSource::Kind::file, file)->first.aspect();
  } catch (const Error&) {
    if (has_video_extension(file)) throw;
  }
  throw Error({file}, "this is not a kind of file that can be imported",
              "name a drawing (.svg, .svgz), a model (.obj, .glb, .gltf, .vrm, .fbx, .stl, .ply), "
              "motion capture (.bvh, .c3d), words (.txt), a Grease Pencil film (.gpla), a "
              "picture (.png, .jpg) or a video (.mp4, .mov, .mkv and others)");
}

std::string rig_of_file(Resources& resources, const RigImportRequest& request,
                        ImportKind import_kind, const std::string& file, const fs::path& folder,
                        std::vector<Diagnostic>& warnings) {
  const auto line = [&](std::string_view key) { return file_key_line(key, file, folder); };
  const int sections = request.sections.value_or(default_sections);
  if (import_kind == ImportKind::drawing)
    return flat_art_rig(read_line_art(resources, file, warnings), "art", line("art"));
  if (import_kind == ImportKind::film)
    return film_rig(read_gpla(resources, file, warnings), line("art"));
  if (import_kind == ImportKind::capture) {
    const auto capture = std::make_shared<const Capture>(read_bvh(resources, file, warnings));
    return rig_from_capture(std::make_shared<const CaptureAnalysis>(capture), line("file"),
                            request.in_place);
  }
  if (import_kind == ImportKind::markers) {
    const std::string rig = rig_from_markers(file, request, warnings);
    return solved_from_line(file, quoted_path(file, folder)) + rig;
  }
  if (is_model_file(file))
    return rig_from_model(resources, file, quoted_path(file, folder), request.in_place, warnings);
  if (import_kind == ImportKind::mesh)
    return mesh_rig(read_line_art(resources, file, warnings), line("art"));
  if (import_kind == ImportKind::video)
    return raster_rig(aspect_of_video(file), sections, line("raster"));

  const Image image = read_picture(resources, file);
  warn_if_dark(image, file, warnings);
  const double aspect = static_cast<double>(image.width) / image.height;
  return request.as == "skin" ? skin_rig(aspect, line("paint") + line("thickness"))
                              : raster_rig(aspect, sections, line("raster"));
}

fs::path numbered_rig(const fs::path& folder, const std::string& stem, int number) {
  return folder / (number == 1 ? stem + ".toml" : fmt::format("{}-{}.toml", stem, number));
}

bool can_create(const fs::path& file) {
  try {
    const OutputFile trial(file, Replace::nothing);
    return true;
  } catch (const Error&) {
    return false;
  }
}

// A file name that every system takes.
std::string stem_from_words(const std::string& words) {
  std::string stem;
  for (const char c : lower_case(first_characters(trimmed(words), 32))) {
    const bool is_kept = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (c & 0x80) != 0;
    if (is_kept || (!stem.empty() && !stem.ends_with('-'))) stem += is_kept ? c : '-';
  }
  if (stem.ends_with('-')) stem.pop_back();
  constexpr auto devices =  // of Windows
      std::to_array<std::string_view>({"aux", "com", "con", "lpt", "nul", "prn"});
  if (stem.size() <= 4 && std::ranges::count(devices, stem.substr(0, 3)) > 0) stem += "-title";
  return stem.empty() ? "title" : stem;
}

}  // namespace

bool has_video_extension(const std::string& file) {
  constexpr auto videos = std::to_array<std::string_view>(
      {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mpg",  ".mpeg", ".gif", ".flv",
       ".ogv", ".wmv", ".mts", ".mxf", ".y4m",  ".ts",  ".m2ts", ".3gp",  ".vob", ".dv"});
  return std::ranges::count(videos, file_extension(file)) > 0;
}

std::vector<Diagnostic> import_rig(const RigImportRequest& request) {
  const ImportKind import_kind = import_kind_of(request);
  reject_unused_import_options(request, import_kind);
  const bool is_printed = request.output == "-";
  if (request.file) note_input(*request.file);
  const Replace replace = unless_overwriting(Replace::nothing, request.overwrite);
  if (!is_printed) const OutputFile trial(request.output, replace);

  std::vector<Diagnostic> warnings;
  const fs::path folder = fs::absolute(request.output).parent_path();
  const std::string text =
      import_kind == ImportKind::text
          ? rig_of_text(request, folder, warnings)
          : rig_of_file(disk(), request, import_kind, request.file.value_or(""), folder, warnings);
  try {
    TomlFile written(text, "");
    read_rig(written);
  } catch (const Error&) {
    throw Error({request.file.value_or("--text")}, "a rig cannot hold this name or text",
                "keep it short, and in UTF-8");
  }
  is_printed ? write_stdout(text) : write_file(request.output, text, replace);
  return warnings;
}

std::string imported_text(Resources& resources, const std::string& file,
                          std::vector<Diagnostic>& warnings) {
  const RigImportRequest request{.file = file};
  const ImportKind import_kind = import_kind_of(request);
  const fs::path folder = fs::absolute(file).parent_path();
  return import_kind == ImportKind::text
             ? rig_of_text(request, folder, warnings)
             : rig_of_file(resources, request, import_kind, file, folder, warnings);
}

std::string rig_beside(const std::string& name, const fs::path& spare_folder,
                       std::vector<Diagnostic>& warnings) {
  const fs::path file = fs::absolute(name);
  if (!disk().is_file(file)) throw Error({name}, "cannot read it", "check its name and folder");
  const bool is_text = file_extension(name) == ".txt";
  for (const fs::path& folder : {file.parent_path(), fs::absolute(spare_folder)}) {
    const std::string value = markers::is_c3d_file(file)
                                  ? solved_from_line(file, quoted_path(file, folder))
                                  : " = " + (is_text ? toml_quoted(read_words(disk(), file).text)
                                                     : quoted_path(file, folder));
    fs::path rig = numbered_rig(folder, file.stem().string(), 1);
    for (int number = 2; disk().exists(rig); ++number) {
      if (disk().is_file(rig) && read_text_bytes(rig).find(value) != std::string::npos)
        return rig.string();
      rig = numbered_rig(folder, file.stem().string(), number);
    }
    if (!can_create(rig)) continue;
    std::ranges::move(import_rig({.file = name, .output = rig.string()}),
                      std::back_inserter(warnings));
    return rig.string();
  }
  throw Error({name}, "its rig cannot be written beside it", "copy it to a folder of your own");
}

std::string rig_of_title(const std::string& words, const std::string& font, const fs::path& folder,
                         std::vector<Diagnostic>& warnings) {
  const std::string stem = stem_from_words(words);
  fs::path rig = numbered_rig(folder, stem, 1);
  for (int number = 2; disk().exists(rig); ++number) rig = numbered_rig(folder, stem, number);
  std::ranges::move(import_rig({.text = words, .font = font, .output = rig.string()}),
                    std::back_inserter(warnings));
  return rig.string();
}

}  // namespace animac
