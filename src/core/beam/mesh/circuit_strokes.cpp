#include "core/beam/mesh/circuit_strokes.hpp"

#include "core/base/hot.hpp"
#include "core/beam/spacing.hpp"

namespace animac {
namespace {

// With no Z a bridge shows, so it is crossed as fast as can be done without much ringing.
Stroke bridge_stroke(const glm::vec3& from, const glm::vec3& to, float length) noexcept {
  return {Cubic::eased(from.y, to.y), Cubic::eased(from.x, to.x), Cubic::eased(from.z, to.z), 0,
          1.8F * std::cbrt(length) * saturate(length / 0.04F)};
}

// The DAC's filter cuts a corner that is taken at speed, by an amount that shimmers as the samples
// slide along. So the beam waits there for this fraction of a sample.
float corner_wait(const glm::vec2& before, const glm::vec2& after) noexcept {
  return 0.4F * positive_part(0.7F - glm::dot(before, after));
}

}  // namespace

void CircuitStrokes::count_passes(const LineGraph& graph, std::span<const Circuit::Step> steps,
                                  const Setting& setting) noexcept {
  constexpr float samples_in_jump = 9;
  constexpr float deep_step = 0.03F;
  paced_.each(steps.size(), 2,
              [&](std::size_t i) { passes_[steps[i].edge] = steps[i].is_doubled ? 2 : 1; });
  if (!setting.style.can_blank) return;

  const auto is_dark = [&](const LineGraph::Edge& edge) {
    const float rise =
        graph.nodes()[edge.nodes[0]].point.at.z - graph.nodes()[edge.nodes[1]].point.at.z;
    return edge.kind == LineKind::bridge ||
           (setting.shows_depth && edge.piece == LineGraph::none && std::abs(rise) > deep_step);
  };
  for (std::size_t first = 0, end = 0; first < steps.size(); first = std::max(end, first + 1)) {
    float length = 0;
    bool must_jump = false;
    for (end = first; end < steps.size(); ++end) {
      const LineGraph::Edge& edge = graph.edges()[steps[end].edge];
      paced_.after(5);
      if (!steps[end].is_repeat && !is_dark(edge)) break;
      length += edge.length;
      must_jump = must_jump || is_dark(edge);
    }
    if (!must_jump && length < samples_in_jump * setting.detail.stride) continue;
    for (const Circuit::Step& step : steps.subspan(first, end - first))
      passes_[step.edge] = is_dark(graph.edges()[step.edge]) ? 0 : 1;
  }
}

// Where one line passes behind another, the depth would step, and ring. Instead the far line comes
// forward over its last few samples.
void CircuitStrokes::ease_depths(const LineGraph& graph, std::span<const Circuit::Step> steps,
                                 float stride) noexcept {
  constexpr float most_in_sample = 0.25F;
  const auto most_fall = [&](const Circuit::Step& step) {
    const LineGraph::Edge& edge = graph.edges()[step.edge];
    if (!is_lit(step)) return 1e9F;
    if (edge.piece == LineGraph::none) return 0.0F;
    return most_in_sample * edge.length / (stride * static_cast<float>(passes_[step.edge]));
  };
  const auto depth_at = [&](const Circuit::Step& step, bool is_end) {
    return graph.nodes()[graph.edges()[step.edge].nodes[is_end != step.is_backward ? 1 : 0]]
        .point.at.z;
  };
  float depth = depths_[0] = steps.empty() ? 0 : depth_at(steps[0], false);
  paced_.each(steps.size(), 8, [&](std::size_t i) {
    falls_[i] = most_fall(steps[i]);
    depths_[i + 1] = depth = std::max(depth_at(steps[i], true), depth - falls_[i]);
  });
  paced_.each(steps.size(), 2, [&](std::size_t done) {
    const std::size_t i = steps.size() - 1 - done;
    depths_[i] = depth = std::max(depths_[i], depth - falls_[i]);
  });
}

ANIMAC_HOT void CircuitStrokes::add(const LineGraph& graph, std::span<const Circuit::Step> steps,
                                    const Setting& setting, Drawing& drawing) noexcept {
  constexpr float no_heading = 0.003F;  // a shorter edge may point anywhere
  const DrawStyle& style = setting.style;
  const float stride = setting.detail.stride;
  const float width = wire_width * setting.detail.weight;
  const float contour_width = width * (1 + style.outline / 2) + 2 * style.outline * style.wobble;
  count_passes(graph, steps, setting);
  ease_depths(graph, steps, stride);

  Strokes& strokes = drawing.strokes;
  std::size_t first = strokes.size();
  glm::vec2 heading(0);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Circuit::Step& step = steps[i];
    const LineGraph::Edge& edge = graph.edges()[step.edge];
    const int passes = passes_[step.edge];
    paced_.after(25);
    if (!is_lit(step)) {
      drawing.end_chain(setting.path, std::exchange(first, strokes.size()), StrokeKind::art);
      heading = glm::vec2(0);
      continue;
    }
    if (edge.length < 1e-6F) continue;
    const LinePoint& start = graph.nodes()[edge.nodes[step.is_backward ? 1 : 0]].point;
    const LinePoint& end = graph.nodes()[edge.nodes[step.is_backward ? 0 : 1]].point;
    const glm::vec3 from = setting.placement.in_scene({glm::vec2(start.at), depths_[i]});
    const glm::vec3 to = setting.placement.in_scene({glm::vec2(end.at), depths_[i + 1]});

    // With no Z, only time can dim a line. Light is left to the shade pass, as it is on bones.
    const float outline = edge.kind == LineKind::slice ? 0 : style.outline;
    const float level = std::max({setting.skin, outline, 1e-6F});
    const float gain = std::max(setting.skin * (start.light + end.light) / 2, outline);
    const MeshLook look{1 - (style.can_blank ? gain : gain / level), start.limb, outline > 0};
    if (edge.kind == LineKind::bridge) {
      (strokes.append() = bridge_stroke(from, to, edge.length)).look = look;
      heading = glm::vec2(0);
      continue;
    }
    const float breadth = (edge.kind == LineKind::slice ? slice_weight * width : contour_width) *
                          (style.can_blank ? 1 : level);
    const auto add_stroke = [&](const glm::vec3& until, float length, float min_samples) {
      strokes.append() = {Cubic::line(from.y, until.y),
                          Cubic::line(from.x, until.x),
                          Cubic::line(from.z, until.z),
                          length * breadth,
                          min_samples,
                          look};
    };
    if (edge.length > no_heading) {
      const glm::vec2 before =
          std::exchange(heading, step.is_backward ? -edge.heading : edge.heading);
      const float wait = before == glm::vec2(0) ? 0 : corner_wait(before, heading);
      if (wait > 0) add_stroke(from, wait * std::min(stride, 0.025F), 0);
    }
    add_stroke(to, edge.length / static_cast<float>(passes), edge.length / (4 * stride));
  }
  drawing.end_chain(setting.path, first, StrokeKind::art);
}

}  // namespace animac
