#include "load/import/svg/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/text.hpp"
#include "load/text/parse_number.hpp"

namespace animac::svg {
namespace {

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

// Those that are shares of the page, and not of a viewport or a bounding box.
void scale_percentages(Node& node, double factor) {
  if (!is_one_of(node.name, {"g", "a", "defs", "switch", "clipPath", "svg", "use", "rect", "circle",
                             "ellipse", "line", "path", "polygon", "polyline", "text", "tspan"}))
    return;
  for (auto& [key, value] : node.attributes) {
    std::string_view rest = trimmed(value);
    const auto number = take_number(rest);
    if (number && rest == "%" && !key.ends_with("opacity") && key != "font-size")
      value = fmt::format("{}%", *number * factor);
  }
  if (node.name == "svg") return;
  for (Node& child : node.children) scale_percentages(child, factor);
}

}  // namespace

std::string Page::attributes() const {
  return fmt::format(R"(viewBox="{} {} {} {}" preserveAspectRatio="{}")", box.x, box.y, box.width,
                     box.height, fit);
}

Page page_of(const Node& svg) {
  const glm::dvec2 size(in_pixels(svg.attribute("width")), in_pixels(svg.attribute("height")));
  const std::vector<double> box = numbers_in(svg.attribute("viewBox"));
  if (box.size() != 4) return {{0, 0, size.x, size.y}};
  Page page{{box[0], box[1], box[2], box[3]}};
  // Any other way of fitting only adds margins.
  const std::string_view fit = trimmed(svg.attribute("preserveAspectRatio"));
  if (size.x > 0 && size.y > 0 && (fit.find("none") < fit.size() || fit.ends_with("slice")) &&
      fit.find_first_of("<&\"") == std::string_view::npos) {
    page.size = size;
    page.fit = fit;
  }
  return page;
}

Page page_round(const SvgBox& ink) {
  const double rim = std::max(ink.width, ink.height) / 10;
  return {{ink.x - rim, ink.y - rim, ink.width + 2 * rim, ink.height + 2 * rim}};
}

void enlarge_tiny_page(Node& root) {
  const SvgBox box = page_of(root).box;
  const double side = std::min(box.width, box.height);
  if (!(side > 1e-20 && side < 2 * least_view_box)) return;
  Node group{
      .name = "g", .children = std::move(root.children), .line = root.line, .column = root.column};
  scale_percentages(group, side);
  group.set("transform", fmt::format("scale({}) translate({} {})", 1 / side, -box.x, -box.y));
  root.children.clear();
  root.children.push_back(std::move(group));
  root.set("viewBox", fmt::format("0 0 {} {}", box.width / side, box.height / side));
}

}  // namespace animac::svg
