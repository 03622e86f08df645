#include "load/import/svg/workarounds.hpp"

#include <fmt/format.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>

#include "core/base/text.hpp"
#include "core/base/utf8.hpp"
#include "load/import/svg/display_list.hpp"
#include "load/import/svg/page.hpp"
#include "load/import/svg/sanitize.hpp"
#include "load/text/parse_number.hpp"

namespace animac::svg {
namespace {

constexpr std::size_t absent = std::string_view::npos;

std::vector<std::string_view> list_items(std::string_view list) {
  constexpr std::string_view separators = " ,\t\n";
  std::vector<std::string_view> items;
  for (std::size_t at = 0; (at = list.find_first_not_of(separators, at)) != absent;) {
    items.push_back(list.substr(at, list.find_first_of(separators, at) - at));
    at += items.back().size();
  }
  return items;
}

void append_style(Node& node, std::string_view declaration) {
  const std::string_view style = node.attribute("style");
  node.set("style", fmt::format("{}{}{}", style, style.empty() ? "" : ";", declaration));
}

// The point that a transform-origin names in a viewport, unless its units are unusual.
std::optional<glm::dvec2> origin_in(std::string_view text, const SvgBox& viewport) {
  std::vector<std::string_view> words = list_items(text);
  words.resize(2, "center");
  if (is_one_of(words[0], {"top", "bottom"}) || is_one_of(words[1], {"left", "right"}))
    std::swap(words[0], words[1]);
  glm::dvec2 origin(viewport.width, viewport.height);
  for (int axis = 0; axis < 2; ++axis) {
    std::string_view word = words[axis];
    if (is_one_of(word, {"left", "top"})) word = "0";
    if (word == "center") word = "50%";
    if (is_one_of(word, {"right", "bottom"})) word = "100%";
    const std::optional<double> number = take_number(word);
    if (!number || !(word == "%" ? origin[axis] > 0 : is_one_of(word, {"", "px"})))
      return std::nullopt;
    origin[axis] = word == "%" ? origin[axis] * *number / 100 : *number;
  }
  return origin;
}

// Each character, with blanks merged and trimmed as in SVG unless they are to be kept.
std::vector<std::string> characters_of(std::string_view text, bool keep_blanks) {
  std::vector<std::string> characters;
  for (std::string_view rest = keep_blanks ? text : trimmed(text); !rest.empty();) {
    std::string_view character = take_character(rest).bytes;
    if (character == "\n" || character == "\t") character = " ";
    if (character == " " && !keep_blanks && !characters.empty() && characters.back() == " ")
      continue;
    characters.emplace_back(character);
  }
  return characters;
}

bool has_right_to_left(std::string_view text) {
  while (!text.empty()) {
    const UCharDirection way = u_charDirection(static_cast<UChar32>(take_character(text).code));
    if (way == U_RIGHT_TO_LEFT || way == U_RIGHT_TO_LEFT_ARABIC) return true;
  }
  return false;
}

std::string without_css_comments(std::string_view css) {
  std::string bare;
  for (std::size_t open = 0; (open = css.find("/*")) != absent;) {
    bare += css.substr(0, open);
    const std::size_t close = css.find("*/", open + 2);
    css = close == absent ? "" : css.substr(close + 2);
  }
  return bare += css;
}

// A shape's length in its own units, from having it drawn alone. 0 if that cannot tell.
double measured_length(Resources& resources, const Node& shape, const std::string& file) {
  Node alone{.name = shape.name,
             .attributes = {{"fill", "none"}, {"stroke", "red"}},
             .line = shape.line,
             .column = shape.column};
  for (const auto& [key, value] : shape.attributes) {
    if (!is_one_of(key, {"d", "points", "x", "y", "x1", "y1", "x2", "y2", "cx", "cy", "r", "rx",
                         "ry", "width", "height"}))
      continue;
    if (value.ends_with('%')) return 0;
    alone.set(key, value);
  }
  std::vector<Diagnostic> told_later;
  const Sanitized drawing =
      sanitize({.name = "svg", .children = {std::move(alone)}}, Blurs::sharpen, file, told_later);
  const Page page = page_round(resources.svg_ink_bounds(drawing.document({}), file));
  if (!page.has_area()) return 0;
  const double scale = 1024 / std::max(page.size.x, page.size.y);
  const Node plain =
      parse_xml(resources.flatten_svg(drawing.document(page.attributes()), scale * page.size.x,
                                      scale * page.size.y, file),
                file, drawing_limits);
  const DisplayList drawn = read_display_list(plain, 0.05F, file);
  return drawn.ops.empty() ? 0 : length_of(drawn.ops[0].shape.lines) / scale;
}

class Rewriter {
 public:
  Rewriter(Resources& resources, Node& root, const std::string& file)
      : resources_(resources), root_(root), file_(file) {
    survey(root);
    rewrite(root, {});
  }

  std::vector<Diagnostic> warnings;

 private:
  struct Inherited {
    SvgBox viewport;
    std::string_view dashes, dash_offset;
    bool keeps_blanks = false;
  };
  struct Variable {
    std::string value;
    bool varies = false;
  };

