#include "core/beam/skin/ribs.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "core/base/maths.hpp"

namespace animac {
namespace {

constexpr auto last_rib = static_cast<float>(Spine::cells);

std::size_t cell_at(float place) noexcept {
  return static_cast<std::size_t>(saturate(place / last_rib) * (last_rib - 1e-3F));
}

glm::vec3 centre_at(std::span<const Rib> ribs, float place) noexcept {
  const std::size_t cell = cell_at(place);
  return glm::mix(ribs[cell].centre, ribs[cell + 1].centre, place - static_cast<float>(cell));
}

// Rotates the previous rib's axes by the shortest rotation that brings d to `heading`.
void carry(const Rib& last, const glm::vec3& heading, Rib& rib) noexcept {
  const float agreement = 1 + glm::dot(last.d, heading);
  const bool doubles_back = agreement < 1e-3F;
  const glm::vec3 between = doubles_back ? glm::vec3(0) : (last.d + heading) / agreement;
  rib.d = heading;
  rib.u = last.u - glm::dot(heading, last.u) * between;
  rib.v = last.v - glm::dot(heading, last.v) * between;
}

}  // namespace

void build_ribs(const Spine& spine, const glm::dmat3& to_view, const Solid& solid,
                std::span<Rib> ribs) noexcept {
  const glm::dmat3 scale = double{solid.length} * to_view * glm::transpose(spine.start_axes());
  const Spine::Points points = spine.points();
  for (std::size_t i = 0; i < ribs.size(); ++i)
    ribs[i].centre = solid.start + glm::vec3(scale * points[i]);

  // A rib leans into a corner from a radius away, as a mitre does, or the ribs would cross.
  const float lean = std::clamp(1.2F * solid.widest / solid.length * last_rib, 1.0F, last_rib / 5);
  Rib last{solid.start, solid.u, solid.d, solid.v};
  for (std::size_t i = 0; i < ribs.size(); ++i) {
    const auto place = static_cast<float>(i);
    const float each_way = std::max(std::min({lean, place, last_rib - place}), 0.5F);
    const glm::vec3 chord = centre_at(ribs, place + each_way) - centre_at(ribs, place - each_way);
    const float length = glm::length(chord);
    carry(last, length > 1e-7F ? chord / length : last.d, ribs[i]);
    last = ribs[i];
  }
}

Rib rib_at(const Solid& solid, float s) noexcept {
  const std::span<const Rib> ribs = solid.surface->ribs;
  if (ribs.empty()) return {solid.start + s * solid.length * solid.d, solid.u, solid.d, solid.v};
  const std::size_t cell = cell_at(s * last_rib);
  const float share = s * last_rib - static_cast<float>(cell);
  const Rib& a = ribs[cell];
  const Rib& b = ribs[cell + 1];
  return {glm::mix(a.centre, b.centre, share), glm::mix(a.u, b.u, share), glm::mix(a.d, b.d, share),
          glm::mix(a.v, b.v, share)};
}

void flatten(Solid& solid, std::span<Rib> ribs, const Lens& lens, float depth) noexcept {
  const float shrink = 1 / lens.magnification(depth);
  const auto press = [&](glm::vec3& centre, glm::vec3& u, glm::vec3& d, glm::vec3& v) {
    centre = {(glm::vec2(centre) - lens.pan) * shrink, depth};
    for (glm::vec3* axis : {&u, &d, &v}) *axis = {glm::vec2(*axis) * shrink, 0};
  };
  press(solid.start, solid.u, solid.d, solid.v);
  for (Rib& rib : ribs) press(rib.centre, rib.u, rib.d, rib.v);
}

}  // namespace animac
