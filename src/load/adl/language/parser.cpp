#include "load/adl/language/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"

namespace animac::adl {
namespace {

// A binary operator's precedence, or 0 for any other token.
int precedence_of(const Token& token) {
  if (token.is("*") || token.is("/")) return 4;
  if (token.is("+") || token.is("-")) return 3;
  if (std::ranges::any_of(std::array{"<", "<=", "=", "!=", ">=", ">"},
                          [&](const char* symbol) { return token.is(symbol); }))
    return 2;
  return token.is("&") || token.is("|") ? 1 : 0;
}

// NOLINTBEGIN(misc-no-recursion): blocks and expressions each have a greatest depth
class Parser {
 public:
  Parser(std::string_view text, const std::string& file) : lexer_(text, file) {
    blocks_.push_back({.location = {&file, 1, 1}});
  }

  Parser(const FormulaText& formula, std::set<std::string> variables)
      : lexer_(formula), variables_(std::move(variables)) {}

  Expression read_expression() && {
    Expression expression = formula_value();
    if (lexer_.peek().kind != Token::Kind::end)
      lexer_.peek().location.fail("there is more after the end of this formula", "write one value");
    return expression;
  }

  std::vector<Statement> read_definitions() && {
    std::vector<Statement> definitions;
    while (lexer_.peek().kind != Token::Kind::end) {
      const Token name = lexer_.take();
      const std::string word = lower_case(name.text);
      if (name.kind != Token::Kind::word || variables_.contains(word))
        name.location.fail(name.describe() + " cannot be defined", "choose another name");
      expect("=", "write NAME = VALUE;");
      definitions.push_back({word, name.location, formula_value()});
      variables_.insert(word);
    }
    return definitions;
  }

  std::vector<Block> read() && {
    body(0, 0);
    if (lexer_.peek().is("}")) lexer_.peek().location.fail("this } closes nothing", "remove it");
    return std::move(blocks_);
  }

 private:
  void expect(std::string_view symbol, std::string remedy) {
    if (lexer_.accept(symbol)) return;
    lexer_.previous_end().fail(
        fmt::format("expected \"{}\" before {}", symbol, lexer_.peek().describe()),
        std::move(remedy));
  }

  void body(std::size_t index, int depth) {
    while (lexer_.peek().kind != Token::Kind::end && !lexer_.peek().is("}")) {
      if (lexer_.accept(";")) continue;
      if (lexer_.accept("#")) {
        declaration();
      } else if (!lexer_.peek().is_name()) {
        lexer_.peek().location.fail(
            "expected a property or a block, not " + lexer_.peek().describe(),
            "start with its name");
      } else if (lexer_.peek(1).is("{") || (lexer_.peek(1).is_name() && lexer_.peek(2).is("{"))) {
        block(index, depth + 1);
      } else {
        Token word = lexer_.take();
        blocks_[index].statements.push_back({std::move(word.text), word.location, value()});
      }
    }
    blocks_[index].end = blocks_.size();
  }

  void block(std::size_t parent, int depth) {
    const Token word = lexer_.take();
    if (depth > max_block_depth)
      word.location.fail("blocks are nested too deeply here",
                         fmt::format("keep to {} levels", max_block_depth));
    if (blocks_.size() > max_blocks)
      word.location.fail(fmt::format("the script has over {} blocks", max_blocks), "split it");
    const std::size_t index = blocks_.size();
    blocks_[parent].children.push_back(index);
    blocks_.push_back(
        {word.text, lexer_.peek().is("{") ? "" : lexer_.take().text, word.location, parent});
    lexer_.take();
    body(index, depth);
    if (!lexer_.accept("}"))
      word.location.fail(fmt::format("the block {} never ends", in_quotes(word.text)),
                         "close it with }");
  }

  void declaration() {
    const Token directive = lexer_.take();
    const std::string word = lower_case(directive.text);
    if (word != "declare" && word != "local")
      directive.location.fail("there is no directive " + directive.describe(),
                              "there is only #declare");
    const Token name = lexer_.take();
    if (name.kind != Token::Kind::word || find_constant(name.text))
      name.location.fail(name.describe() + " cannot be declared", "choose another name");
    expect("=", "write #declare NAME = VALUE;");
    declared_[name.text] = value().take_constant().value;
  }

