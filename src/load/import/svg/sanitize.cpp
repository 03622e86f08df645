#include "load/import/svg/sanitize.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/text.hpp"
#include "load/import/svg/workload.hpp"
#include "load/text/parse_number.hpp"

namespace animac::svg {
namespace {

void append_escaped(std::string& xml, std::string_view text) {
  for (const char c : text) {
    switch (c) {
      case '&':
        xml += "&amp;";
        break;
      case '<':
        xml += "&lt;";
        break;
      case '>':
        xml += "&gt;";
        break;
      case '"':
        xml += "&quot;";
        break;
      default:
        xml += c;
    }
  }
}

class Sanitizer {
 public:
  Sanitizer(const Node& root, Blurs blurs, const std::string& file,
            std::vector<Diagnostic>& warnings)
      : root_(root), references_(root), blurs_(blurs), file_(file), warnings_(warnings) {}

  Sanitized run() {
    sanitized_.masks = check_workload(root_, references_, drawing_limits, file_).masks;
    write_attributes(root_, sanitized_.attributes);
    for (const Node& child : root_.children) write(child, false);
    return std::move(sanitized_);
  }

 private:
  void warn_once(const Node& node, const char* what, const char* remedy) {
    if (warned_.insert(what).second)
      warnings_.push_back({{file_, node.line, node.column}, what, remedy});
  }

  // A shadow or a glow leaves its shape sharp, but a filter that ends in a blur leaves no edge.
  bool is_blurred(const Node& node) {
    const Node* filter = references_.target(node, "filter");
    if (filter == nullptr) return false;
    const auto [known, is_new] = blurring_.try_emplace(filter, false);
    if (is_new) {
      for (const Node& step : filter->children) {
        if (!step.name.empty()) known->second = step.name == "feGaussianBlur";
      }
    }
    return known->second;
  }

  void check_geometry(const Node& node, std::string_view key, std::string_view value) {
    if (!is_one_of(key, {"d", "points", "transform", "viewBox", "x", "y", "x1", "y1", "x2", "y2",
                         "cx", "cy", "r", "rx", "ry", "width", "height"})) {
      return;
    }
    const std::string lower = lower_case(value);
    if (lower.find("nan") != std::string::npos || lower.find("inf") != std::string::npos ||
        !std::ranges::all_of(numbers_in(value), [](double x) { return std::abs(x) < 1e30; })) {
      throw Error({file_, node.line, node.column},
                  fmt::format("\"{}\" holds a number that is not finite", key), "correct it");
    }
    if (key == "d" && lower != "none" &&
        lower.find_first_not_of("0123456789+-.e, \t\r\nmzlhvcsqta") != std::string::npos) {
      warn_once(node, "this path is drawn only as far as a fault in its data", "correct it");
    }
  }

  void write_attributes(const Node& node, std::string& xml) {
    bool linked = false;
    for (const auto& [key, value] : node.attributes) {
      check_geometry(node, key, value);
      if (key == "xmlns" || (key.find(':') != std::string::npos && key != "xml:space")) continue;
      if (&node == &root_ && is_one_of(key, {"width", "height", "viewBox", "preserveAspectRatio"}))
        continue;
      if (key == "href" && (!value.starts_with('#') || std::exchange(linked, true))) {
        if (!linked && node.name != "a") {
          warn_once(node, "what lies in other files is never fetched", "copy it into this one");
        }
        continue;
      }
      xml.append(" ").append(key).append("=\"");
      append_escaped(xml, value);
      xml += '"';
    }
  }

  void write(const Node& node, bool in_text) {
    std::string& xml = sanitized_.content;
    const std::string& name = node.name;
    if (name.empty()) {
      if (in_text) append_escaped(xml, node.text);
    } else if (name == "image") {
      warn_once(node, "pictures inside the drawing are left out",
                "trace them, or show them as a raster");
    } else if (name == "foreignObject" || name == "flowRoot") {
      warn_once(node, "flowed text and HTML are left out", "convert them to paths");
    } else if (name == "textPath") {
      warn_once(node, "text on a path (textPath) is left out", "convert it to paths");
    } else if (name == "pattern") {
      xml += "<linearGradient id=\"";
      append_escaped(xml, node.attribute("id"));
      xml += R"("><stop stop-color="#765"/><stop offset="1" stop-color="#89a"/></linearGradient>)";
      warn_once(node, "patterns are drawn as plain fills", "convert them to paths");
    } else if (blurs_ == Blurs::leave_out && is_blurred(node)) {
      sanitized_.blurs_left_out = true;
      warn_once(node, "blurred shapes have no edge and are left out",
                "remove the blur to have them drawn");
    } else if (name.find(':') == std::string::npos &&
               !is_one_of(name, {"filter", "metadata", "script"})) {
      xml.append("<").append(name);
      write_attributes(node, xml);
      xml += '>';
      for (const Node& child : node.children)
        write(child, in_text || name == "text" || name == "style");
      xml.append("</").append(name).append(">");
    }
  }

  const Node& root_;
  References references_;
  Blurs blurs_;
  const std::string& file_;
  std::vector<Diagnostic>& warnings_;
  std::set<std::string_view> warned_;
  std::unordered_map<const Node*, bool> blurring_;
  Sanitized sanitized_;
};

}  // namespace

std::string Sanitized::document(std::string_view page) const {
  return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" {}{}>{}</svg>)", page, attributes,
                     content);
}

Sanitized sanitize(const Node& root, Blurs blurs, const std::string& file,
                   std::vector<Diagnostic>& warnings) {
  return Sanitizer(root, blurs, file, warnings).run();
}

}  // namespace animac::svg
