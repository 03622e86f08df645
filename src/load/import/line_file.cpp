#include "load/import/line_file.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <memory>

#include "load/import/detail_levels.hpp"
#include "load/import/import_file.hpp"
#include "load/import/model/model_art.hpp"
#include "load/import/model/scene_file.hpp"
#include "load/import/obj_file.hpp"
#include "load/import/svg/file.hpp"
#include "load/resources/file_names.hpp"

namespace animac {

constexpr std::size_t max_svg_megabytes = 16;
constexpr std::size_t max_obj_megabytes = 128;

namespace {

// The bytes of an SVG file, unpacked if they are gzip's, whatever the file's name.
std::string read_svg_file(Resources& resources, const std::filesystem::path& path) {
  std::string bytes = read_import_file(resources, path, max_svg_megabytes);
  if (!bytes.starts_with("\x1f\x8b")) return bytes;
  constexpr int gzip_format = 16 + MAX_WBITS;
  z_stream stream{};
  if (inflateInit2(&stream, gzip_format) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
  std::string text((max_svg_megabytes << 20U) + 1, 0);
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(text.data());
  stream.avail_out = static_cast<uInt>(text.size());
  const int status = inflate(&stream, Z_FINISH);
  if (stream.avail_out == 0) {
    throw Error({path.string()},
                fmt::format("the drawing unpacks to over the limit of {} MB", max_svg_megabytes),
                "simplify it");
  }
  if (status != Z_STREAM_END)
    throw Error({path.string()}, "this compressed file is damaged or cut short",
                "save or copy it again");
  text.resize(stream.total_out);
  return text;
}

}  // namespace

bool is_mesh_file(const std::filesystem::path& path) {
  return is_model_file(path) || file_extension(path) == ".obj";
}

Mesh read_mesh(Resources& resources, const std::filesystem::path& path) {
  if (is_model_file(path)) return mesh_of(read_model(resources, path));
  std::vector<Diagnostic> already_reported;
  return read_obj(read_import_file(resources, path, max_obj_megabytes), path.string(),
                  already_reported);
}

LineArt read_line_art(Resources& resources, const std::filesystem::path& path,
                      std::vector<Diagnostic>& warnings) {
  const std::string file = path.string();
  if (is_model_file(path)) {
    const Model model = read_model(resources, path);
    warnings.insert(warnings.end(), model.warnings.begin(), model.warnings.end());
    return art_of(model, file);
  }
  const std::string kind = file_extension(path);
  const bool is_svg = kind == ".svg" || kind == ".svgz";
  if (!is_svg && kind != ".obj") {
    throw Error({file}, "this is not a kind of line art that can be read",
                "name a .svg, .gpla, .obj, .glb, .gltf, .vrm, .fbx, .stl or .ply file");
  }
  LineArt art =
      is_svg
          ? build_detail_levels(read_svg(resources, read_svg_file(resources, path), file, warnings))
          : build_mesh_art(
                read_obj(read_import_file(resources, path, max_obj_megabytes), file, warnings));
  if (art.levels.empty()) {
    throw Error({file}, "this is too tangled or too fine for any frame to hold", "simplify it");
  }
  return art;
}

}  // namespace animac
