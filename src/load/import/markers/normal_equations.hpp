#pragma once

#include <glm/vec3.hpp>
#include <span>
#include <vector>

namespace animac::markers {

// A linear least-squares problem. Unknowns are eliminated from the last to the first, skipping
// zeros, so a tree of joints whose children come last costs little.
class NormalEquations {
 public:
  // How far one unknown moves a point.
  struct Term {
    std::size_t unknown;
    glm::dvec3 effect;
  };

  explicit NormalEquations(std::size_t size) : size_(size), lower_(size * size), right_(size) {}

  // Forgets the unknowns from this one on.
  void clear(std::size_t first = 0);

  // Asks that a point move by `miss`.
  void add(std::span<const Term> terms, const glm::dvec3& miss, double weight);
  // Asks that an unknown be `value`.
  void add(std::size_t unknown, double value, double weight) {
    lower_[unknown * size_ + unknown] += weight;
    right_[unknown] += weight * value;
  }

  // Leaves the problem in the unknowns before `first` that remains if the others are at their best:
  // the Schur complement.
  void eliminate(std::size_t first);

  // The first `count` unknowns, once any others are eliminated. Each needs some weight. This uses
  // up the equations.
  std::vector<double> solve(std::size_t count);

 private:
  void eliminate_one(std::size_t unknown);

  std::size_t size_;
  std::vector<double> lower_, right_;
};

}  // namespace animac::markers
