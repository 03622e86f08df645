#include "load/import/svg/display_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <span>
#include <utility>

#include "core/base/diagnostic.hpp"
#include "core/base/maths.hpp"
#include "core/base/text.hpp"
#include "load/import/svg/mask.hpp"
#include "load/text/parse_number.hpp"

namespace animac::svg {
namespace {

constexpr std::size_t max_points = 4'000'000;
constexpr float hiding = 0.95F;     // the least alpha that covers what is under it
constexpr int max_layer_depth = 4;  // each holds a copy of the canvas

float number_or(std::string_view text, float otherwise) {
  return static_cast<float>(take_number(text).value_or(otherwise));
}

glm::dmat3 transform_of(const Node& node) {
  const std::vector<double> m = numbers_in(node.attribute("transform"));
  if (m.size() == 6) return {m[0], m[1], 0, m[2], m[3], 0, m[4], m[5], 1};
  return m.size() == 2 ? glm::dmat3(1, 0, 0, 0, 1, 0, m[0], m[1], 1) : glm::dmat3(1);
}

glm::vec3 placed(const glm::dmat3& transform, double x, double y) {
  const glm::dvec3 point = transform * glm::dvec3(x, y, 1);
  constexpr double far = 1e7;  // beyond what cairo can hold
  const auto held = [](double value) { return value > -far ? std::min(value, +far) : -far; };
  return {held(point.x), held(point.y), 0};
}

// Whether all of it lies on one straight line, to the precision of cairo's coordinates.
bool encloses_nothing(const Polyline& line) {
  float area = 0;
  for (std::size_t i = 2; i < line.size(); ++i) {
    area += std::abs(glm::cross(line[i - 1] - line[0], line[i] - line[0]).z);
  }
  return area <= 0.004F * length_of(line);
}

Polylines as_outlines(Polylines lines) {
  std::erase_if(lines, encloses_nothing);
  for (Polyline& line : lines) {
    if (!is_closed(line)) line.push_back(line.front());
  }
  return lines;
}

class DisplayListReader {
 public:
  DisplayListReader(const Node& root, float tolerance, const std::string& file)
      : ids_(root), tolerance_(tolerance), file_(file) {
    for (const Node& child : root.children) read(child, {});
    std::ranges::sort(display_list.layers, [](const Layer& a, const Layer& b) {
      return std::pair(a.first, b.end) < std::pair(b.first, a.end);
    });
  }

  DisplayList display_list;

 private:
  struct Context {
    glm::dmat3 transform{1};
    float alpha = 1;  // of all the enclosing groups together
    int translucent_groups = 0;
    int clip = unclipped;
  };

  void read(const Node& node, Context context) {
    const bool is_shape = node.name == "path" || node.name == "rect";
    if (!is_shape && node.name != "g" && node.name != "use") return;
    context.transform *= transform_of(node);
    const float outer_alpha = std::exchange(context.alpha, number_or(node.property("opacity"), 1));
    if (const Node* clip = ids_.find(node.attribute("clip-path"))) apply_clip(*clip, node, context);
    if (const Node* mask = ids_.find(node.attribute("mask")))
      apply_mask(*mask, context.transform, context);
    const float alpha = context.alpha;
    context.alpha *= outer_alpha;
    if (alpha < hiding) ++context.translucent_groups;

    const std::size_t first = display_list.ops.size();
    if (is_shape) read_shape(node, context);
    if (const Node* used = ids_.find(node.attribute("href"))) read(*used, context);
    for (const Node& child : node.children) read(child, context);
    if (alpha < 1) apply_opacity(first, alpha, context);
  }

  // A group needs a layer only if one part of it can cover another.
  void apply_opacity(std::size_t first, float alpha, const Context& context) {
    const std::span<PaintOp> ops = std::span(display_list.ops).subspan(first);
    const auto covers = [](const PaintOp& op) { return op.opaque && op.stroke_width == 0; };
    if (alpha < hiding && context.translucent_groups <= max_layer_depth && !ops.empty() &&
        std::ranges::any_of(ops.subspan(1), covers)) {
      display_list.layers.push_back({first, display_list.ops.size(), alpha});
      return;
    }
    for (PaintOp& op : ops) {
      op.colour.a *= alpha;
      op.opaque = op.opaque && op.colour.a >= hiding;
    }
  }

