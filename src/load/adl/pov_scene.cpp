#include "load/adl/pov_scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "load/text/text_decoder.hpp"

namespace animac::adl {
namespace {

using Splice = PovScene::Splice;

// Parses only enough of POV-Ray's language to find names: comments, strings, braces and directives.
class PovScanner {
 public:
  PovScanner(std::string_view bytes, const std::string& file,
             std::map<std::string_view, const Component*> wanted)
      : bytes_(bytes), file_(file), wanted_(std::move(wanted)) {}

  std::vector<Splice> scan() && {
    while (skip_blanks()) {
      const char sign = bytes_[at_];
      pass();
      if (sign == '{') open();
      if (sign == '}') close();
      if (sign == '#') directive();
    }
    for (const Brace& brace : braces_) {
      if (brace.component != nullptr) fail(brace.at, "this object never ends", "close it with }");
    }
    // A `move` applies to the objects with exactly its name, or else those whose comment starts
    // with it, or else a variable.
    std::map<const Component*, Splice::Kind> best;
    for (const Splice& splice : splices_)
      best[splice.component] = std::max(best[splice.component], splice.kind);
    std::erase_if(splices_, [&](const Splice& splice) {
      return best[splice.component] >= Splice::Kind::loose_matrix &&
             splice.kind != best[splice.component];
    });
    for (const auto& entry : wanted_) {
      if (!best.contains(entry.second)) fail_not_found(*entry.second);
    }
    return std::move(splices_);
  }

 private:
  struct Brace {
    std::size_t at;
    const Component* component;
    Splice::Kind kind = Splice::Kind::matrix;
  };

  std::string_view rest() const { return bytes_.substr(at_); }
  void go(std::size_t bytes) { at_ += std::min(bytes, bytes_.size() - at_); }

  [[noreturn]] void fail(std::size_t at, std::string what, std::string remedy) const {
    const auto line = 1 + std::ranges::count(bytes_.substr(0, at), '\n');
    throw Error({file_, static_cast<int>(line), 1}, std::move(what), std::move(remedy));
  }

  [[noreturn]] void fail_not_found(const Component& component) const {
    const std::string& name = component.path.front();
    const std::optional<std::string> meant =
        closest(name, component.moves ? object_names_ : variable_names_);
    component.location.fail(
        fmt::format("{} has no {} named {}", file_, component.moves ? "object" : "variable",
                    in_quotes(name)),
        meant ? did_you_mean(*meant)
              : fmt::format(fmt::runtime(component.moves ? "put // {} after the object's {{"
                                                         : "add #declare {} = 0; to it"),
                            name));
  }

  bool skip_blanks() {
    while (true) {
      go(rest().find_first_not_of(" \t\r\n"));
      if (!rest().starts_with("//") && !rest().starts_with("/*")) return !rest().empty();
      go(rest()[1] == '/' ? rest().find_first_of("\r\n") : comment_size(rest()));
    }
  }

  // Skips one character, or a whole string.
  void pass() {
    if (bytes_[at_++] != '"') return;
    while (!rest().empty() && rest().front() != '"') go(rest().front() == '\\' ? 2 : 1);
    go(1);
  }

  std::string_view word() {
    const std::string_view name = leading_name(rest());
    go(name.size());
    return name;
  }

  const Component* wanted(std::string_view name) const {
    const auto found = wanted_.find(name);
    return found == wanted_.end() ? nullptr : found->second;
  }

  void open() {
    Brace& brace = braces_.emplace_back(Brace{at_, nullptr});
    go(rest().find_first_not_of(" \t"));
    if (!rest().starts_with("//")) return;
    std::string_view comment = trimmed(rest().substr(2, rest().find_first_of("\r\n") - 2));
    const std::string_view name = leading_name(comment);
    object_names_.emplace_back(name);
    if (const Component* component = wanted(name); component != nullptr && component->moves)
      brace.component = component;
    comment = trimmed(comment.substr(name.size()));
    if (!leading_name(comment).empty()) brace.kind = Splice::Kind::loose_matrix;
  }

  void close() {
    if (braces_.empty()) return;
    if (const Component* component = braces_.back().component)
      splices_.push_back({at_ - 1, at_ - 1, braces_.back().kind, component});
    braces_.pop_back();
  }

