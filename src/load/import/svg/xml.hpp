#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace animac::svg {

// An element, or some text if it has no name.
struct Node {
  std::string name;
  std::string text;
  std::vector<std::pair<std::string, std::string>> attributes;
  std::vector<Node> children;
  int line = 0, column = 0;

  // Empty if absent. Any namespace prefix of "href" has been removed.
  std::string_view attribute(std::string_view key) const;
  // The same, but the `style` attribute takes precedence.
  std::string_view property(std::string_view key) const;
  void set(std::string_view key, std::string value);
};

struct XmlLimits {
  std::size_t bytes, elements, depth;
};

// The encoding that an XML file names, or nothing for Unicode.
std::string declared_encoding(std::string_view bytes);

// `text` is UTF-8, whatever it declares.
// The root element. Nothing outside `text` is read, whatever it refers to. Throws Error.
Node parse_xml(std::string_view text, const std::string& file, const XmlLimits& limits);

// Removes the prefixes of SVG's elements, and gives one to every other element. The root's
// namespace counts as SVG's, as does none at all, since files written by hand often get it wrong.
void resolve_namespaces(Node& root);

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);

// The value of a property among CSS declarations, or nothing.
std::string_view css_property(std::string_view declarations, std::string_view key);

// Finds the elements that "#id" and "url(#id)" refer to.
class IdIndex {
 public:
  explicit IdIndex(const Node& root) { add(root); }
  const Node* find(std::string_view reference) const;

 private:
  void add(const Node& node);

  std::unordered_map<std::string_view, const Node*> nodes_;
};

}  // namespace animac::svg
