#include "app/edit/import/starter_rigs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

namespace animac {
namespace {

constexpr double filled_span = 1.7;  // of the screen's 2

std::string rig_header(std::string_view comment) {
  return fmt::format("# {}\nformat = 1\n", comment);
}

// A bone along the art's longer side, centred on the origin. `size` is the art's greatest extent.
std::string centred_bone(const LineArt& art, double size, std::string_view name,
                         std::string_view lines) {
  const bool is_wide = art.extent.x > art.extent.y;
  const double share = std::max(art.extent.x, art.extent.y);
  const double length = size * (share > 0 ? share : 1);
  return fmt::format(
      "\n[navel]\n{} = {:.4g}\n\n[[bone]]\nname = \"{}\"\n{}{}length = {:.4g}  # its {}\n",
      is_wide ? 'x' : 'y', -length / 2, name, lines, is_wide ? "along = \"right\"\nphi = 90\n" : "",
      length, is_wide ? "width" : "height");
}

std::string commented_oscillator(std::string_view effect, std::string_view target,
                                 std::string_view lines) {
  return fmt::format(
      "\n# To {}, take the # from these lines.\n# [[oscillator]]\n# name = \"move\"\n"
      "# target = \"{}\"\n{}",
      effect, target, lines);
}

std::string commented_turntable(std::string_view target) {
  return commented_oscillator("turn it", target,
                              "# shape = \"saw\"\n# rate = 0.1\n# depth = 180\n");
}

// Few formats say which way is up. A quarter turn about X takes the art's Z to the top.
std::string commented_uprighting(const LineArt& art, double size) {
  const auto hint = [](std::string_view keys) {
    return fmt::format(
        "\n# If it lies down, take the # from what follows. If it is then upside down, negate "
        "{}.\n",
        keys);
  };
  if (art.extent.x > art.extent.y) return hint("twist") + "# twist = 90\n";
  return hint("z and phi") +
         fmt::format("# y = {0:.4g}\n# z = {0:.4g}\n# theta = 90\n# phi = -90\n# twist = -90\n",
                     size * art.extent.y / 2);
}

}  // namespace

std::string flat_art_rig(const LineArt& art, std::string_view bone, std::string_view lines) {
  return rig_header("Line art on a bone, which moves, turns and bends it.") +
         centred_bone(art, filled_span, bone, lines) +
         commented_oscillator("swing it", "camera.yaw", "# rate = 0.2\n# depth = 40\n");
}

// In any rotation it stays within a sphere, and perspective p shows a sphere of radius r with a
// radius of r / sqrt(1 - p²r²).
std::string mesh_rig(const LineArt& art, std::string_view lines) {
  constexpr double perspective = 0.15;
  constexpr double seen_radius = 0.96;
  float reach = 0.5F;
  for (const glm::vec3& point : art.levels.front().points)
    reach = std::max(reach, glm::length(point));
  const double radius = seen_radius / std::hypot(1, perspective * seen_radius);
  return rig_header("A model on a bone, small enough to stay on the screen however it turns.") +
         fmt::format("\n[camera]\nyaw = -32\npitch = 22\nperspective = {}\n", perspective) +
         centred_bone(art, radius / reach, "model", lines) +
         commented_uprighting(art, radius / reach) + commented_turntable("camera.yaw");
}

// Each section lies along its bone, so that it can be bent along its length.
std::string raster_rig(double aspect, int sections, std::string_view lines) {
  const bool is_wide = aspect > 1;
  const double long_side = filled_span;
  const double short_side = filled_span * std::min(aspect, 1 / aspect);
  std::string rig = rig_header(
      fmt::format("A raster in {}, each on a bone that moves, turns, scales and bends it.\n"
                  "# A crop is [left, bottom, right, top], in shares of the picture.",
                  is_wide ? "columns from left to right" : "bands from top to bottom"));
  for (int i = 0; i < sections; ++i) {
    const double from = static_cast<double>(is_wide ? i : sections - 1 - i) / sections;
    const double to = static_cast<double>(is_wide ? i + 1 : sections - i) / sections;
    const double middle = long_side * (std::round((from + to) * sections) / sections - 1) / 2;
    rig += fmt::format("\n[[bone]]\nname = \"section{}\"\nfrom = \"navel\"\n{}", i + 1, lines);
    rig += is_wide ? fmt::format("crop = [{:.6g}, 0, {:.6g}, 1]\nx = {:.6g}\ny = {:.6g}\n", from,
                                 to, middle, -short_side / 2)
                   : fmt::format(
                         "crop = [0, {:.6g}, 1, {:.6g}]\nalong = \"right\"\nphi = 90\n"
                         "x = {:.6g}\ny = {:.6g}\n",
                         from, to, -short_side / 2, middle);
    rig += fmt::format("length = {:.6g}\n", short_side);
  }
  return rig + commented_oscillator("send a wave through it", is_wide ? "bone.*.y" : "bone.*.x",
                                    "# rate = 0.4\n# depth = 0.1\n# spread = 50\n");
}

// The radius preserves the picture's aspect ratio, unless the bone would be very thin or very fat.
std::string skin_rig(double aspect, std::string_view lines) {
  constexpr double length = 1.55;
  const double r = std::clamp(aspect * length / (2 * std::numbers::pi), 0.35, 0.7);
  return rig_header("A picture wrapped round a bone, as its brightness and its thickness.") +
         fmt::format(
             "\n[navel]\ny = {:.4g}\n\n[camera]\npitch = 10\n\n[[bone]]\nname = \"body\"\n{}"
             "relief = 0.12  # how far black lies below r, as a share of r\n"
             "length = {:.4g}\nr = {:.3g}\n",
             -length / 2, lines, length, r) +
         commented_turntable("bone.body.twist");
}

}  // namespace animac
