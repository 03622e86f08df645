#include "load/adl/references.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"

namespace animac::adl {
namespace {

class Resolver {
 public:
  Resolver(std::span<const Block> blocks, std::span<const SegmentRange> extents,
           const Script& script)
      : blocks_(blocks), extents_(extents), script_(script), block_of_(script.segments.size()) {
    for (std::size_t index = 1; index < blocks.size(); ++index) {
      const Block& block = blocks[index];
      enter(block.word, index);
      if (!block.name.empty() && block.name != block.word) enter(block.name, index);
      if (block.children.empty() && block.parent != 0) block_of_[extents[index].first] = index;
    }
  }

  Source resolve(const Reference& reference, std::size_t segment,
                 const ScriptLocation& location) const {
    std::size_t block = block_of_[segment];
    for (std::size_t i = 0; i + 1 < reference.names.size(); ++i)
      block = step(block, reference.names[i], i == 0, location);

    const auto [first, end] = extents_[block];
    if (first == end)
      location.fail(in_quotes(reference.text()) + " leads to no segment",
                    "name a component or a segment in it");
    const std::string word = lower_case(reference.names.back());
    if (reference.is_call) {
      if (word != "at")
        location.fail(in_quotes(reference.text()) + " takes no argument",
                      "only NAME.at(TIME) does");
      return {first, std::nullopt};
    }
    const bool is_end = word.starts_with("end");
    const std::size_t found = is_end ? end - 1 : first;
    const Property property = property_of(found, reference, location);
    if (end - first > 1 && !is_end && !word.starts_with("start")) {
      location.fail(in_quotes(reference.text()) + " could be of any of several segments",
                    "give the segment a name, use first or last, or take starttime from endtime");
    }
    return {found, property};
  }

 private:
  void enter(std::string_view name, std::size_t index) {
    named_[name].push_back(index);
    children_[{blocks_[index].parent, name}].push_back(index);
  }

  Property property_of(std::size_t segment, const Reference& reference,
                       const ScriptLocation& location) const {
    const SegmentKind kind = script_.segments[segment].kind;
    const std::string& word = reference.names.back();
    std::optional<Property> property = find_property(kind, word);
    if (!property && kind == SegmentKind::linear)
      property = find_property(SegmentKind::accelerated, word);
    if (property) return *property;
    const std::optional<std::string> meant = closest(word, names_of(kind));
    location.fail(reference.names.size() > 1
                      ? fmt::format("the {} on line {} has no property {}", word_for(kind),
                                    script_.segments[segment].location.line, in_quotes(word))
                      : in_quotes(word) + " is neither a constant nor a property of this segment",
                  meant ? did_you_mean(*meant)
                        : "#declare a constant, or refer to a property as NAME.endtime");
  }

  // Finds the block of that name anywhere inside `block`. Among several, a direct child wins.
  std::optional<std::size_t> inside(std::size_t block, const std::string& name,
                                    const ScriptLocation& location) const {
    const auto all = named_.find(name);
    if (all == named_.end()) return std::nullopt;
    const auto first = std::ranges::upper_bound(all->second, block);
    const auto count = std::ranges::lower_bound(all->second, blocks_[block].end) - first;
    if (count <= 1) return count == 1 ? std::optional(*first) : std::nullopt;
    const auto children = children_.find({block, name});
    if (children != children_.end() && children->second.size() == 1)
      return children->second.front();
    location.fail(
        fmt::format("{} could be the block on line {} or that on line {}", in_quotes(name),
                    blocks_[first[0]].location.line, blocks_[first[1]].location.line),
        "put its component's name before it, or rename one");
  }

  std::optional<std::size_t> by_order(std::size_t block, const std::string& word, bool is_first,
                                      const ScriptLocation& location) const {
    auto [first, end] = extents_[block];
    if (first == end) return std::nullopt;
    const Component& component = script_.components[script_.segments[first].component];
    if (word == "first") return block_of_[is_first ? component.first : first];
    if (word == "last") return block_of_[(is_first ? component.end : end) - 1];
    if (word != "prev" && word != "next") return std::nullopt;
    if (word == "prev" ? first == component.first : end == component.end)
      location.fail(fmt::format("no segment comes {} this", word == "prev" ? "before" : "after"),
                    "refer to another");
    return block_of_[word == "prev" ? first - 1 : end];
  }

  // The first name of a reference is looked up in each enclosing scope in turn.
  std::size_t step(std::size_t block, const std::string& name, bool is_first,
                   const ScriptLocation& location) const {
    std::optional<std::size_t> found = inside(block, name, location);
    for (std::size_t scope = block; is_first && !found && scope != 0;) {
      scope = blocks_[scope].parent;
      found = inside(scope, name, location);
    }
    if (!found) found = by_order(block, lower_case(name), is_first, location);
    if (found) return *found;

    std::vector<std::string> names;
    names.reserve(named_.size());
    for (const auto& entry : named_) names.emplace_back(entry.first);
    const std::optional<std::string> meant = closest(name, names);
    location.fail(
        fmt::format("no block {}is named {}",
                    is_first ? "" : "in " + in_quotes(blocks_[block].word) + ' ', in_quotes(name)),
        meant && meant != name ? did_you_mean(*meant) : "name one, as in straight NAME { }");
  }

  std::span<const Block> blocks_;
  std::span<const SegmentRange> extents_;
  const Script& script_;
  std::vector<std::size_t> block_of_;  // each segment
  std::map<std::string_view, std::vector<std::size_t>> named_;
  std::map<std::pair<std::size_t, std::string_view>, std::vector<std::size_t>> children_;
};

}  // namespace

void resolve_references(std::span<const Block> blocks, std::span<const SegmentRange> extents,
                        Script& script) {
  const Resolver resolver(blocks, extents, script);
  for (Formula& formula : script.formulas) {
    for (const Expression::Step& step : formula.value.steps()) {
      if (const auto* reference = std::get_if<Reference>(&step.action))
        formula.sources.push_back(resolver.resolve(*reference, formula.segment, step.location));
    }
  }
}

}  // namespace animac::adl
