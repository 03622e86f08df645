#pragma once

#include <span>
#include <vector>

#include "load/import/svg/display_list.hpp"

namespace animac::svg {

// The pixels whose centres a shape covers, within a window.
class Region {
 public:
  struct Run {
    int left, right;  // `right` is exclusive
  };
  struct Window {
    int left, top, right, bottom;
  };

  Region(const Shape& shape, const Window& window);

  int top() const { return top_; }
  int bottom() const { return top_ + static_cast<int>(starts_.size()) - 1; }
  std::span<const Run> row(int y) const;
  bool contains(const glm::vec3& point) const;

  void intersect(const Region& other);

 private:
  int top_;
  std::vector<Run> runs_;
  std::vector<std::size_t> starts_{0};  // of each row in `runs_`, and of the end
};

}  // namespace animac::svg
