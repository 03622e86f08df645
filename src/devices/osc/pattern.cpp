#include "devices/osc/pattern.hpp"

#include <algorithm>
#include <vector>

namespace animac {
namespace {

// `set` is what stands between the square brackets. A dash at either end of it is only a dash.
bool is_in_set(std::string_view set, char letter) {
  const bool negated = set.starts_with('!');
  if (negated) set.remove_prefix(1);
  while (!set.empty()) {
    const std::size_t length = set.size() >= 3 && set[1] == '-' ? 3 : 1;
    if (letter >= set.front() && letter <= set[length - 1]) return !negated;
    set.remove_prefix(length);
  }
  return negated;
}

// The pattern's first character or bracket. Empty if the bracket is left open.
std::string_view first_term(std::string_view pattern) {
  if (pattern.front() != '[' && pattern.front() != '{') return pattern.substr(0, 1);
  return pattern.substr(0, pattern.find(pattern.front() == '[' ? ']' : '}') + 1);
}

std::string_view inside(std::string_view bracket) { return bracket.substr(1, bracket.size() - 2); }

bool fits(std::string_view term, char letter) {
  if (term.front() == '[') return is_in_set(inside(term), letter);
  return term.front() == '?' || term.front() == letter;
}

// Marks each place in `part` at which the term can end, if it begins at `from`.
void mark_ends(std::string_view term, std::string_view part, std::size_t from,
               std::vector<bool>& ends) {
  if (term.front() == '*') {
    for (std::size_t i = from; i < ends.size() && !ends[i]; ++i) ends[i] = true;
  } else if (term.front() == '{') {
    const std::string_view choices = inside(term);
    for (std::size_t start = 0; start <= choices.size();) {
      const std::string_view choice = choices.substr(start, choices.find(',', start) - start);
      if (part.substr(from).starts_with(choice)) ends[from + choice.size()] = true;
      start += choice.size() + 1;
    }
  } else if (from < part.size() && fits(term, part[from])) {
    ends[from + 1] = true;
  }
}

}  // namespace

// Follows every way of matching at once. Backtracking would take for ever over "*a*a*a*a*a*b".
bool osc_matches(std::string_view pattern, std::string_view part) {
  if (pattern.find_first_of("?*[{") == std::string_view::npos) return pattern == part;
  std::vector<bool> reached(part.size() + 1);
  std::vector<bool> next;
  reached.front() = true;
  while (!pattern.empty()) {
    const std::string_view term = first_term(pattern);
    if (term.empty()) return false;
    pattern.remove_prefix(term.size());
    next.assign(reached.size(), false);
    for (std::size_t from = 0; from < reached.size(); ++from) {
      if (reached[from]) mark_ends(term, part, from, next);
    }
    reached.swap(next);
    if (std::ranges::count(reached, true) == 0) return false;
  }
  return reached.back();
}

}  // namespace animac
