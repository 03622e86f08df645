#include "load/import/svg/xml.hpp"

#include <expat.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "core/base/diagnostic.hpp"
#include "core/base/text.hpp"
#include "load/text/words.hpp"

namespace animac::svg {
namespace {

using XmlParser = std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)>;

// Builds the tree from expat's callbacks. No exception may cross expat, so an error is stored for
// later.
class TreeBuilder {
 public:
  TreeBuilder(const std::string& file, const XmlLimits& limits) : file_(file), limits_(limits) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), on_start, on_end);
    XML_SetCharacterDataHandler(parser_.get(), on_text);
    XML_SetEntityDeclHandler(parser_.get(), on_entity);
  }

  Node parse(std::string_view text) {
    if (XML_Parse(parser_.get(), text.data(), static_cast<int>(text.size()), 1) != XML_STATUS_OK) {
      fail(fmt::format("this is not well-formed SVG ({})",
                       XML_ErrorString(XML_GetErrorCode(parser_.get()))),
           "save it again as plain SVG");
    }
    if (!errors_.empty()) throw Error(errors_);
    return std::move(document_.children.at(0));
  }

 private:
  static TreeBuilder& self(void* data) { return *static_cast<TreeBuilder*>(data); }

  static void XMLCALL on_start(void* data, const char* name, const char** attributes) {
    TreeBuilder& builder = self(data);
    Node& node = builder.open_.back()->children.emplace_back();
    builder.open_.push_back(&node);
    const SourceLocation place = builder.here({});
    node = {.name = name, .line = place.line, .column = place.column};
    for (; *attributes != nullptr; attributes += 2) {
      const std::string_view key = attributes[0];
      builder.charge_budget(
          node.attributes.emplace_back(key.ends_with(":href") ? "href" : key, attributes[1])
              .second.size() +
          key.size());
    }
    if (builder.open_.size() > builder.limits_.depth + 1) {
      builder.fail(
          fmt::format("elements are nested over the limit of {} deep", builder.limits_.depth),
          "ungroup them");
    } else if (++builder.elements_ > builder.limits_.elements) {
      builder.fail(
          fmt::format("the drawing is over the limit of {} elements", builder.limits_.elements),
          "simplify it");
    }
  }

  static void XMLCALL on_end(void* data, const char* /*name*/) { self(data).open_.pop_back(); }

  static void XMLCALL on_text(void* data, const char* text, int size) {
    std::vector<Node>& nodes = self(data).open_.back()->children;
    if (nodes.empty() || !nodes.back().name.empty()) nodes.emplace_back();
    nodes.back().text.append(text, static_cast<std::size_t>(size));
    self(data).charge_budget(static_cast<std::size_t>(size));
  }

  // Illustrator names its namespaces and styles with short entities, and no editor needs more.
  static void XMLCALL on_entity(void* data, const char* /*name*/, int /*is_parameter*/,
                                const char* value, int size, const char* /*base*/,
                                const char* /*system*/, const char* /*public_id*/,
                                const char* /*notation*/) {
    constexpr int longest = 1024;
    if (value == nullptr) {
      self(data).fail("this entity is in another file, which is never fetched",
                      "write its text in place");
    } else if (size > longest ||
               std::memchr(value, '&', static_cast<std::size_t>(size)) != nullptr) {
      self(data).fail("this entity is too long or holds others", "write its text in place");
    }
  }

  SourceLocation here(const std::string& file) const {
    // Later versions prefer 64-bit forms, which earlier ones lack and our documents do not need.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    return {file, static_cast<int>(XML_GetCurrentLineNumber(parser_.get())),
            static_cast<int>(XML_GetCurrentColumnNumber(parser_.get())) + 1};
#pragma GCC diagnostic pop
  }

  void charge_budget(std::size_t bytes) {
    bytes_ += bytes;
    if (bytes_ > limits_.bytes) {
      fail(fmt::format("the drawing swells to over {} MB", limits_.bytes >> 20U), "simplify it");
    }
  }

  void fail(std::string what, std::string remedy) {
    if (!errors_.empty()) return;
    errors_.push_back({here(file_), std::move(what), std::move(remedy)});
    XML_StopParser(parser_.get(), XML_FALSE);
  }

  const std::string& file_;
  XmlLimits limits_;
  XmlParser parser_{XML_ParserCreate("UTF-8"), XML_ParserFree};
  Node document_;
  std::vector<Node*> open_{&document_};
  std::size_t bytes_ = 0, elements_ = 0;
  std::vector<Diagnostic> errors_;
};