  Expression value() {
    expression_ = {};
    conditional();
    const bool is_comma = lexer_.peek().is(",");
    expect(";", is_comma ? "write decimals with a point, and vectors as <1, 2, 3>"
                         : "end each property with one");
    return std::move(expression_);
  }

  // The last needs no semicolon.
  Expression formula_value() {
    expression_ = {};
    conditional();
    const Token& next = lexer_.peek();
    if (next.is(")")) next.location.fail("this ) closes nothing", "remove it");
    if (next.kind != Token::Kind::end && !lexer_.accept(";")) {
      next.location.fail("expected a sign before " + next.describe(),
                         next.is(",") ? "write decimals with a point"
                                      : "multiply with *, and end each definition with ;");
    }
    return std::move(expression_);
  }

  void call(std::string_view name, std::size_t operands, const ScriptLocation& location) {
    add({Expression::Call{find_builtin(name), operands}, location});
  }

  // A short name may stand for a long string, and each use of it is a copy.
  void add(Expression::Step step) {
    const ScriptLocation location = step.location;
    expression_.add(std::move(step));
    const Value* value = std::get_if<Value>(&expression_.steps().back().action);
    if (const auto* string = std::get_if<std::string>(value)) string_bytes_ += string->size();
    if (string_bytes_ > max_total_string_bytes)
      location.fail(
          fmt::format("the script's strings come to over {} MB", max_total_string_bytes >> 20U),
          "use fewer or shorter ones");
    if (++terms_ > max_terms)
      location.fail(
          fmt::format("the script has over {} numbers, names and signs in its values", max_terms),
          "split it");
  }

  void nested(const auto& read) {
    if (++depth_ > max_expression_depth) {
      lexer_.peek().location.fail("this expression is nested too deeply",
                                  fmt::format("keep to {} levels", max_expression_depth));
    }
    read();
    --depth_;
  }

  void conditional() {
    const ScriptLocation location = lexer_.peek().location;
    binary(1);
    if (!lexer_.accept("?")) return;
    nested([this] {
      conditional();
      expect(":", "write TEST ? THIS : THAT");
      conditional();
    });
    call("?", 3, location);
  }

  void binary(int min_precedence) {
    const ScriptLocation location = lexer_.peek().location;
    unary();
    for (int precedence = precedence_of(lexer_.peek()); precedence >= min_precedence;
         precedence = precedence_of(lexer_.peek())) {
      const Token symbol = lexer_.take();
      binary(precedence + 1);
      call(symbol.text, 2, location);
    }
  }

  void unary() {
    const ScriptLocation location = lexer_.peek().location;
    if (lexer_.peek().is("-") || lexer_.peek().is("+") || lexer_.peek().is("!")) {
      const Token symbol = lexer_.take();
      nested([this] { unary(); });
      if (!symbol.is("+")) call(symbol.is("-") ? "neg" : "!", 1, location);
      return;
    }
    nested([this] { primary(); });
    while (lexer_.accept(".")) {
      const Token part = lexer_.take();
      if (find_builtin('.' + lower_case(part.text)) == nullptr)
        part.location.fail("a vector has no part " + part.describe(), "use .x, .y or .z");
      call('.' + lower_case(part.text), 1, location);
    }
  }

  void primary() {
    const ScriptLocation before = lexer_.previous_end();
    Token token = lexer_.take();
    if (token.kind == Token::Kind::number) return add({Value(token.number), token.location});
    if (token.kind == Token::Kind::string && !lexer_.peek().is("."))
      return add({Value(std::move(token.text)), token.location});
    if (token.is_name()) return lexer_.peek().is("(") ? function(token) : identifier(token);
    if (token.is("<")) return vector(token.location);
    if (!token.is("("))
      before.fail("expected a value before " + token.describe(),
                  "give a number, a vector or a string");
    conditional();
    expect(")", "close each bracket");
  }