  void directive() {
    constexpr auto openers = std::to_array<std::string_view>(
        {"if", "ifdef", "ifndef", "while", "for", "switch", "macro"});
    const std::size_t from = at_ - 1;
    skip_blanks();
    const std::string_view name = word();
    if (std::ranges::count(openers, name) > 0) ++conditions_;
    if (name == "end" && conditions_ > 0) --conditions_;
    if (name == "declare") declaration(from);
  }

  // Such as "color rgb ".
  std::string colour_words() {
    constexpr auto keywords = std::to_array<std::string_view>({"color", "colour", "rgb", "srgb"});
    std::string words;
    while (skip_blanks() && std::ranges::count(keywords, leading_name(rest())) > 0)
      words.append(word()) += ' ';
    return words;
  }

  void declaration(std::size_t from) {
    skip_blanks();
    const Component* component = wanted(variable_names_.emplace_back(word()));
    if (component == nullptr || !skip_blanks() || rest().front() != '=') return;
    go(1);
    const std::string colour = colour_words();
    if (!component->moves && colour.empty() && rest().starts_with('<'))
      component->location.fail(in_quotes(component->name()) + " is a vector in the scene",
                               "animate it with move");
    while (skip_blanks() && std::string_view(";#{}").find(rest().front()) == std::string_view::npos)
      pass();
    if (!rest().starts_with(';')) {
      if (component->moves) return;  // it declares an object
      fail(from,
           fmt::format("the #declare of {} is not one plain value with a semicolon",
                       in_quotes(component->name())),
           "write it as #declare NAME = 0;");
    }
    go(1);
    // A conditional declaration may be skipped, so it cannot replace later ones.
    splices_.push_back({from, at_,
                        declared_.contains(component) ? Splice::Kind::removal : Splice::Kind::value,
                        component, colour});
    if (conditions_ == 0) declared_.insert(component);
  }

  std::string_view bytes_;
  const std::string& file_;
  std::map<std::string_view, const Component*> wanted_;
  std::size_t at_ = 0;
  int conditions_ = 0;
  std::vector<Brace> braces_;
  std::vector<Splice> splices_;
  std::set<const Component*> declared_;
  std::vector<std::string> object_names_, variable_names_;
};

std::string spliced(const Splice& splice, double time_s) {
  constexpr int digits = 12;
  const Component& component = *splice.component;
  if (splice.kind == Splice::Kind::removal) return "";
  if (splice.kind == Splice::Kind::value) {
    const Vector value = component.solved().at(time_s);
    return fmt::format("#declare {} = {}{};", component.name(), splice.colour,
                       component.moves ? to_text(value, digits) : to_text(value.x, digits));
  }
  const Placement placed = component.solved().placement_at(time_s);
  std::string numbers;
  for (const Vector& row : {placed.turn[0], placed.turn[1], placed.turn[2], placed.shift}) {
    for (int part = 0; part < 3; ++part)
      numbers += (numbers.empty() ? "" : ", ") + to_text(row[part], digits);
  }
  return " matrix <" + numbers + "> ";
}

}  // namespace

PovScene::PovScene(const Script& script, std::size_t scene, std::string bytes,
                   const std::string& file)
    : bytes_(std::move(bytes)) {
  bytes_ = decode_text(bytes_, file, {.keep_stray_bytes = true, .verbatim = true});
  std::map<std::string_view, const Component*> wanted;
  for (const Component& component : script.components) {
    if (component.scene == scene) wanted[component.path.front()] = &component;
  }
  splices_ = PovScanner(bytes_, file, std::move(wanted)).scan();
}

std::string PovScene::frame_at(double time_s) const {
  std::string frame;
  std::size_t done = 0;
  for (const Splice& splice : splices_) {
    frame.append(bytes_, done, splice.from - done);
    frame += spliced(splice, time_s);
    // Lines keep their numbers, so that POV-Ray's messages fit the scene's own file.
    std::ranges::copy_if(std::string_view(bytes_).substr(splice.from, splice.to - splice.from),
                         std::back_inserter(frame),
                         [](char byte) { return byte == '\n' || byte == '\r'; });
    done = splice.to;
  }
  return frame.append(bytes_, done);
}

}  // namespace animac::adl
