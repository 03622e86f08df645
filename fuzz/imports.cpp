// Imported file formats. Each input is turned into a rig, as `animac import` would, and drawn.

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/edit/import/import_rig.hpp"
#include "load/import/gpla/file.hpp"
#include "sandbox.hpp"
#include "targets.hpp"

namespace animac::fuzz {
namespace {

void require_valid_lines(const LineArt& art) {
  for (const LineArt::Level& level : art.levels) {
    for (const glm::vec3& point : level.points)
      require(std::isfinite(point.x + point.y + point.z), "a point is not finite");
    for (const LineArt::SkinWeights& skin_weight : level.skin_weights) {
      const auto [a, b, c, d] = skin_weight.weights;
      require(std::abs(a + b + c + d - 1) < 0.001F, "weights do not add up to 1");
    }
  }
}

void require_valid_page(const LineArt& drawing) {
  require(!drawing.levels.empty(), "a drawing has no level");
  for (const LineArt::Level& level : drawing.levels) {
    for (const glm::vec3& point : level.points)
      require(std::abs(point.x) < 0.501F && std::abs(point.y) < 0.501F, "a point is off the page");
    std::uint32_t start = 0;
    for (const std::uint32_t end : level.ends)
      require(end >= std::exchange(start, end) + 2, "a path has under two points");
    require(start == level.points.size(), "the paths do not use all the points");
  }
}

void draw_art(Program program) {
  for (const Artwork& artwork : program.rig.artwork()) {
    if (artwork.lines) require_valid_lines(*artwork.lines);
    if (artwork.film) std::ranges::for_each(artwork.film->drawings, require_valid_page);
  }
  play(std::move(program), 1);
}

// A file that a live program holds stays cached, and is not read again.
void keep_wedge_cached() {
  static const Program holder =
      load_program_text("bone = [{ name = 'a', length = 1, art = 'wedge.obj' }]");
}

void import_and_draw(RigImportRequest request) {
  request.output = sandbox() / "imported.toml";
  request.overwrite = true;
  import_rig(request);
  const std::string rig = read_file(request.output);
  check_sandboxed(rig);
  try {
    draw_art(load_program_text(rig));
  } catch (const Error& error) {
    require(false, error.what());
  }
}

}  // namespace

void fuzz_bvh(std::string_view bytes) {
  import_and_draw({.file = sandbox().write("input.bvh", bytes), .in_place = bytes.size() % 2 == 0});
  play(load_program_text("use = [{ file = 'puppet.toml' }]\nclip = [{ file = 'input.bvh' }]"), 1);
}

void fuzz_c3d(std::string_view bytes) {
  import_and_draw({.file = sandbox().write("input.c3d", bytes),
                   .as = bytes.size() % 3 == 0 ? "markers" : "both"});
}

void fuzz_svg(std::string_view bytes) {
  sandbox().write("input.svg", bytes);
  draw_art(load_program_text("bone = [{ name = 'a', length = 1, art = 'input.svg' }]"));
}

void fuzz_obj(std::string_view bytes) {
  keep_wedge_cached();
  import_and_draw({.file = sandbox().write("input.obj", bytes)});
  draw_art(load_program_text(R"(
    bone = [{ name = 'a', length = 1 }, { name = 'b', length = 1, art = 'input.obj', weights = 'auto' }]
    blend = [{ bone = 'b', art = 'wedge.obj', weight = 0.5 }])"));
}

void fuzz_gltf(std::string_view bytes) {
  import_and_draw({.file = sandbox().write("input.gltf", bytes)});
}

void fuzz_weights(std::string_view bytes) {
  keep_wedge_cached();
  sandbox().write("input.csv", bytes);
  draw_art(load_program_text(R"(bone = [{ name = 'a', length = 1 }, { name = 'b', length = 0 },
    { name = 'c', length = 1, art = 'wedge.obj', weights = 'input.csv' }])"));
}

void fuzz_picture(std::string_view bytes) {
  import_and_draw({.file = sandbox().write("input.png", bytes),
                   .as = bytes.size() % 2 == 0 ? "skin" : "raster"});
}

void fuzz_gpla(std::string_view bytes) {
  import_and_draw({.file = sandbox().write("input.gpla", bytes)});
}

// One line of the live stream.
void fuzz_blender(std::string_view bytes) { require_valid_page(read_gpla_message(bytes)); }

// A line that names the font, and then the text.
void fuzz_font(std::string_view bytes) {
  const std::string font(take_until(bytes, "\n"));
  import_and_draw({.text = std::string(bytes), .font = font});
}

}  // namespace animac::fuzz
