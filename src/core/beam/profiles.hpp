#pragma once

#include <span>
#include <vector>

#include "core/rig/rig.hpp"

namespace animac {

// Each bone's profile in this frame: its own, moved toward those of its blends.
class Profiles {
 public:
  // `rig` must outlive this.
  explicit Profiles(const Rig& rig);

  void blend(const Values& values) noexcept;

  // Its address and size never change.
  std::span<const float> operator[](std::size_t bone) const noexcept { return now_[bone]; }
  std::span<const std::size_t> blended() const noexcept { return blended_; }

 private:
  struct Shift {
    std::size_t bone;
    ParamId weight;
    std::vector<float> by;
  };

  std::vector<std::vector<float>> own_, now_;
  std::vector<std::size_t> blended_;
  std::vector<Shift> shifts_;
};

}  // namespace animac
