#include "load/import/line_file.hpp"

#include "core/base/text.hpp"
#include "load/import/detail_levels.hpp"
#include "load/import/import_file.hpp"
#include "load/import/obj_file.hpp"
#include "load/import/svg/file.hpp"

namespace animac {

constexpr std::size_t max_svg_megabytes = 16;
constexpr std::size_t max_obj_megabytes = 64;

Mesh read_mesh(Resources& resources, const std::filesystem::path& path) {
  std::vector<Diagnostic> already_reported;
  return read_obj(read_import_file(resources, path, max_obj_megabytes), path.string(),
                  already_reported);
}

LineArt read_line_art(Resources& resources, const std::filesystem::path& path,
                      std::vector<Diagnostic>& warnings) {
  const std::string file = path.string();
  const std::string kind = lower_case(path.extension().string());
  const bool is_svg = kind == ".svg" || kind == ".svgz";
  if (!is_svg && kind != ".obj") {
    throw Error({file}, "this is not a kind of line art that can be read",
                "name a .svg or .obj file");
  }
  LineArt art =
      is_svg ? build_detail_levels(read_svg(
                   resources, read_import_file(resources, path, max_svg_megabytes), file, warnings))
             : build_detail_levels(
                   read_obj(read_import_file(resources, path, max_obj_megabytes), file, warnings));
  if (art.levels.empty()) {
    throw Error({file}, "this is too tangled or too fine for any frame to hold", "simplify it");
  }
  return art;
}

}  // namespace animac
