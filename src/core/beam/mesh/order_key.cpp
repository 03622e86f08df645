#include "core/beam/mesh/order_key.hpp"

namespace animac {
namespace {

glm::vec2 middle_of(const LineGraph::Edge& edge) noexcept {
  return edge.from + edge.length / 2 * edge.heading;
}

}  // namespace

OrderKey::OrderKey(const LineGraph& graph, glm::vec2 start, bool can_blank,
                   PacedYield& paced) noexcept
    : goes_round_(!can_blank) {
  constexpr float leftward = 0.5F, upright = 0.15F;  // of the radius
  float length = 1e-9F, squares = 0;
  glm::vec2 mean(0);  // from the start
  for (const LineGraph::Edge& edge : graph.edges()) {
    const glm::vec2 at = middle_of(edge) - start;
    length += edge.length;
    mean += edge.length * at;
    squares += edge.length * glm::dot(at, at);
    paced.after(3);
  }
  mean /= length;
  const float radius = std::sqrt(std::max(squares / length - glm::dot(mean, mean), 1e-6F));
  up_ = glm::vec2(0, upright * radius) - mean;
  up_ /= glm::length(up_) + 1e-9F;
  centre_ = start + mean + leftward * radius * glm::vec2(-up_.y, up_.x);
  up_ /= radius;
}

float OrderKey::operator()(const LineGraph::Edge& edge) const noexcept {
  const glm::vec2 at = middle_of(edge) - centre_;
  const float height = glm::dot(at, up_), left = cross_2d(up_, at);
  // It leans, or the whole of a level line would tie.
  const float key = goes_round_ ? rough_angle(left, -height) - height / 4 : left / 8 - height / 2;
  return std::clamp(key, -2.0F, 2.0F);
}

}  // namespace animac
