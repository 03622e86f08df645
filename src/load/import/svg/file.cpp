#include "load/import/svg/file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.hpp"
#include "load/import/detail_levels.hpp"
#include "load/import/svg/sanitize.hpp"
#include "load/import/svg/visible_lines.hpp"
#include "load/text/parse_number.hpp"
#include "load/text/text_decoder.hpp"

namespace animac {
namespace svg {
namespace {

constexpr XmlLimits flattened_limits{
    .bytes = std::size_t{256} << 20U, .elements = 2'000'000, .depth = 1024};

// 0 for a percentage, which says nothing of the size.
double in_pixels(std::string_view length) {
  static constexpr auto units =
      std::to_array<std::pair<std::string_view, double>>({{"", 1},
                                                          {"px", 1},
                                                          {"in", 96},
                                                          {"cm", 96 / 2.54},
                                                          {"mm", 96 / 25.4},
                                                          {"pt", 96 / 72.0},
                                                          {"pc", 16},
                                                          {"em", 16}});
  length = trimmed(length);
  const double number = take_number(length).value_or(0);
  for (const auto& [unit, pixels] : units) {
    if (unit == trimmed(length)) return number * pixels;
  }
  return 0;
}

bool has_area(const SvgBox& box) { return box.width > 0 && box.height > 0; }

// The viewBox, or else the size. It has no area if neither is given.
SvgBox page_of(const Node& root) {
  if (const std::vector<double> box = numbers_in(root.attribute("viewBox")); box.size() == 4) {
    return {box[0], box[1], box[2], box[3]};
  }
  return {0, 0, in_pixels(root.attribute("width")), in_pixels(root.attribute("height"))};
}

SvgBox page_round(const SvgBox& ink) {
  const double rim = std::max(ink.width, ink.height) / 10;
  return {ink.x - rim, ink.y - rim, ink.width + 2 * rim, ink.height + 2 * rim};
}

Polylines lines_on(Resources& resources, const SvgBox& box, const Sanitized& sanitized,
                   const std::string& file) {
  if (!has_area(box)) return {};
  // Each mask is a picture of the whole page, so many of them get a smaller one.
  const double side = std::clamp(2048 / std::sqrt(sanitized.masks + 1), 192.0, 1024.0);
  const glm::vec2 page =
      glm::dvec2(box.width, box.height) * (side / std::max(box.width, box.height));
  const std::string document =
      sanitized.document(fmt::format("{} {} {} {}", box.x, box.y, box.width, box.height));
  const Node plain =
      parse_xml(resources.flatten_svg(document, page.x, page.y, file), file, flattened_limits);

  constexpr float precision = finest_tolerance / 4;
  DisplayList display_list = read_display_list(plain, precision * static_cast<float>(side), file);
  if (const float used = painted_bounds(display_list, page).greatest();
      used > 0 && used < side / 2) {
    display_list = read_display_list(plain, precision * used, file);
  }
  return visible_lines(std::move(display_list), page, file);
}

// Editors show what lies beside the page, and some drawings lie wholly there.
Polylines lines_in(Resources& resources, const Node& root, const Sanitized& sanitized,
                   const std::string& file) {
  Polylines lines = lines_on(resources, page_of(root), sanitized, file);
  if (!lines.empty()) return lines;
  return lines_on(resources, page_round(resources.svg_ink_bounds(sanitized.document({}), file)),
                  sanitized, file);
}

// Some programs write <svg:path>.
void remove_prefix(Node& node, const std::string& prefix) {
  if (node.name.starts_with(prefix)) node.name.erase(0, prefix.size());
  for (Node& child : node.children) remove_prefix(child, prefix);
}

}  // namespace
}  // namespace svg

Polylines read_svg(Resources& resources, std::string_view text, const std::string& file,
                   std::vector<Diagnostic>& warnings) {
  if (text.starts_with("\x1f\x8b"))
    throw Error({file}, "this is compressed", "save it as plain SVG");
  svg::Node root =
      svg::parse_xml(decode_text(text, file, {.declared_encoding = svg::declared_encoding(text)}),
                     file, svg::drawing_limits);
  svg::remove_prefix(
      root, root.name.ends_with(":svg") ? root.name.substr(0, root.name.size() - 3) : "svg:");
  if (root.name != "svg") {
    throw Error({file, root.line, root.column}, "this is XML but not an SVG drawing",
                "check that it is the file you meant");
  }

  std::vector<Diagnostic> left_out;
  const svg::Sanitized sanitized = svg::sanitize(root, svg::Blurs::leave_out, file, left_out);
  Polylines lines = svg::lines_in(resources, root, sanitized, file);
  if (lines.empty() && sanitized.blurs_left_out) {
    left_out.clear();
    lines = svg::lines_in(resources, root, svg::sanitize(root, svg::Blurs::sharpen, file, left_out),
                          file);
  }
  if (lines.empty()) {
    if (left_out.empty())
      throw Error({file}, "there is nothing to draw", "give it a visible shape or line");
    throw Error(left_out[0].place, "there is nothing to draw, since " + left_out[0].what,
                left_out[0].remedy);
  }
  warnings.insert(warnings.end(), left_out.begin(), left_out.end());
  recentre_and_scale(lines, glm::vec3(0), {1, -1, 1});
  return lines;
}

}  // namespace animac