  void add_clip(Shape shape, Context& context) {
    display_list.clips.push_back({std::move(shape), context.clip});
    context.clip = static_cast<int>(display_list.clips.size()) - 1;
  }

  void apply_clip(const Node& clip, const Node& user, Context& context) {
    for (const Node& outline : clip.children) {
      if (outline.name.empty()) continue;
      const bool even_odd =
          user.attribute("clip-rule") == "evenodd" || outline.attribute("clip-rule") == "evenodd";
      add_clip(
          {as_outlines(lines_of(outline, context.transform * transform_of(outline))), even_odd},
          context);
    }
  }

  // A group's opacity comes as a mask of one rectangle, and a true mask as a picture.
  void apply_mask(const Node& node, glm::dmat3 transform, Context& context) {
    transform *= transform_of(node);
    if (node.name == "rect") context.alpha *= number_or(node.property("fill-opacity"), 1);
    if (node.name == "image") {
      TracedMask mask = trace_mask(node.attribute("href"));
      for (Polyline& line : mask.outlines) {
        charge_budget(line.size());
        for (glm::vec3& point : line) point = placed(transform, point.x, point.y);
      }
      context.alpha *= mask.alpha;
      add_clip({std::move(mask.outlines), true}, context);
    }
    if (const Node* used = ids_.find(node.attribute("href"))) apply_mask(*used, transform, context);
    for (const Node& child : node.children) apply_mask(child, transform, context);
  }

  void read_shape(const Node& node, const Context& context) {
    Polylines lines = lines_of(node, context.transform);
    if (PaintOp fill = paint_op_of(node, "fill", context); fill.colour.a > 0) {
      fill.shape = {as_outlines(lines), node.property("fill-rule") == "evenodd"};
      if (!fill.shape.lines.empty()) display_list.ops.push_back(std::move(fill));
    }
    if (PaintOp stroke = paint_op_of(node, "stroke", context); stroke.colour.a > 0) {
      const auto scale =
          static_cast<float>(std::sqrt(std::abs(glm::determinant(context.transform))));
      stroke.stroke_width = std::max(scale * number_or(node.property("stroke-width"), 1), 1e-6F);
      for (const double dash : numbers_in(node.property("stroke-dasharray")))
        stroke.dashes.push_back(scale * static_cast<float>(dash));
      stroke.dash_offset = scale * number_or(node.property("stroke-dashoffset"), 0);
      stroke.capped = node.property("stroke-linecap") != "butt";
      for (Polyline& line : lines) {
        // A stroke with round caps and no length is how icons make a dot.
        if (stroke.capped && length_of(line) < stroke.stroke_width / 4)
          line = dot_at(line[0], stroke.stroke_width / 4);
      }
      stroke.shape.lines = std::move(lines);
      display_list.ops.push_back(std::move(stroke));
    }
  }

