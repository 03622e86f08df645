#pragma once

#include <set>

#include "load/adl/language/expression.hpp"

namespace animac::adl {

inline constexpr int max_block_depth = 16;
inline constexpr int max_expression_depth = 100;
inline constexpr std::size_t max_blocks = 320'000;
inline constexpr std::size_t max_terms = 2'000'000;
inline constexpr std::size_t max_total_string_bytes = std::size_t{64} << 20U;

// `word value;`
struct Statement {
  std::string word;
  ScriptLocation location;
  Expression value;
};

// `word name { ... }`. Blocks are numbered in the order in which they open, from 0 for the file.
struct Block {
  std::string word;
  std::string name;
  ScriptLocation location;
  std::size_t parent = 0;
  std::size_t end = 0;  // the first after it that is not inside it
  std::vector<std::size_t> children;
  std::vector<Statement> statements;
};

// Parses the grammar only, without interpreting any word. Throws Error. `file` must outlive the
// blocks.
std::vector<Block> parse(std::string_view text, const std::string& file);

// These two parse a formula, in which each of `variables` is a reference, even if it is the name of
// a constant. Variables are in lower case, and match in any.
Expression parse_expression(const FormulaText& formula, std::set<std::string> variables);
// `NAME = VALUE; ...`, where each name is a variable from then on.
std::vector<Statement> parse_definitions(const FormulaText& formula,
                                         std::set<std::string> variables);

}  // namespace animac::adl