  void warn_once(const Node& node, const char* what, const char* remedy) {
    if (warned_.insert(what).second)
      warnings.push_back({{file_, node.line, node.column}, what, remedy});
  }

  // Finds what style sheets and variables may do to any element.
  void survey(const Node& node) {
    const std::string_view style = node.attribute("style");
    read_variables(without_css_comments(style));
    has_local_variables_ |=
        &node != &root_ && style.find("--") != absent && style.find("var(") == absent;
    if (node.name == "use" && !is_one_of(node.property("stroke-dasharray"), {"", "none"}))
      dashes_unknown_ = true;
    for (const Node& child : node.children) {
      survey(child);
      if (node.name != "style") continue;
      read_variables(without_css_comments(child.text));
      styles_spans_ |= child.text.find("tspan") != absent;
      if (child.text.find("stroke-dash") != absent) dashes_unknown_ = true;
      if (child.text.find("transform-origin") != absent ||
          child.text.find("transform-box") != absent)
        warn_of_origin(node);
    }
  }

  void read_variables(std::string_view css) {
    for (std::size_t at = 0; at < css.size();) {
      const std::string_view part = css.substr(at, css.find_first_of(";{}", at) - at);
      at += part.size() + 1;
      const std::size_t colon = part.find(':');
      const std::size_t name = part.substr(0, colon).find("--");
      if (colon == absent || name == absent) continue;
      const std::string value(trimmed(part.substr(colon + 1)));
      const auto known =
          variables_
              .try_emplace(std::string(trimmed(part.substr(name, colon - name))), Variable{value})
              .first;
      if (known->second.value != value) known->second.varies = true;
    }
  }

  // Without the cascade, a variable is known only if it has one value in the whole file, or none.
  std::string without_variables(std::string_view css, const Node& node, int depth = 0) {
    constexpr int deepest = 8;
    std::string plain;
    for (std::size_t at = 0; (at = css.find("var(")) != absent;) {
      plain += css.substr(0, at);
      css.remove_prefix(at + 4);
      std::size_t end = 0;
      for (int open = 1; end < css.size() && (css[end] != ')' || --open > 0); ++end)
        open += css[end] == '(' ? 1 : 0;
      const std::size_t comma = std::min(css.substr(0, end).find(','), end);
      std::string_view value = comma < end ? css.substr(comma + 1, end - comma - 1) : "inherit";
      const auto known = variables_.find(trimmed(css.substr(0, comma)));
      // Outside the element that sets it, the fallback would count.
      if (known != variables_.end() && has_local_variables_ && comma < end &&
          trimmed(value) != known->second.value)
        known->second.varies = true;
      if (known != variables_.end()) value = known->second.value;
      const bool fits = depth < deepest && value.size() < spare_bytes_;
      if (!fits || (known != variables_.end() && known->second.varies)) {
        warn_once(node, "a CSS variable (var) with several values is drawn with its first",
                  "write the values in place");
      }
      if (fits) {
        spare_bytes_ -= value.size() + 1;
        plain += without_variables(trimmed(value), node, depth + 1);
      }
      css.remove_prefix(std::min(end + 1, css.size()));
    }
    return plain.append(css);
  }

  void warn_of_origin(const Node& node) {
    warn_once(node, "this transform-origin or transform-box is ignored",
              "write it into the transform attribute, with translate()");
  }

  void apply_origin(Node& node, const SvgBox& viewport) {
    const std::string_view text = node.property("transform-origin");
    const bool has_box = !is_one_of(node.property("transform-box"), {"", "view-box"});
    if ((text.empty() && !has_box) || is_one_of(node.property("transform"), {"", "none"})) return;
    const std::optional<glm::dvec2> origin = origin_in(text, viewport);
    if (!origin || has_box || node.property("transform") != node.attribute("transform"))
      return warn_of_origin(node);
    node.set("transform", fmt::format("translate({} {}) {} translate({} {})", origin->x, origin->y,
                                      node.attribute("transform"), -origin->x, -origin->y));
    append_style(node, "transform-origin:0 0");  // in case a later librsvg reads it
  }

  // librsvg joins a clip's shapes into one path, where overlaps may cancel. Those that all wind the
  // same way add up under the nonzero rule.
  void unite_clip(Node& clip) {
    const auto is_shape = [](const Node& node) {
      return is_one_of(node.name,
                       {"rect", "circle", "ellipse", "path", "polygon", "polyline", "text", "use"});
    };
    if (std::ranges::count_if(clip.children, is_shape) < 2) return;
    const bool wind_alike = std::ranges::all_of(clip.children, [&](const Node& node) {
      const std::string_view transform = node.property("transform");
      return !is_shape(node) ||
             (is_one_of(node.name, {"rect", "circle", "ellipse"}) &&
              transform.find("scale") == absent && transform.find("matrix") == absent);
    });
    if (!wind_alike) {
      return warn_once(clip, "where the shapes of this clipPath overlap, they may cancel",
                       "unite them into one path");
    }
    for (Node& shape : clip.children) append_style(shape, "clip-rule:nonzero");
  }

