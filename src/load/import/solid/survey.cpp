#include "load/import/solid/survey.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <numeric>

#include "core/base/maths.hpp"
#include "load/import/solid/topology.hpp"

namespace animac {
namespace {

constexpr int survey_views = 16;

// A depth buffer of the mesh, from one of some directions that spiral round it.
class SurveyView {
 public:
  SurveyView(const SolidMesh& mesh, int view) : depths_(std::size_t{side} * side, far) {
    constexpr float golden_angle = 2.399963F;
    constexpr float steepest = 0.7F;  // models are seldom seen from right above or below
    const float rise = steepest * ((2 * static_cast<float>(view) + 1) / survey_views - 1);
    const float turn = golden_angle * static_cast<float>(view) + 0.3F;
    const float level = std::sqrt(1 - rise * rise);
    const glm::vec3 eye(level * std::sin(turn), rise, level * std::cos(turn));
    const glm::vec3 right(std::cos(turn), 0, -std::sin(turn));
    axes_ = {right, glm::cross(eye, right), eye};
    for (SolidMesh::Index i = 0; i < mesh.corners.size(); i += 3)
      fill(in_pixels(mesh.points[mesh.start_of(i)]), in_pixels(mesh.points[mesh.start_of(i + 1)]),
           in_pixels(mesh.points[mesh.start_of(i + 2)]));
  }

  const glm::vec3& eye() const { return axes_[2]; }

  float area() const {
    const auto covered = std::ranges::count_if(depths_, [](float depth) { return depth > far; });
    return static_cast<float>(covered) * pixel * pixel;
  }

  float seen_length(const glm::vec3& from, const glm::vec3& to) const {
    const glm::vec3 a = in_pixels(from), b = in_pixels(to);
    const float length = std::min(glm::distance(glm::vec2(a), glm::vec2(b)), 2.0F * side);
    const int steps = 1 + static_cast<int>(length / 4);
    float seen = 0;
    for (int i = 0; i < steps; ++i)
      seen +=
          shows(glm::mix(a, b, (static_cast<float>(i) + 0.5F) / static_cast<float>(steps))) ? 1 : 0;
    return length * pixel * seen / static_cast<float>(steps);
  }

 private:
  static constexpr int side = 192;
  static constexpr float pixel = 1.6F / side;
  static constexpr float far = -1e9F;

  glm::vec3 in_pixels(const glm::vec3& point) const { return point * axes_ / pixel + side / 2.0F; }
  static int pixel_at(float place) {
    return static_cast<int>(std::clamp(place, 0.0F, side - 2.0F));
  }
  static std::size_t index(int x, int y) { return static_cast<std::size_t>(y) * side + x; }

  bool shows(const glm::vec3& point) const {
    const int x = pixel_at(point.x), y = pixel_at(point.y);
    return point.z + 1 > std::min({depths_[index(x, y)], depths_[index(x + 1, y)],
                                   depths_[index(x, y + 1)], depths_[index(x + 1, y + 1)]});
  }

  void fill(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
    const glm::vec3 u = b - a, v = c - a;
    const float area = u.x * v.y - u.y * v.x;
    if (std::abs(area) < 1e-6F) return;
    const glm::vec3 low = glm::ceil(glm::min(a, glm::min(b, c))),
                    high = glm::max(a, glm::max(b, c));
    for (int y = pixel_at(low.y); y <= pixel_at(high.y); ++y) {
      for (int x = pixel_at(low.x); x <= pixel_at(high.x); ++x) {
        const glm::vec2 way = glm::vec2(x, y) - glm::vec2(a);
        const float s = (way.x * v.y - way.y * v.x) / area, t = (way.y * u.x - way.x * u.y) / area;
        float& depth = depths_[index(x, y)];
        if (s >= 0 && t >= 0 && s + t <= 1) depth = std::max(depth, a.z + s * u.z + t * v.z);
      }
    }
  }

  glm::mat3 axes_;
  std::vector<float> depths_;
};

bool is_contour_edge(const SolidMesh& mesh, SolidMesh::Index edge, const SurveyView& view) {
  const SolidMesh::Index twin = mesh.corners[edge].twin;
  return twin == SolidMesh::none || (glm::dot(area_at(mesh, edge), view.eye()) > 0) !=
                                        (glm::dot(area_at(mesh, twin), view.eye()) > 0);
}

float seen_contours(const SolidMesh& mesh, std::span<const glm::vec3> normals,
                    const SurveyView& view) {
  float length = 0;
  const auto facing = [&](SolidMesh::Index corner) {
    return glm::dot(normals[mesh.corners[corner].normal], view.eye());
  };
  for (SolidMesh::Index first = 0; first < mesh.corners.size(); first += 3) {
    std::array<glm::vec3, 2> cuts{};
    std::size_t count = 0;
    for (SolidMesh::Index edge = first; edge < first + 3; ++edge) {
      const float here = facing(edge), there = facing(SolidMesh::next(edge));
      if ((here > 0) != (there > 0)) cuts[count++] = place_of(mesh, {edge, here / (here - there)});
    }
    if (count == 2) length += view.seen_length(cuts[0], cuts[1]);
  }
  for (const SolidMesh::Index edge : mesh.seams) {
    if (is_contour_edge(mesh, edge, view))
      length += view.seen_length(place_of(mesh, {edge, 0}), place_of(mesh, {edge, 1}));
  }
  for (const auto& [from, to] : mesh.wires)
    length += view.seen_length(mesh.points[from], mesh.points[to]);
  return length;
}

float seen_crease(const SolidMesh& mesh, const CreaseLine& line, const SurveyView& view) {
  float length = 0;
  for (std::size_t i = 1; i < line.points.size(); ++i) {
    if (!line.is_fold || !is_contour_edge(mesh, line.points[i].edge, view))
      length +=
          view.seen_length(place_of(mesh, line.points[i - 1]), place_of(mesh, line.points[i]));
  }
  return length;
}

}  // namespace

void survey_mesh(SolidMesh& mesh, const std::vector<CreaseLine>& creases) {
  std::vector<glm::vec3> normals(mesh.normals.size());
  mesh.find_normals(mesh.points, normals);
  std::vector<float> seen(creases.size());
  for (int i = 0; i < survey_views; ++i) {
    const SurveyView view(mesh, i);
    mesh.seen_area += view.area() / survey_views;
    mesh.seen_contours += seen_contours(mesh, normals, view) / survey_views;
    for (std::size_t n = 0; n < creases.size(); ++n)
      seen[n] += seen_crease(mesh, creases[n], view) / survey_views;
  }

  std::vector<std::size_t> order(creases.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::size_t n) { return std::pair(-creases[n].strength * seen[n], n); });
  for (const std::size_t n : order) {
    // One that the survey missed may still show, in another pose or from above.
    const float seen_length = std::max(seen[n], 0.02F * creases[n].length);
    const auto first = static_cast<SolidMesh::Index>(mesh.crease_points.size());
    mesh.crease_points.insert(mesh.crease_points.end(), creases[n].points.begin(),
                              creases[n].points.end());
    mesh.creases.push_back({first, static_cast<SolidMesh::Index>(mesh.crease_points.size()),
                            creases[n].length, seen_length});
    mesh.seen_creases += seen_length;
  }
}

}  // namespace animac
