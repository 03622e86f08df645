#include "load/import/svg/workload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/diagnostic.hpp"
#include "core/base/text.hpp"
#include "load/import/svg/crossings.hpp"
#include "load/text/words.hpp"

namespace animac::svg {
namespace {

constexpr double max_masks = 256;
constexpr double max_crossings = 1e6;
constexpr double max_selector_trials = 2e7;
constexpr auto referring_properties = std::to_array<std::string_view>(
    {"filter", "mask", "clip-path", "marker", "marker-start", "marker-mid", "marker-end"});

class Estimator {
 public:
  Estimator(const References& references, const XmlLimits& limits, const std::string& file)
      : references_(references), limits_(limits), file_(file) {}

  Workload of(const Node& node, std::size_t depth) {
    if (node.name.empty())
      return {.bytes = bytes_per_letter * static_cast<double>(trimmed(node.text).size())};
    Known& known = known_[&node];
    if (known.begun) return known.work;  // zero in a cycle, as in librsvg
    known.begun = true;
    if (depth > limits_.depth) fail_too_deep(node);

    Workload work{
        .elements = 1,
        .bytes = static_cast<double>(node.attribute("d").size() + node.attribute("points").size()),
        .crossings = estimate_self_crossings(node)};
    for (const Node& child : node.children) {
      if (!is_definition(child)) add(work, of(child, depth + 1), 1);
    }
    if (const Node* used = node.name == "use" ? references_.target(node, "href") : nullptr) {
      if (known_[used].begun && !known_[used].done)
        fail(node, "this copies itself", "refer to another element");
      add(work, of(*used, depth + 1), 1);
    }

    // A clip is applied afresh to each shape, and a marker to each corner.
    const Workload own = work;
    for (const std::string_view property : referring_properties) {
      const Node* target = references_.target(node, property);
      if (target == nullptr || property == "filter") continue;
      Workload each = of(*target, depth + 1);
      if (property == "mask") ++each.masks;
      if (property == "clip-path") each.elements /= own.elements;
      const bool at_corners = property == "marker" || property == "marker-mid";
      add(work, each,
          property == "mask" ? 1 : own.elements + (at_corners ? own.bytes / bytes_per_corner : 0));
    }

    if (work.depth > limits_.depth) fail_too_deep(node);
    if (work.elements > static_cast<double>(limits_.elements) ||
        work.bytes > static_cast<double>(limits_.bytes)) {
      fail(node,
           fmt::format(
               "with its copies, clips and markers this is over the limit of {} elements or {} MB",
               limits_.elements, limits_.bytes >> 20U),
           "simplify it");
    }
    if (work.masks > max_masks)
      fail(node, fmt::format("this is over the limit of {} masks", max_masks), "use clip paths");
    if (work.crossings > max_crossings) {
      fail(node, "paths cross themselves over the limit of a million times",
           "break them into shorter ones");
    }
    known.done = true;
    return known.work = work;
  }

 private:
  static constexpr double bytes_per_letter = 600;  // once it is an outline
  static constexpr double bytes_per_corner = 6;
  struct Known {
    Workload work;
    bool begun = false, done = false;
  };

  // It is drawn only where it is referred to, if at all.
  static bool is_definition(const Node& node) {
    constexpr auto names = std::to_array<std::string_view>(
        {"defs", "symbol", "clipPath", "mask", "marker", "pattern", "filter", "style", "script",
         "metadata", "title", "desc", "foreignObject"});
    return std::ranges::find(names, node.name) != names.end() ||
           node.name.find(':') != std::string::npos;
  }

  static void add(Workload& sum, const Workload& part, double times) {
    sum.elements += times * part.elements;
    sum.bytes += times * part.bytes;
    sum.crossings += times * part.crossings;
    sum.masks += times * part.masks;
    sum.depth = std::max(sum.depth, part.depth + 1);
  }

  [[noreturn]] void fail(const Node& node, const std::string& what, const char* remedy) const {
    throw Error({file_, node.line, node.column}, what, remedy);
  }
  [[noreturn]] void fail_too_deep(const Node& node) const {
    fail(node, fmt::format("copies are nested over the limit of {} deep", limits_.depth),
         "unlink them");
  }

  const References& references_;
  XmlLimits limits_;
  const std::string& file_;
  std::unordered_map<const Node*, Known> known_;
};

}  // namespace

References::References(const Node& root) : ids_(root) { read_sheets(root); }

void References::read_sheets(const Node& node) {
  for (const Node& child : node.children) {
    read_sheets(child);
    if (node.name != "style") continue;
    for (std::string_view sheet = child.text; !sheet.empty();) {
      const std::string_view selectors = take_until(sheet, '{');
      read_rule(selectors, take_until(sheet, '}'));
    }
  }
}

void References::read_rule(std::string_view selectors, std::string_view declarations) {
  selectors_ += 1 + static_cast<std::size_t>(std::ranges::count(selectors, ','));
  for (const std::string_view property : referring_properties) {
    const Node* target = ids_.find(css_property(declarations, property));
    for (std::string_view rest = selectors; target != nullptr && !rest.empty();) {
      std::string_view last = trimmed(take_until(rest, ','));
      last.remove_prefix(last.find_last_of(" \t\n>+~/") + 1);
      if (const std::size_t mark = last.find_last_of(".#"); mark < last.size())
        last.remove_prefix(mark);
      if (last.find_first_of(":[]()\\") < last.size()) last = "*";
      rules_[fmt::format("{} {}", property, last)] = target;
    }
  }
}

const Node* References::target(const Node& node, std::string_view property) const {
  if (property == "href") return ids_.find(node.attribute(property));
  const Node* found = ids_.find(node.property(property));
  if (rules_.empty()) return found;
  const auto try_selector = [&](std::string_view mark, std::string_view name) {
    const auto rule = rules_.find(fmt::format("{} {}{}", property, mark, name));
    if (found == nullptr && rule != rules_.end()) found = rule->second;
  };
  try_selector("#", node.attribute("id"));
  for (std::string_view classes = node.attribute("class"); !classes.empty();)
    try_selector(".", take_until(classes, ' '));
  try_selector("", node.name);
  try_selector("", "*");
  return found;
}

Workload check_workload(const Node& root, const References& references, const XmlLimits& limits,
                        const std::string& file) {
  const Workload work = Estimator(references, limits, file).of(root, 0);
  if (work.elements * static_cast<double>(references.selectors()) > max_selector_trials) {
    throw Error({file}, "the style sheet has too many rules for so many elements",
                "export it with presentation attributes");
  }
  return work;
}

}  // namespace animac::svg