  // librsvg reads one position for an element, so each character gets an element of its own.
  void place_characters(Node& node, bool keeps_blanks) {
    constexpr auto keys = std::to_array<std::string_view>({"x", "y", "dx", "dy"});
    std::array<std::vector<std::string_view>, keys.size()> lists;
    std::size_t longest = 0;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      lists[i] = list_items(node.attribute(keys[i]));
      longest = std::max(longest, lists[i].size());
    }
    const bool is_plain = node.children.size() == 1 && node.children[0].name.empty();
    // Spans without an x of their own are laid out from left to right.
    const bool can_split =
        is_plain && !styles_spans_ && longest < spare_elements_ &&
        (lists[0].size() == longest || !has_right_to_left(node.children[0].text));
    if ((longest > 1 && !can_split) || !node.attribute("textLength").empty() ||
        std::ranges::any_of(numbers_in(node.attribute("rotate")),
                            [](double deg) { return deg != 0; })) {
      warn_once(node, "these letters' own places (x, y, dx, dy, rotate or textLength) are ignored",
                "convert the text to paths");
    }
    if (longest < 2 || !can_split) return;
    spare_elements_ -= longest;

    std::vector<Node> spans;
    for (const std::string& character : characters_of(node.children[0].text, keeps_blanks)) {
      if (const std::size_t n = spans.size(); n < longest) {
        Node& span = spans.emplace_back(
            Node{.name = "tspan", .children = {Node{}}, .line = node.line, .column = node.column});
        span.set("xml:space", "preserve");
        for (std::size_t i = 0; i < keys.size(); ++i) {
          if (n < lists[i].size()) span.set(keys[i], std::string(lists[i][n]));
        }
      }
      spans.back().children[0].text += character;
    }
    node.children = std::move(spans);
    std::erase_if(node.attributes,
                  [&](const auto& pair) { return std::ranges::count(keys, pair.first) > 0; });
  }

  void apply_path_length(Node& node, const Inherited& inherited) {
    const double declared = parse_number(node.attribute("pathLength")).value_or(0);
    if (declared <= 0 || (is_one_of(inherited.dashes, {"", "none"}) && !dashes_unknown_)) return;
    const bool is_known =
        !dashes_unknown_ && inherited.dashes.find('%') == absent && spare_measurements_-- > 0;
    const double scale = is_known ? measured_length(resources_, node, file_) / declared : 0;
    if (scale == 0) {
      return warn_once(node, "this pathLength is ignored, so dashes have the wrong length",
                       "remove it, and give the dashes in the drawing's units");
    }
    const auto scaled = [&](std::string_view list) {
      std::string text;
      for (const double number : numbers_in(list)) text += fmt::format(" {}", number * scale);
      return text.empty() ? "0" : text;
    };
    append_style(node, fmt::format("stroke-dasharray:{};stroke-dashoffset:{}",
                                   scaled(inherited.dashes), scaled(inherited.dash_offset)));
  }

  void rewrite(Node& node, Inherited inherited) {
    if (node.name.empty() || node.name.find(':') != absent || node.name == "foreignObject") return;
    for (auto& [key, value] : node.attributes) {
      if (value.find("var(") != absent) value = without_variables(value, node);
    }
    apply_origin(node, &node == &root_ ? page_of(node).box : inherited.viewport);

    if (is_one_of(node.name, {"svg", "symbol", "marker"})) {
      inherited.viewport = page_of(node).box;
      const double side = std::min(inherited.viewport.width, inherited.viewport.height);
      if (&node != &root_ && side > 0 && side <= least_view_box)
        warn_once(node, "what is in so small a viewBox is left out", "scale its numbers up");
    }
    for (const auto& [key, value] : {std::pair("stroke-dasharray", &inherited.dashes),
                                     std::pair("stroke-dashoffset", &inherited.dash_offset)}) {
      if (!is_one_of(node.property(key), {"", "inherit"})) *value = node.property(key);
    }
    if (const std::string_view space = node.attribute("xml:space"); !space.empty())
      inherited.keeps_blanks = space == "preserve";

    for (Node& child : node.children) {
      if (node.name == "style") child.text = without_variables(child.text, node);
      rewrite(child, inherited);
    }
    apply_path_length(node, inherited);
    if (node.name == "clipPath") unite_clip(node);
    if (node.name == "text" || node.name == "tspan") place_characters(node, inherited.keeps_blanks);
  }

  Resources& resources_;
  const Node& root_;
  const std::string& file_;
  std::set<std::string_view> warned_;
  std::map<std::string, Variable, std::less<>> variables_;
  bool dashes_unknown_ = false;  // since a style sheet or a copy gives some
  bool styles_spans_ = false;    // so a span that is added would change its text
  bool has_local_variables_ = false;
  int spare_measurements_ = 1000;
  // What rewriting may add.
  std::size_t spare_bytes_ = drawing_limits.bytes / 8,
              spare_elements_ = drawing_limits.elements / 4;
};

}  // namespace

std::vector<Diagnostic> work_around_librsvg(Resources& resources, Node& root,
                                            const std::string& file) {
  return std::move(Rewriter(resources, root, file).warnings);
}

}  // namespace animac::svg
