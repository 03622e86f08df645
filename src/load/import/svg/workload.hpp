#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "load/import/svg/xml.hpp"

namespace animac::svg {

// What each element refers to, by an attribute, its style or a style sheet. Selectors are parsed
// only roughly: one that does not end in a class, id or element name is assumed to match
// everything.
class References {
 public:
  explicit References(const Node& root);

  const Node* target(const Node& node, std::string_view property) const;
  std::size_t selectors() const { return selectors_; }

 private:
  void read_sheets(const Node& node);
  void read_rule(std::string_view selectors, std::string_view declarations);

  IdIndex ids_;
  std::unordered_map<std::string, const Node*> rules_;  // by property, a space and a selector
  std::size_t selectors_ = 0;
};

// The work of rendering an element, with all that it refers to copied in.
struct Workload {
  double elements = 0;
  double bytes = 0;  // of path data and text
  double crossings = 0;
  double masks = 0;
  std::size_t depth = 0;
};

// Throws Error if it is over the limits, which a small file can be through nested copies.
Workload check_workload(const Node& root, const References& references, const XmlLimits& limits,
                        const std::string& file);

}  // namespace animac::svg
