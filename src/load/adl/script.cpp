#include "load/adl/script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <map>

#include "load/adl/references.hpp"
#include "core/base/text.hpp"
#include "core/base/message_format.hpp"

namespace animac::adl {
namespace {

bool is_function(const Block& block) {
  const std::string word = lower_case(block.word);
  return word == "move" || word == "change";
}

[[noreturn]] void refuse_word(const std::string& word, const Spot& spot, std::string_view sort,
                              std::string_view holder, const std::vector<std::string>& known) {
  spot.fail(fmt::format("{} has no {} {}", holder, sort, in_quotes(word)),
            remedy_among(lower_case(word), known));
}

[[noreturn]] void refuse_twice(const std::string& name, const Spot& spot, const Spot& first) {
  spot.fail(fmt::format("{} is given twice, here and on line {}", in_quotes(name), first.line),
            "remove one");
}

// The properties of a block that is not a segment.
std::map<std::string, Operand> constants_of(const Block& block, std::string_view holder,
                                            const std::vector<std::string>& known) {
  std::map<std::string, Operand> constants;
  for (const Statement& statement : block.statements) {
    const std::string word = lower_case(statement.word);
    if (std::ranges::count(known, word) == 0)
      refuse_word(statement.word, statement.spot, "property", holder, known);
    const auto [entry, is_new] = constants.emplace(word, statement.value.constant());
    if (!is_new) refuse_twice(word, statement.spot, entry->second.spot);
  }
  return constants;
}

Vector finite_vector(const Operand& operand) {
  if (!(glm::length(operand.vector()) <= greatest_value))
    operand.spot.fail(fmt::format("this is over {:g}, or not a number", greatest_value),
                      "look for a division by zero");
  return operand.vector();
}

class Reader {
 public:
  Reader(std::vector<Block>& blocks, Script& script)
      : blocks_(blocks), script_(script), extents_(blocks.size()) {}

  void read() {
    constants_of(blocks_.front(), "the top of a script", {});
    if (blocks_.front().children.empty())
      blocks_.front().spot.fail("the script has no scene", "start with rigscene { or povscene {");
    script_.segments.reserve(std::min(blocks_.size(), most_segments));
    for (const std::size_t child : blocks_.front().children) scene(blocks_[child]);
    resolve_references(blocks_, extents_, script_);
  }

 private:
  void scene(const Block& block) {
    const std::string word = lower_case(block.word);
    if (word != "povscene" && word != "rigscene")
      refuse_word(block.word, block.spot, "block", "the top of a script", {"povscene", "rigscene"});
    Scene scene{.is_rig = word == "rigscene", .name = block.name, .spot = block.spot};
    std::vector<std::string> known{"filename", "loop", "repeat", "clock"};
    known.resize(scene.is_rig ? known.size() : 1);
    for (const auto& [name, operand] : constants_of(block, "a " + word, known)) {
      if (name == "filename") {
        scene.filename = operand.string();
        scene.spot = operand.spot;
      } else if (name == "repeat") {
        scene.repeats = operand.number() != 0;
      } else if (name == "loop") {
        if (!(operand.number() >= 0 && operand.number() <= greatest_value))
          operand.spot.fail("a loop cannot last so long", "give its seconds");
        scene.loop_s = operand.number();
      } else {
        scene.follows_keys = lower_case(operand.string()) == "keys";
        if (!scene.follows_keys && lower_case(operand.string()) != "show")
          refuse_word(operand.string(), operand.spot, "clock", "a rigscene", {"show", "keys"});
      }
    }
    if (scene.filename.empty())
      block.spot.fail(
          "this scene has no filename",
          fmt::format("add filename \"{}\";", scene.is_rig ? "dancer.toml" : "scene.pov"));
    script_.scenes.push_back(scene);
    animated_.clear();
    for (const std::size_t child : block.children) {
      if (is_function(blocks_[child]) &&
          std::ranges::none_of(blocks_[child].children,
                               [&](std::size_t inner) { return is_function(blocks_[inner]); }))
        blocks_[child].spot.fail("this does not say what it animates",
                                 "put it in a block of that name");
      holder(child, {});
    }
  }

  // A block that is named after a thing in the scene.
  void holder(std::size_t index, std::vector<std::string> path) {  // NOLINT(misc-no-recursion)
    const Block& block = blocks_[index];
    path.push_back(block.word);
    bool has_function = false;
    for (const std::size_t child : block.children) {
      const Block& inner = blocks_[child];
      if (is_function(inner)) {
        component(index, child, path);
        has_function = true;
      } else if (std::ranges::count(segment_words, lower_case(inner.word)) > 0 &&
                 inner.children.empty()) {
        const bool is_misspelt =
            path.size() > 1 && closest(block.word, std::array<std::string, 2>{"move", "change"});
        if (is_misspelt)
          refuse_word(block.word, block.spot, "function", "a component", {"move", "change"});
        inner.spot.fail("this segment is in no function", "put move { } or change { } round it");
      } else if (script_.scenes.back().is_rig) {
        holder(child, path);
      } else {
        refuse_word(inner.word, inner.spot, "function", "a component", {"move", "change"});
      }
    }
    if (!has_function && (block.children.empty() || !block.statements.empty()))
      block.spot.fail(in_quotes(block.word) + " has no function", "give it move { } or change { }");
  }

