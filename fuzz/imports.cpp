// Other programs' files. Each is made a rig of as `animac import` would, and drawn.

#include <cmath>

#include "app/edit/import/import_rig.hpp"
#include "sandbox.hpp"
#include "targets.hpp"

namespace animac::fuzz {
namespace {

void require_sound_lines(const LineArt& art) {
  for (const LineArt::Level& level : art.levels) {
    for (const glm::vec3& point : level.points)
      require(std::isfinite(point.x + point.y + point.z), "a point is not finite");
    for (const LineArt::Grip& grip : level.grips) {
      const auto [a, b, c, d] = grip.weights;
      require(std::abs(a + b + c + d - 1) < 0.001F, "weights do not add up to 1");
    }
  }
}

void draw_art(Act act) {
  for (const Artwork& artwork : act.rig.artwork()) {
    if (artwork.lines) require_sound_lines(*artwork.lines);
  }
  play(std::move(act), 1);
}

// A file that an act holds is not read again.
void hold_wedge() {
  static const Act holder = act_of("bone = [{ name = 'a', length = 1, art = 'wedge.obj' }]");
}

void import_and_draw(RigImportRequest request) {
  request.output = sandbox() / "imported.toml";
  request.overwrite = true;
  import_rig(request);
  const std::string rig = read_file(request.output);
  keep_in_sandbox(rig);
  try {
    draw_art(act_of(rig));
  } catch (const Error& error) {
    require(false, error.what());
  }
}

}  // namespace

void fuzz_bvh(std::string_view bytes) {
  import_and_draw({.file = sandbox().write("input.bvh", bytes), .in_place = bytes.size() % 2 == 0});
  play(act_of("use = [{ file = 'puppet.toml' }]\nclip = [{ file = 'input.bvh' }]"), 1);
}

void fuzz_svg(std::string_view bytes) {
  sandbox().write("input.svg", bytes);
  draw_art(act_of("bone = [{ name = 'a', length = 1, art = 'input.svg' }]"));
}

void fuzz_obj(std::string_view bytes) {
  hold_wedge();
  import_and_draw({.file = sandbox().write("input.obj", bytes)});
  draw_art(act_of(R"(
    bone = [{ name = 'a', length = 1 }, { name = 'b', length = 1, art = 'input.obj', weights = 'auto' }]
    blend = [{ bone = 'b', art = 'wedge.obj', weight = 0.5 }])"));
}

void fuzz_weights(std::string_view bytes) {
  hold_wedge();
  sandbox().write("input.csv", bytes);
  draw_art(act_of(R"(bone = [{ name = 'a', length = 1 }, { name = 'b', length = 0 },
    { name = 'c', length = 1, art = 'wedge.obj', weights = 'input.csv' }])"));
}

void fuzz_picture(std::string_view bytes) {
  import_and_draw({.file = sandbox().write("input.png", bytes),
                   .as = bytes.size() % 2 == 0 ? "skin" : "raster"});
}

// A line that names the font, and then the text.
void fuzz_font(std::string_view bytes) {
  const std::string font(take_until(bytes, "\n"));
  import_and_draw({.text = std::string(bytes), .font = font});
}

}  // namespace animac::fuzz
