#include "core/engine/lead.hpp"

#include "core/beam/speed/speed_shader.hpp"
#include "core/rig/formula.hpp"
#include "core/rig/solid_mesh.hpp"

namespace animac {
namespace {

// For a desktop core with cold caches. `bench/run callback` prints the model beside what it finds.
namespace frame_costs {

// For each sample that is traced.
constexpr double plain_sample_s = 10e-9;
constexpr double lit_sample_s = 20e-9;
constexpr double textured_sample_s = 65e-9;

constexpr std::size_t large_bones = 20;  // more are smaller, and have fewer lines each
constexpr double large_bone_s = 8.5e-6;
constexpr double small_bone_s = 2.4e-6;
constexpr double profile_point_s = 4e-6;  // in a bone of this radius, and far less in a thin one
constexpr float widest_r = 0.45F;
constexpr double most_profile_points = 32;
constexpr double line_point_s = 30e-9;
constexpr double no_z_factor = 1.4;  // on all of those

// Rays march through deformed skin. Their number goes with that of the lines, which is the root of
// the samples'. More bones than these share the screen.
constexpr double relief_s = 35e-6;
constexpr double most_in_relief = 2;
constexpr double bend_s = 7e-6;
constexpr double most_bent = 12;
constexpr float least_deformed_r = 0.04F;  // a thinner one is little more than a line

constexpr double meshes_s = 750e-6;
constexpr double triangle_s = 0.04e-6;
constexpr double mesh_sample_s = 100e-9;

constexpr double effect_sample_s = 10e-9;
constexpr double formula_sample_s = 0.6e-9;  // for each unit of a function's cost
constexpr double echo_share = 0.6;           // of the figure, for each repeat

constexpr double note_drawings = 1.2;
constexpr double chord_drawings = 2.2;  // since a chord may be struck just before a frame
constexpr double voice_sample_s = 6e-9;
constexpr double transition_factor = 1.2;

// A frame is spread so as to take this share of each callback. A dearer one takes more, and the
// lead then grows as the root of its cost. Below the least cost there is none.
constexpr double even_share = 0.05;
constexpr double dearer_s = 200e-6;
constexpr double least_s = 80e-6;

// For a plug-in. A latency has a price in a host, so it has none to save only one such buffer.
constexpr std::size_t usual_buffer = 128;
constexpr std::size_t least_latency = 2 * usual_buffer;

}  // namespace frame_costs

double samples_in_frame(double refresh_hz, const OutputSetup& setup) noexcept {
  return setup.rate_hz * setup.slow / refresh_hz;
}

double tracing_cost_s(const Rig& rig, double samples, bool can_blank) {
  using namespace frame_costs;
  const bool is_textured = std::ranges::any_of(
      rig.artwork(), [](const Artwork& art) { return art.thickness || art.paint || art.raster; });
  const bool is_lit =
      std::ranges::any_of(std::array{param_id("shade.light"), param_id("shade.shine"),
                                     param_id("shade.rounding"), param_id("shade.fog")},
                          [&](ParamId id) { return rig.rest()[id] != 0; });
  if (!is_textured && !is_lit) return samples * plain_sample_s;
  const double traced =
      can_blank ? samples
                : SpeedShader::oversampled({.length = static_cast<float>(samples)}).length;
  return traced * (is_textured ? textured_sample_s : lit_sample_s);
}

double bones_cost_s(const Rig& rig) {
  using namespace frame_costs;
  double points = 0;
  for (std::size_t bone = 0; bone < rig.bones().size(); ++bone) {
    const float r = rig.rest()[param_id("camera.zoom")] * rig.rest()[param_id("bone.*.r", bone)];
    const double size = saturate(r / widest_r);
    points += static_cast<double>(rig.bones()[bone].profile.size() - 1) * size * size;
  }
  const std::size_t large = std::min(rig.bones().size(), large_bones);
  return static_cast<double>(large) * large_bone_s +
         static_cast<double>(rig.bones().size() - large) * small_bone_s +
         std::min(points, most_profile_points) * profile_point_s;
}

double marching_cost_s(const Rig& rig, double samples) {
  using namespace frame_costs;
  double in_relief = 0;
  double bent = 0;
  for (std::size_t bone = 0; bone < rig.bones().size(); ++bone) {
    const auto value = [&](BoneParam param) { return rig.rest()[param_id(param, bone)]; };
    if (value("bone.*.r") < least_deformed_r) continue;
    in_relief += rig.artwork()[bone].thickness ? 1 : 0;
    bent += value("bone.*.bend_theta") != 0 || value("bone.*.bend_phi") != 0 ? 1 : 0;
  }
  return std::sqrt(samples) *
         (std::min(in_relief, most_in_relief) * relief_s + std::min(bent, most_bent) * bend_s);
}

double figure_cost_s(const Rig& rig, double samples, bool can_blank) {
  using namespace frame_costs;
  double triangles = 0;
  double points = 0;
  for (const Artwork& art : rig.artwork()) {
    if (art.lines && art.lines->solid) {
      triangles += static_cast<double>(art.lines->solid->triangle_count());
    } else if (art.lines && !art.lines->levels.empty()) {
      points += static_cast<double>(art.lines->levels.front().points.size());
    }
  }
  const double lines_s = tracing_cost_s(rig, samples, can_blank) + bones_cost_s(rig) +
                         std::min(points, samples) * line_point_s;
  return lines_s * (can_blank ? 1 : no_z_factor) + marching_cost_s(rig, samples) +
         (triangles > 0 ? meshes_s + triangles * triangle_s + samples * mesh_sample_s : 0);
}

double with_effects(double cost_s, const Rig& rig, double samples) {
  using namespace frame_costs;
  for (std::size_t i = 0; i < rig.effects().size(); ++i) {
    const Effect& effect = rig.effects()[i];
    if (effect.kind == EffectKind::echo) {
      const double repeats = rig.rest()[rig.params().ids<spec::effect_rows>(i)["effect.*.count"]];
      cost_s *= 1 + echo_share * std::min<double>(repeats, max_echo_repeats);
    }
    cost_s += samples * effect_sample_s;
    if (!effect.formula) continue;
    for (const Formula::Step& step : effect.formula->steps)
      cost_s += step.varies ? samples * formula_sample_s * step.function->cost : 0;
  }
  return cost_s;
}

}  // namespace

FrameCost::FrameCost(const Rig& rig, const OutputSetup& setup) {
  const double samples = samples_in_frame(rig.rest()[param_id("clock.refresh")], setup);
  figure_s_ = with_effects(figure_cost_s(rig, samples, setup.routing.can_blank()), rig, samples);
  voice_s_ = samples * frame_costs::voice_sample_s;
}

double FrameCost::seconds(const Values& values) const noexcept {
  const auto notes = as_choice<NoteMode>(values[param_id("voice.notes")]);
  if (notes == NoteMode::poly)
    return frame_costs::chord_drawings * figure_s_ + max_notes * voice_s_;
  if (notes == NoteMode::off && values[param_id("voice.pitch")] == 0) return figure_s_;
  return frame_costs::note_drawings * figure_s_ + voice_s_;
}

double FrameCost::of_transition(double one_s, double other_s) noexcept {
  return frame_costs::transition_factor * (one_s + other_s);
}

// A frame is drawn in the callbacks of its lead, and in the one that it starts in.
std::size_t lead_for(const Workload& work, const OutputSetup& setup,
                     std::size_t buffer_samples) noexcept {
  using namespace frame_costs;
  const double cost_s = std::max(work.playing_s, work.coming_s);
  if (cost_s < least_s) return 0;
  const double wanted = setup.rate_hz * std::min(cost_s, std::sqrt(cost_s * dearer_s)) / even_share;
  const double most =
      std::min(max_lead_s * setup.rate_hz, samples_in_frame(work.refresh_hz, setup));
  const auto buffer = static_cast<double>(buffer_samples);
  const double callbacks = std::min(std::round(wanted / buffer), std::floor(most / buffer));
  return static_cast<std::size_t>(std::max(callbacks - 1, 0.0)) * buffer_samples;
}

std::size_t lead_for(const Rig& rig, const OutputSetup& setup) {
  const Workload work{.playing_s = FrameCost(rig, setup).seconds(rig.rest()),
                      .refresh_hz = rig.rest()[param_id("clock.refresh")]};
  const std::size_t lead = lead_for(work, setup, frame_costs::usual_buffer);
  return lead >= frame_costs::least_latency ? lead : 0;
}

}  // namespace animac