  void component(std::size_t outer, std::size_t index, const std::vector<std::string>& path) {
    const Block& function = blocks_[index];
    Component made{script_.scenes.size() - 1, path, blocks_[outer].spot,
                   lower_case(function.word) == "move"};
    if (const auto [entry, is_new] = animated_.emplace(path, function.spot); !is_new) {
      function.spot.fail(fmt::format("{} is animated twice, here and on line {}",
                                     in_quotes(made.name()), entry->second.line),
                         "put all its segments in one function");
    }
    if (made.moves) {
      for (const auto& [name, operand] :
           constants_of(blocks_[outer], "an object", {"center", "front", "up"}))
        (name == "center"  ? made.center
         : name == "front" ? made.front
                           : made.up) = finite_vector(operand);
      for (const auto& [name, operand] : constants_of(function, "a move", {"autorotate"}))
        made.autorotate = operand.number() != 0;
    } else {
      constants_of(blocks_[outer], "a value that changes", {});
      constants_of(function, "a change", {});
    }
    if (function.children.empty())
      function.spot.fail("this has no segments", made.moves ? "add straight { } or circle { }"
                                                            : "add linear { } or accelerated { }");
    made.first = script_.segments.size();
    for (const std::size_t child : function.children) segment(child, made.moves);
    made.end = script_.segments.size();
    extents_[outer] = extents_[index] = {made.first, made.end};
    script_.components.push_back(std::move(made));
  }

  void segment(std::size_t index, bool moves) {
    Block& block = blocks_[index];
    const auto* const words = segment_words.data() + (moves ? 2 : 0);
    const auto* const word = std::find(words, words + 2, lower_case(block.word));
    if (word == words + 2)
      refuse_word(block.word, block.spot, "segment", moves ? "a move" : "a change",
                  {words, words + 2});
    if (!block.children.empty())
      blocks_[block.children.front()].spot.fail(
          "a segment cannot hold a block",
          fmt::format("close the one on line {} with }}", block.spot.line));
    if (script_.segments.size() == most_segments)
      block.spot.fail(fmt::format("the script has over {} segments", most_segments), "split it");

    const auto kind = static_cast<SegmentKind>(word - segment_words.data());
    const std::size_t number = script_.segments.size();
    extents_[index] = {number, number + 1};
    script_.segments.push_back({kind, script_.components.size(), block.name, block.spot});
    std::array<const Spot*, prop::count> given{};
    for (Statement& statement : block.statements) {
      const std::optional<Property> property = find_property(kind, statement.word);
      if (!property)
        refuse_word(statement.word, statement.spot, "property", in_quotes(*word), names_of(kind));
      if (given.at(*property) != nullptr)
        refuse_twice(statement.word, statement.spot, *given.at(*property));
      given.at(*property) = &statement.spot;
      script_.formulas.push_back({number, *property, statement.spot, std::move(statement.value)});
    }
  }

  std::vector<Block>& blocks_;
  Script& script_;
  std::vector<Extent> extents_;
  std::map<std::vector<std::string>, Spot> animated_;  // in this scene
};

}  // namespace

std::string Component::name() const { return fmt::format("{}", fmt::join(path, ".")); }

Bearing Component::bearing() const {
  const Vector ahead =
      front.value_or(up && is_along(*up, {1, 0, 0}) ? Vector(0, 0, 1) : Vector(1, 0, 0));
  const Vector above = up.value_or(is_along(ahead, {0, 0, 1}) ? Vector(0, 1, 0) : Vector(0, 0, 1));
  if (is_along(ahead, above))
    spot.fail("front and up do not point two different ways",
              "give two vectors at an angle to each other");
  return {center.value_or(Vector(0)), axes_for(ahead, above), autorotate.value_or(true)};
}

double Script::length_s() const {
  double length_s = 0;
  for (const Component& component : components)
    length_s = std::max(length_s, component.solved().end_s());
  return length_s;
}

Script read_script(std::string_view text, const std::string& file) {
  Script script{std::make_unique<const std::string>(file)};
  std::vector<Block> blocks = parse(text, *script.file);
  Reader(blocks, script).read();
  return script;
}

}  // namespace animac::adl