class NamespaceResolver {
 public:
  void resolve(Node& node) {
    for (const auto& [key, value] : node.attributes) {
      if (key.starts_with("xmlns")) bindings_[key].push_back(value);
    }
    const std::size_t colon = node.name.find(':');
    const std::string prefix = colon == std::string::npos ? "" : node.name.substr(0, colon);
    const std::vector<std::string_view>& bound =
        bindings_[prefix.empty() ? "xmlns" : "xmlns:" + prefix];
    const std::string_view name = bound.empty() ? prefix : bound.back();
    if (std::exchange(at_root_, false)) root_namespace_ = name;
    // An HTML style sheet applies to the drawing too.
    if (is_one_of(name, {"http://www.w3.org/2000/svg", root_namespace_, "svg", ""}) ||
        node.name == "style") {
      node.name.erase(0, colon + 1);
    } else if (prefix.empty()) {
      node.name.insert(0, "foreign:");
    }
    for (Node& child : node.children) {
      if (!child.name.empty()) resolve(child);
    }
    for (const auto& [key, value] : node.attributes) {
      if (key.starts_with("xmlns")) bindings_[key].pop_back();
    }
  }

 private:
  std::unordered_map<std::string, std::vector<std::string_view>> bindings_;  // the innermost last
  std::string root_namespace_;
  bool at_root_ = true;
};

}  // namespace

std::string_view Node::attribute(std::string_view key) const {
  for (const auto& [known, value] : attributes) {
    if (known == key) return value;
  }
  return {};
}

std::string_view Node::property(std::string_view key) const {
  const std::string_view styled = css_property(attribute("style"), key);
  return styled.empty() ? attribute(key) : styled;
}

void Node::set(std::string_view key, std::string value) {
  std::erase_if(attributes, [&](const auto& known) { return known.first == key; });
  attributes.emplace_back(key, std::move(value));
}

std::string declared_encoding(std::string_view bytes) {
  const XmlParser parser(XML_ParserCreate(nullptr), XML_ParserFree);
  if (!parser) throw std::bad_alloc();
  std::string name;
  XML_SetUserData(parser.get(), &name);
  XML_SetXmlDeclHandler(parser.get(), [](void* data, const char*, const char* encoding, int) {
    if (encoding != nullptr) *static_cast<std::string*>(data) = encoding;
  });
  bytes = bytes.substr(0, 256);
  XML_Parse(parser.get(), bytes.data(), static_cast<int>(bytes.size()), 0);
  // The bytes tell which form of Unicode it is, and editors change that but not the declaration.
  return lower_case(name).starts_with("utf") ? "" : name;
}

Node parse_xml(std::string_view text, const std::string& file, const XmlLimits& limits) {
  return TreeBuilder(file, limits).parse(text);
}

// Not left to expat, which refuses the many files that use "xlink:" without declaring it.
void resolve_namespaces(Node& root) { NamespaceResolver().resolve(root); }

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::string_view css_property(std::string_view declarations, std::string_view key) {
  std::string_view value;
  while (!declarations.empty()) {
    const std::string_view one = take_until(declarations, ';');
    const std::size_t colon = one.find(':');
    if (colon < one.size() && trimmed(one.substr(0, colon)) == key)
      value = trimmed(one.substr(colon + 1));
  }
  return value;
}

const Node* IdIndex::find(std::string_view reference) const {
  const std::size_t mark = reference.find('#');
  if (mark == std::string_view::npos || (mark > 0 && reference.find('(') > mark)) return nullptr;
  reference.remove_prefix(mark + 1);
  const auto found = nodes_.find(
      mark == 0 ? reference : trimmed(reference.substr(0, reference.find_first_of(")'\""))));
  return found == nodes_.end() ? nullptr : found->second;
}

void IdIndex::add(const Node& node) {
  if (const std::string_view id = node.attribute("id"); !id.empty()) nodes_.emplace(id, &node);
  for (const Node& child : node.children) add(child);
}

}  // namespace animac::svg
