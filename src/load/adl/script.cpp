#include "load/adl/script.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <map>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "load/adl/references.hpp"

namespace animac::adl {
namespace {

bool is_function(const Block& block) {
  const std::string word = lower_case(block.word);
  return word == "move" || word == "change";
}

[[noreturn]] void fail_unknown_word(const std::string& word, const ScriptLocation& location,
                                    std::string_view sort, std::string_view owner,
                                    const std::vector<std::string>& known) {
  location.fail(fmt::format("{} has no {} {}", owner, sort, in_quotes(word)),
                suggest_among(lower_case(word), known));
}

[[noreturn]] void fail_duplicate(const std::string& name, const ScriptLocation& location,
                                 const ScriptLocation& first) {
  location.fail(fmt::format("{} is given twice, here and on line {}", in_quotes(name), first.line),
                "remove one");
}

// The properties of a block that is not a segment.
std::map<std::string, Operand> constants_of(const Block& block, std::string_view owner,
                                            const std::vector<std::string>& known) {
  std::map<std::string, Operand> constants;
  for (const Statement& statement : block.statements) {
    const std::string word = lower_case(statement.word);
    if (std::ranges::count(known, word) == 0)
      fail_unknown_word(statement.word, statement.location, "property", owner, known);
    const auto [entry, is_new] = constants.emplace(word, statement.value.constant());
    if (!is_new) fail_duplicate(word, statement.location, entry->second.location);
  }
  return constants;
}

Vector finite_vector(const Operand& operand) {
  if (!(glm::length(operand.vector()) <= max_magnitude))
    operand.location.fail(fmt::format("this is over {:g}, or not a number", max_magnitude),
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
      blocks_.front().location.fail("the script has no scene",
                                    "start with rigscene { or povscene {");
    script_.segments.reserve(std::min(blocks_.size(), max_segments));
    for (const std::size_t child : blocks_.front().children) scene(blocks_[child]);
    resolve_references(blocks_, extents_, script_);
  }

 private:
  void scene(const Block& block) {
    const std::string word = lower_case(block.word);
    if (word != "povscene" && word != "rigscene")
      fail_unknown_word(block.word, block.location, "block", "the top of a script",
                        {"povscene", "rigscene"});
    Scene scene{.is_rig = word == "rigscene", .name = block.name, .location = block.location};
    std::vector<std::string> known{"filename", "loop", "repeat", "clock"};
    known.resize(scene.is_rig ? known.size() : 1);
    for (const auto& [name, operand] : constants_of(block, "a " + word, known)) {
      if (name == "filename") {
        scene.filename = operand.string();
        scene.location = operand.location;
      } else if (name == "repeat") {
        scene.repeats = operand.number() != 0;
      } else if (name == "loop") {
        if (!(operand.number() >= 0 && operand.number() <= max_magnitude))
          operand.location.fail("a loop cannot last so long", "give its seconds");
        scene.loop_s = operand.number();
      } else {
        scene.follows_keys = lower_case(operand.string()) == "keys";
        if (!scene.follows_keys && lower_case(operand.string()) != "show")
          fail_unknown_word(operand.string(), operand.location, "clock", "a rigscene",
                            {"show", "keys"});
      }
    }
    if (scene.filename.empty())
      block.location.fail(
          "this scene has no filename",
          fmt::format("add filename \"{}\";", scene.is_rig ? "dancer.toml" : "scene.pov"));
    script_.scenes.push_back(scene);
    animated_.clear();
    for (const std::size_t child : block.children) {
      if (is_function(blocks_[child]) &&
          std::ranges::none_of(blocks_[child].children,
                               [&](std::size_t inner) { return is_function(blocks_[inner]); }))
        blocks_[child].location.fail("this does not say what it animates",
                                     "put it in a block of that name");
      owner(child, {});
    }
  }

  // A block that is named after a thing in the scene.
  void owner(std::size_t index, std::vector<std::string> path) {  // NOLINT(misc-no-recursion)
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
          fail_unknown_word(block.word, block.location, "function", "a component",
                            {"move", "change"});
        inner.location.fail("this segment is in no function",
                            "put move { } or change { } round it");
      } else if (script_.scenes.back().is_rig) {
        owner(child, path);
      } else {
        fail_unknown_word(inner.word, inner.location, "function", "a component",
                          {"move", "change"});
      }
    }
    if (!has_function && (block.children.empty() || !block.statements.empty()))
      block.location.fail(in_quotes(block.word) + " has no function",
                          "give it move { } or change { }");
  }

  void component(std::size_t outer, std::size_t index, const std::vector<std::string>& path) {
    const Block& function = blocks_[index];
    Component made{script_.scenes.size() - 1, path, blocks_[outer].location,
                   lower_case(function.word) == "move"};
    if (const auto [entry, is_new] = animated_.emplace(path, function.location); !is_new) {
      function.location.fail(fmt::format("{} is animated twice, here and on line {}",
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
      function.location.fail("this has no segments", made.moves
                                                         ? "add straight { } or circle { }"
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
      fail_unknown_word(block.word, block.location, "segment", moves ? "a move" : "a change",
                        {words, words + 2});
    if (!block.children.empty())
      blocks_[block.children.front()].location.fail(
          "a segment cannot hold a block",
          fmt::format("close the one on line {} with }}", block.location.line));
    if (script_.segments.size() == max_segments)
      block.location.fail(fmt::format("the script has over {} segments", max_segments), "split it");

    const auto kind = static_cast<SegmentKind>(word - segment_words.data());
    const std::size_t number = script_.segments.size();
    extents_[index] = {number, number + 1};
    script_.segments.push_back({kind, script_.components.size(), block.name, block.location});
    std::array<const ScriptLocation*, prop::count> given{};
    for (Statement& statement : block.statements) {
      const std::optional<Property> property = find_property(kind, statement.word);
      if (!property)
        fail_unknown_word(statement.word, statement.location, "property", in_quotes(*word),
                          names_of(kind));
      if (given.at(*property) != nullptr)
        fail_duplicate(statement.word, statement.location, *given.at(*property));
      given.at(*property) = &statement.location;
      script_.formulas.push_back(
          {number, *property, statement.location, std::move(statement.value)});
    }
  }

  std::vector<Block>& blocks_;
  Script& script_;
  std::vector<SegmentRange> extents_;
  std::map<std::vector<std::string>, ScriptLocation> animated_;  // in this scene
};

}  // namespace

std::string Component::name() const { return fmt::format("{}", fmt::join(path, ".")); }

RestPose Component::rest_pose() const {
  const Vector ahead =
      front.value_or(up && is_parallel(*up, {1, 0, 0}) ? Vector(0, 0, 1) : Vector(1, 0, 0));
  const Vector above =
      up.value_or(is_parallel(ahead, {0, 0, 1}) ? Vector(0, 1, 0) : Vector(0, 0, 1));
  if (is_parallel(ahead, above))
    location.fail("front and up do not point two different ways",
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
