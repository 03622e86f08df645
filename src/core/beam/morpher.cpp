#include "core/beam/morpher.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "core/base/maths.hpp"
#include "core/beam/speed/retimer.hpp"

namespace animac {
namespace {

constexpr float melted_share = 0.006F;  // of the path: the time constant half way
constexpr float most_growth = 1.5F;

// Where a drawing's points are, and how far they spread.
class Spread {
 public:
  void add(glm::vec2 point) noexcept {
    sum_ += point;
    squares_ += glm::dot(point, point);
    low_ = glm::min(low_, point);
    high_ = glm::max(high_, point);
    ++count_;
  }

  glm::vec2 centre() const noexcept { return sum_ / count_; }
  float radius() const noexcept {
    return std::sqrt(std::max(squares_ / count_ - glm::dot(centre(), centre()), 1e-8F));
  }
  // How many times as large it could be about its centre, and stay on the screen.
  float room() const noexcept {
    const glm::vec2 middle = centre();
    const glm::vec2 room = glm::min((1.0F - middle) / glm::max(high_ - middle, 1e-4F),
                                    (1.0F + middle) / glm::max(middle - low_, 1e-4F));
    return std::min(room.x, room.y);
  }

 private:
  glm::vec2 sum_{0}, low_{1}, high_{-1};
  float squares_ = 0;
  float count_ = 0;
};

// One pole each way round the loop, so that nothing is delayed.
void smooth_loop(std::span<glm::vec4> loop, float width) noexcept {
  const float kept = width / (1 + width);
  const std::size_t lead_in = std::min(static_cast<std::size_t>(12 * width) + 2, loop.size());
  for (int pass = 0; pass < 2; ++pass) {
    glm::vec4 state = loop[loop.size() - lead_in];
    for (const glm::vec4& point : loop.last(lead_in)) state = animac::mix(point, state, kept);
    for (glm::vec4& point : loop) point = state = animac::mix(point, state, kept);
    std::ranges::reverse(loop);
  }
}

void mix_colours(const Samples& from, float share, std::size_t count, Samples& to) noexcept {
  if (!from.tinted && !to.tinted) return;
  for (const auto colour : {&Samples::red, &Samples::green, &Samples::blue}) {
    for (std::size_t i = 0; i < count; ++i)
      (to.*colour)[i] =
          mix(from.tinted ? (from.*colour)[i] : 1, to.tinted ? (to.*colour)[i] : 1, share);
  }
  to.tinted = true;
}

}  // namespace

void Morpher::morph(const Samples& from, const Blend& blend, std::size_t count,
                    Samples& to) noexcept {
  const std::span<glm::vec4> points = std::span(points_).first(count);
  Spread first, second, mixed;
  for (std::size_t i = 0; i < count; ++i) {
    first.add({from.x[i], from.y[i]});
    second.add({to.x[i], to.y[i]});
    points[i] = animac::mix(Retimer::point_of(from, i), Retimer::point_of(to, i), blend.share);
  }
  const float midway = 4 * blend.share * (1 - blend.share);
  if (blend.melts) smooth_loop(points, melted_share * midway * midway * static_cast<float>(count));

  // Two unlike paths partly cancel, which would make the picture small and its sound quiet.
  for (const glm::vec4& point : points) mixed.add(glm::vec2(point));
  const float wanted = mix(first.radius(), second.radius(), blend.share) / mixed.radius();
  const float growth = std::clamp(std::min(wanted, mixed.room()), 1.0F, most_growth) * blend.size;
  const glm::vec2 centre = mixed.centre();
  for (std::size_t i = 0; i < count; ++i) {
    const glm::vec2 place = centre + growth * (glm::vec2(points[i]) - centre);
    to.x[i] = place.x;
    to.y[i] = place.y;
    to.depth[i] = points[i].z;
    to.z[i] = points[i].w;
  }
  mix_colours(from, blend.share, count, to);
}

}  // namespace animac
