#include "load/import/svg/file.hpp"

#include <algorithm>
#include <cmath>

#include "load/import/detail_levels.hpp"
#include "load/import/svg/page.hpp"
#include "load/import/svg/sanitize.hpp"
#include "load/import/svg/visible_lines.hpp"
#include "load/import/svg/workarounds.hpp"
#include "load/text/text_decoder.hpp"

namespace animac {
namespace svg {
namespace {

constexpr XmlLimits flattened_limits{
    .bytes = std::size_t{256} << 20U, .elements = 2'000'000, .depth = 1024};

Polylines lines_on(Resources& resources, const Page& paper, const Sanitized& sanitized,
                   const std::string& file) {
  if (!paper.has_area()) return {};
  // Each mask is a picture of the whole page, so many of them get a smaller one.
  const double side = std::clamp(2048 / std::sqrt(sanitized.masks + 1), 192.0, 1024.0);
  const glm::vec2 page = paper.size * (side / std::max(paper.size.x, paper.size.y));
  const std::string document = sanitized.document(paper.attributes());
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

}  // namespace
}  // namespace svg

Polylines read_svg(Resources& resources, std::string_view text, const std::string& file,
                   std::vector<Diagnostic>& warnings) {
  svg::Node root =
      svg::parse_xml(decode_text(text, file, {.declared_encoding = svg::declared_encoding(text)}),
                     file, svg::drawing_limits);
  svg::resolve_namespaces(root);
  if (root.name != "svg") {
    throw Error({file, root.line, root.column}, "this is XML but not an SVG drawing",
                "check that it is the file you meant");
  }

  const std::vector<Diagnostic> misdrawn = svg::work_around_librsvg(resources, root, file);
  svg::enlarge_tiny_page(root);

  std::vector<Diagnostic> left_out;
  const svg::Sanitized sanitized = svg::sanitize(root, svg::Blurs::leave_out, file, left_out);
  Polylines lines = svg::lines_in(resources, root, sanitized, file);
  if (lines.empty() && sanitized.blurs_left_out) {
    left_out.clear();
    lines = svg::lines_in(resources, root, svg::sanitize(root, svg::Blurs::sharpen, file, left_out),
                          file);
  }
  left_out.insert(left_out.end(), misdrawn.begin(), misdrawn.end());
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