  // The result is transparent if it is too faint to see.
  PaintOp paint_op_of(const Node& node, const std::string& paint, const Context& context) const {
    constexpr float faintest = 0.03F;
    const auto colour_of = [](std::string_view text, std::string_view opacity) {
      const std::vector<double> percents = numbers_in(text);
      if (percents.size() != 3) return glm::vec4(0);
      return glm::vec4(percents[0] / 100, percents[1] / 100, percents[2] / 100,
                       number_or(opacity, 1));
    };
    PaintOp op{.clip = context.clip};
    float least_alpha = 1;
    if (const Node* gradient = ids_.find(node.property(paint))) {
      float stops = 0;
      for (const Node& stop : gradient->children) {
        if (stop.name != "stop") continue;
        const glm::vec4 colour =
            colour_of(stop.property("stop-color"), stop.property("stop-opacity"));
        op.colour += (colour - op.colour) / ++stops;
        least_alpha = std::min(least_alpha, colour.a);
      }
      // One gradient with two transforms leaves a visible edge, so each transform gets its own
      // tint.
      const std::uint32_t way = hash_of(gradient->attribute("gradientTransform"));
      const glm::vec3 tint = glm::vec3(way & 0xffU, way >> 8U & 0xffU, way >> 16U & 0xffU) / 255.0F;
      op.colour = {glm::mix(glm::vec3(op.colour), tint, 0.5F), op.colour.a};
    } else {
      op.colour = colour_of(node.property(paint), node.property(paint + "-opacity"));
    }
    op.opaque = std::min(least_alpha, op.colour.a) >= hiding;
    if (op.colour.a * context.alpha < faintest) op.colour.a = 0;
    return op;
  }

  Polylines lines_of(const Node& node, const glm::dmat3& transform) {
    if (node.name == "rect") {
      const auto number = [&](std::string_view key) { return number_or(node.attribute(key), 0); };
      const auto corner = [&](float x, float y) {
        return placed(transform, number("x") + x * number("width"),
                      number("y") + y * number("height"));
      };
      return {{corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1), corner(0, 0)}};
    }
    Polylines lines;
    std::string_view data = node.attribute("d");
    const auto take_coordinate = [&] {
      while (data.starts_with(' ')) data.remove_prefix(1);
      return take_number(data).value_or(0);
    };
    const auto take_point = [&] {
      const double x = take_coordinate();
      return placed(transform, x, take_coordinate());
    };
    while (!data.empty()) {
      const char command = data[0];
      data.remove_prefix(1);
      if (command == 'M') lines.push_back({take_point()});
      if (lines.empty() || command == ' ') continue;
      Polyline& line = lines.back();
      if (command == 'L') line.push_back(take_point());
      if (command == 'Z') line.push_back(line.front());
      if (command == 'C') add_curve(line, {line.back(), take_point(), take_point(), take_point()});
      charge_budget(1);
    }
    std::erase_if(lines, [](const Polyline& line) { return line.size() < 2; });
    return lines;
  }

  // In as many equal steps as Wang's formula says.
  void add_curve(Polyline& line, const std::array<glm::vec3, 4>& p) {
    const float bend =
        std::max(glm::length(p[0] - 2.0F * p[1] + p[2]), glm::length(p[1] - 2.0F * p[2] + p[3]));
    const int steps = 1 + static_cast<int>(std::min(std::sqrt(0.75F * bend / tolerance_), 1000.0F));
    charge_budget(static_cast<std::size_t>(steps));
    for (int i = 1; i < steps; ++i) {
      const float t = static_cast<float>(i) / static_cast<float>(steps);
      const float s = 1 - t;
      line.push_back(s * s * s * p[0] + 3 * s * t * (s * p[1] + t * p[2]) + t * t * t * p[3]);
    }
    line.push_back(p[3]);
  }

  void charge_budget(std::size_t points) {
    points_ += points;
    if (points_ > max_points) {
      throw Error(
          {file_},
          fmt::format("the drawing is over the limit of {} million points", max_points / 1'000'000),
          "simplify it");
    }
  }

  IdIndex ids_;
  float tolerance_;
  const std::string& file_;
  std::size_t points_ = 0;
};

}  // namespace

Polyline dot_at(const glm::vec3& centre, float radius) {
  constexpr int sides = 12;
  Polyline ring(sides + 1);
  for (int i = 0; i <= sides; ++i) {
    const float angle = two_pi * static_cast<float>(i % sides) / sides;
    ring[i] = centre + radius * glm::vec3(std::cos(angle), std::sin(angle), 0);
  }
  return ring;
}

DisplayList read_display_list(const Node& root, float tolerance, const std::string& file) {
  return std::move(DisplayListReader(root, tolerance, file).display_list);
}

}  // namespace animac::svg
