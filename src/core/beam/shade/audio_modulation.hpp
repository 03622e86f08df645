#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/beam/drawing.hpp"
#include "core/beam/skin/surface.hpp"

namespace animac {

// How the traced samples relate to the card's, at whose rate the sounds are.
struct Oversampling {
  float factor = 1;
  std::size_t card_samples = 0;
};

// Audio-rate modulation: moves each sample to where it would be if the audio at that instant were
// added to the parameters. Visibility was computed earlier, on the unmodulated figure.
class AudioModulation {
 public:
  static constexpr int most_inherited = 16;  // modulated bones above one that can move it

  // `rig` must outlive this.
  AudioModulation(const Rig& rig, std::size_t max_samples);

  void set(const Values& values, const ViewScene& scene, std::span<const float* const> sounds,
           Oversampling oversampling) noexcept;
  bool is_on() const noexcept { return active_ != 0; }

  // Each takes the samples of one chain, from `first` in the frame. R changes positions on the
  // bone, and the other targets change points in view space.
  void modulate_radius(const Chain& chain, std::size_t first, std::size_t size, float* radius,
                       float* angle) noexcept;
  void modulate_points(const Surface& surface, std::size_t first, std::size_t size, float* x,
                       float* y, float* z) noexcept;

 private:
  using Set = std::uint32_t;  // of modulators
  static constexpr int none = -1;

  struct Hinge {
    Set r = 0, theta = 0, phi = 0;
    std::array<Set, 3> offset{};

    glm::vec3 pivot;
    glm::mat3 axes;  // that its angles and offset are measured in
    glm::vec3 phi_axis;
    glm::vec3 heading;  // of the bone
    int above = none;   // its nearest modulated ancestor
    // If a joint between them is absolute, this bone follows only this point of the ancestor, and
    // does not rotate.
    std::optional<glm::vec3> hook;

    bool moves() const noexcept { return (theta | phi | offset[0] | offset[1] | offset[2]) != 0; }
  };

  std::span<const float> sum(Set set, std::size_t first, std::size_t size) noexcept;
  void turn(Set set, const glm::vec3& pivot, const glm::vec3& axis, std::size_t first,
            std::span<glm::vec3> points) noexcept;
  void swell(const Hinge& joint, std::size_t first, std::span<glm::vec3> points) noexcept;
  void slide(const Hinge& joint, std::size_t first, std::span<glm::vec3> points) noexcept;

  const Rig& rig_;
  std::vector<Hinge> joints_;  // none without modulators
  Hinge navel_;
  Set active_ = 0;
  float zoom_ = 1;
  std::array<float, max_modulators> depths_{};
  std::span<const float* const> sounds_;
  Oversampling oversampling_;
  std::vector<float> sum_;
  std::vector<glm::vec3> points_;
};

}  // namespace animac
