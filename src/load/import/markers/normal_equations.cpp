#include "load/import/markers/normal_equations.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

namespace animac::markers {

void NormalEquations::clear(std::size_t first) {
  std::ranges::fill(std::span(lower_).subspan(first * size_), 0.0);
  std::ranges::fill(std::span(right_).subspan(first), 0.0);
}

void NormalEquations::add(std::span<const Term> terms, const glm::dvec3& miss, double weight) {
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const glm::dvec3 effect = weight * terms[i].effect;
    right_[terms[i].unknown] += glm::dot(effect, miss);
    for (const Term& other : terms.first(i + 1)) {
      const auto [column, row] = std::minmax(terms[i].unknown, other.unknown);
      lower_[row * size_ + column] += glm::dot(effect, other.effect);
    }
  }
}

void NormalEquations::eliminate_one(std::size_t unknown) {
  const double* pivot = &lower_[unknown * size_];
  for (std::size_t i = 0; i < unknown; ++i) {
    if (pivot[i] == 0) continue;
    const double factor = pivot[i] / pivot[unknown];
    double* row = &lower_[i * size_];
    for (std::size_t j = 0; j <= i; ++j) row[j] -= factor * pivot[j];
    right_[i] -= factor * right_[unknown];
  }
}

void NormalEquations::eliminate(std::size_t first) {
  for (std::size_t unknown = size_; unknown-- > first;) eliminate_one(unknown);
}

std::vector<double> NormalEquations::solve(std::size_t count) {
  for (std::size_t unknown = count; unknown-- > 0;) eliminate_one(unknown);
  std::vector<double> solution(count);
  for (std::size_t i = 0; i < count; ++i) {
    const double* row = &lower_[i * size_];
    double rest = right_[i];
    for (std::size_t j = 0; j < i; ++j) rest -= row[j] * solution[j];
    solution[i] = rest / row[i];
  }
  return solution;
}

}  // namespace animac::markers