  // A comparison in here needs brackets, as in POV-Ray, since > ends the vector.
  void vector(const ScriptLocation& location) {
    std::size_t parts = 0;
    for (; parts == 0 || lexer_.accept(","); ++parts) binary(3);
    expect(">", "write a vector as <1, 2, 3>");
    if (parts < 2 || parts > 3)
      location.fail(fmt::format("this vector has {} parts", parts),
                    "give three, and write decimals with a point");
    call("<>", parts, location);
  }

  std::size_t operands() {
    lexer_.take();
    std::size_t count = 0;
    for (; count == 0 ? !lexer_.peek().is(")") : lexer_.accept(","); ++count) conditional();
    expect(")", "put commas between the arguments, and close the bracket");
    return count;
  }

  static void check_count(const Token& name, std::size_t count, std::size_t least,
                          std::size_t most) {
    if (count >= least && count <= most) return;
    name.location.fail(
        fmt::format("{} cannot take {}", name.describe(), counted(count, "argument")),
        fmt::format("give it {}", count < least ? least : most));
  }

  void function(const Token& name) {
    const std::string word = lower_case(name.text);
    if (word == "seed" || word == "rand") {
      check_count(name, operands(), 1, 1);
      const Operand operand = expression_.take_constant();
      return add({Value(word == "seed" ? seed(operand) : next_random(operand)), name.location});
    }
    const Builtin* builtin = name.kind == Token::Kind::word ? find_builtin(word) : nullptr;
    if (builtin == nullptr)
      name.location.fail("there is no function " + name.describe(),
                         suggest_among(word, builtin_names()));
    const std::size_t count = operands();
    check_count(name, count, builtin->least, builtin->most);
    call(word, count, name.location);
  }

  // Numbers are drawn in source order, and match POV-Ray's generator.
  double seed(const Operand& operand) {
    if (!(std::abs(operand.number()) <= INT32_MAX))
      operand.location.fail("this seed is too large", "use a lesser one");
    streams_.push_back(static_cast<std::uint32_t>(static_cast<std::int32_t>(operand.number())));
    return static_cast<double>(streams_.size() - 1);
  }

  double next_random(const Operand& stream) {
    if (!(stream.number() >= 0 && stream.number() < static_cast<double>(streams_.size())))
      stream.location.fail("this is no stream of random numbers",
                           "start one with #declare R = seed(1);");
    std::uint32_t& state = streams_[static_cast<std::size_t>(stream.number())];
    state = state * 1812433253U + 12345U;
    return state / double{UINT32_MAX};
  }

  // In "navel.x.endvalue.x", only the last x is a vector component.
  bool path_continues() const {
    if (!lexer_.peek().is(".") || !lexer_.peek(1).is_name()) return false;
    return find_builtin('.' + lower_case(lexer_.peek(1).text)) == nullptr || lexer_.peek(2).is(".");
  }

  void identifier(const Token& first) {
    Reference reference{{first.text}};
    while (path_continues()) {
      lexer_.take();
      reference.names.push_back(lexer_.take().text);
    }
    if (reference.names.size() == 1 && !variables_.contains(lower_case(first.text))) {
      if (const auto found = declared_.find(first.text); found != declared_.end())
        return add({found->second, first.location});
      if (auto constant = find_constant(lower_case(first.text)))
        return add({std::move(*constant), first.location});
    }
    reference.is_call = lexer_.peek().is("(");
    if (reference.is_call) check_count(first, operands(), 1, 1);
    add({std::move(reference), first.location});
  }

  Lexer lexer_;
  std::set<std::string> variables_;
  std::vector<Block> blocks_;
  std::map<std::string, Value> declared_;
  std::vector<std::uint32_t> streams_;
  Expression expression_;
  int depth_ = 0;
  std::size_t terms_ = 0;
  std::size_t string_bytes_ = 0;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

std::vector<Block> parse(std::string_view text, const std::string& file) {
  return Parser(text, file).read();
}

Expression parse_expression(const FormulaText& formula, std::set<std::string> variables) {
  return Parser(formula, std::move(variables)).read_expression();
}

std::vector<Statement> parse_definitions(const FormulaText& formula,
                                         std::set<std::string> variables) {
  return Parser(formula, std::move(variables)).read_definitions();
}

}  // namespace animac::adl
