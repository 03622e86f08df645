#include "core/beam/mesh/mesh_drawer.hpp"

#include <cstring>
#include <glm/common.hpp>

#include "core/base/hot.hpp"

namespace animac {
namespace {

// In a rig. Past the first, meshes are coarser; past the second, further ones are see-through.
constexpr std::size_t usual_triangles = 32'000;
constexpr std::size_t most_triangles = 128'000;

constexpr std::size_t values_between_yields = 16'384;

// How much of a line to draw, so that it grows from nothing as it passes the least length.
float grown_length(float length, float least) noexcept {
  return length * saturate((length - least) / (0.6F * least));
}

template <class Count>
std::size_t greatest_among(std::span<const MeshDrawer::Choice> meshes, Count count) {
  std::size_t most = 0;
  for (const MeshDrawer::Choice& choice : meshes)
    most = std::max(most, (choice.mesh->*count).size());
  return most;
}

}  // namespace

std::vector<MeshDrawer::Choice> MeshDrawer::choose(const Rig& rig) {
  std::vector<Choice> meshes;
  std::size_t total = 0;
  for (std::size_t bone = 0, sheet = 0; bone < rig.bones().size(); ++bone) {
    const Artwork& artwork = rig.artwork()[bone];
    if (artwork.lines && artwork.lines->solid) {
      meshes.push_back({bone, sheet, artwork.lines->solid.get()});
      total += meshes.back().mesh->triangle_count();
    }
    if (carries(artwork)) ++sheet;
  }
  for (std::size_t most = usual_triangles; total > usual_triangles && most > 0; most /= 2) {
    for (Choice& choice : meshes) {
      if (choice.mesh->triangle_count() <= most || !choice.mesh->coarser) continue;
      total -= choice.mesh->triangle_count() - choice.mesh->coarser->triangle_count();
      choice.mesh = choice.mesh->coarser.get();
    }
  }
  for (; total > most_triangles; meshes.pop_back()) total -= meshes.back().mesh->triangle_count();
  return meshes;
}

std::size_t MeshDrawer::max_packs(std::span<const Choice> meshes) noexcept {
  std::size_t total = 0;
  for (const Choice& choice : meshes) total += PackedMesh::max_triangle_packs(*choice.mesh);
  return total + std::min(total, packs_for(2048));  // the near plane cuts some triangles in two
}

MeshDrawer::Instance::Instance(const Rig& rig, const Choice& choice)
    : bone(choice.bone),
      sheet(choice.sheet),
      rest_size(mesh_size(rig, bone, rig.rest())),
      posed(*choice.mesh),
      // Even one triangle may have sides that cross the screen.
      contours(std::min(1024 + 4 * (choice.mesh->corners.size() + choice.mesh->wires.size()),
                        max_edges)) {
  constexpr float usual_size = 0.5F;  // for a mesh that grows from nothing
  if (!(rest_size > 0)) rest_size = usual_size;
  const std::vector<LineArt::Bind>& binds = rig.artwork()[bone].lines->binds;
  paths.resize(binds.size() + 1);
  surfaces.resize(paths.size());
  for (std::size_t limb = 0; limb < paths.size(); ++limb) {
    Surface& surface = surfaces[limb];
    surface.bone = limb == 0 ? bone : binds[limb - 1].bone;
    surface.is_sheet = surface.is_mesh = true;
    surface.per_length = surface.wide = surface.deep = 1;
    Solid& path = paths[limb];
    path.u = {1, 0, 0};
    path.d = {0, 1, 0};
    path.v = {0, 0, 1};
    path.own_u = {1, 0};
    path.length = 1;
    path.exists = path.shaped = true;
    path.surface = &surface;
  }
}

MeshDrawer::MeshDrawer(const Rig& rig, std::span<const Choice> meshes, const ViewScene& scene,
                       TriangleGrid& triangles, Visibility& visibility)
    : rig_(rig),
      scene_(scene),
      triangles_(triangles),
      is_mine_(rig.bones().size()),
      posed_values_(rig.rest()),
      found_(max_edges),
      clipper_(triangles, visibility, paced_, max_edges),
      lines_(clipper_, paced_, greatest_among(meshes, &SolidMesh::corners),
             greatest_among(meshes, &SolidMesh::points)),
      thinner_(max_edges, paced_),
      thinned_(max_edges),
      graph_(max_edges, paced_),
      circuit_(max_edges, paced_),
      bands_(max_edges, paced_),
      strokes_(max_edges, paced_) {
  instances_.reserve(meshes.size());
  for (const Choice& choice : meshes) instances_.emplace_back(rig, choice);
}

bool MeshDrawer::is_posed_for(const Values& values, Yield yield) const noexcept {
  bool is_same = is_posed_;
  in_runs(values.size(), values_between_yields, yield, [&](std::size_t first, std::size_t end) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): -0 may not pose as 0 does
    is_same = is_same && std::memcmp(&values[first], &posed_values_[first],
                                     (end - first) * sizeof(float)) == 0;
  });
  return is_same;
}

void MeshDrawer::place(const Values& values, const DrawStyle& style,
                       std::span<const Solid> sheets) noexcept {
  is_posed_ = false;
  for (Instance& instance : instances_) {
    const Solid& sheet = sheets[instance.sheet];
    const auto kind = as_choice<MeshStyle>(values[param_id("bone.*.mesh", instance.bone)]);
    is_mine_[instance.sheet] = kind != MeshStyle::see_through ? 1 : 0;
    const bool shows = draws(instance.sheet) && sheet.on_screen() && sheet.length >= 1e-4F;
    instance.carrier = shows ? &sheet : nullptr;
    if (!shows) continue;
    const ArtLayout layout(rig_, instance.bone, sheet.length);
    const Deformer deformer(rig_, instance.bone, layout, values, scene_);
    style.yield();
    instance.posed.set(deformer, {sheet, scene_}, style.hide, style.yield);
    instance.posed.add_to(triangles_, static_cast<std::uint32_t>(instance.bone));
    set_paths(values, instance);
  }
}

void MeshDrawer::find_contours(const Values& values, const DrawStyle& style) noexcept {
  paced_ = PacedYield(style.yield);
  shading_.set(rig_, values, style.can_blank, false);
  for (Instance& instance : instances_) {
    if (!is_lit(values, style, instance)) continue;
    select(values, style, instance, instance.contours);
    if (!instance.posed.mesh().is_drawing) lines_.find_contours();
    instance.contours.put_longest_first(paced_);
  }
  in_runs(values.size(), values_between_yields, style.yield,
          [&](std::size_t first, std::size_t end) {
            std::copy_n(&values[first], end - first, &posed_values_[first]);
          });
  is_posed_ = true;
}

void MeshDrawer::set_paths(const Values& values, Instance& instance) const noexcept {
  const Surface& own = *instance.carrier->surface;
  for (Surface& surface : instance.surfaces) {
    const auto value = [&](BoneParam param) { return values[param_id(param, surface.bone)]; };
    surface.is_backdrop = own.is_backdrop;
    surface.colour = own.colour;
    if (surface.bone != own.bone)
      surface.colour *= glm::vec3(value("bone.*.red"), value("bone.*.green"), value("bone.*.blue"));
  }

  const Box& box = instance.posed.box();
  Solid& path = instance.paths[0];
  path.box = instance.posed.is_before_eye() ? box : Box{{-1, -1, -1e4F}, {1, 1, 1e4F}};
  path.scale = own.is_backdrop ? 1 : scene_.lens().magnification((box.low.z + box.high.z) / 2);
  path.brightness = instance.carrier->brightness;
}

bool MeshDrawer::is_lit(const Values& values, const DrawStyle& style,
                        const Instance& instance) const noexcept {
  return instance.carrier != nullptr && instance.carrier->brightness != 0 &&
         instance.paths[0].on_screen() &&
         (style.skin != 0 || style.outline != 0 || !is_drawn_solid(rig_, instance.bone, values));
}

float MeshDrawer::size_of(const Values& values, const Instance& instance) const noexcept {
  return std::min(mesh_size(rig_, instance.bone, values), 1e4F);
}

// The lines that are found next are this mesh's, and go to `kept`.
void MeshDrawer::select(const Values& values, const DrawStyle& style, const Instance& instance,
                        Runs& kept) noexcept {
  const bool is_shaded =
      is_drawn_solid(rig_, instance.bone, values) &&
      (shading_.light != 0 || shading_.shine != 0 || shading_.rounding != 0 || shading_.slope != 0);
  clipper_.select(instance.paths[0], instance.posed.placement(), style.hide, kept);
  lines_.select(instance.posed, size_of(values, instance), is_shaded ? &shading_ : nullptr);
  paced_.after(100);
}

void MeshDrawer::draw(const Values& values, const DrawStyle& style, const SampleBudget& budget,
                      float frame_samples, Drawing& drawing) noexcept {
  paced_ = PacedYield(style.yield);
  for (Instance& instance : instances_) {
    if (!is_lit(values, style, instance) || drawing.strokes.room() == 0) continue;
    draw_mesh(values, style, budget.for_sheet(instance.sheet), frame_samples, instance, drawing);
    style.yield();
  }
}

void MeshDrawer::draw_mesh(const Values& values, const DrawStyle& style, float samples,
                           float frame_samples, Instance& instance, Drawing& drawing) noexcept {
  const PosedMesh& posed = instance.posed;
  const auto bone = static_cast<std::uint32_t>(instance.bone);
  const bool is_solid = is_drawn_solid(rig_, bone, values);
  const float size = size_of(values, instance);
  MeshDetail detail(posed.mesh(), instance.rest_size, size, samples);
  detail.slice_growth *= saturate(10 * style.skin);
  if (!is_solid) detail.weight = 1;
  beside_ = 2 * detail.nearest;

  select(values, style, instance, found_);
  graph_.clear(detail.nearest);
  keep_lines(instance.contours, LineKind::contour, detail.least_contour, bone);
  if (!posed.mesh().is_drawing) lines_.find_creases(detail);
  keep_lines(found_, LineKind::crease, speck_length, bone);
  found_.clear();
  if (is_solid) {
    lines_.find_slices(detail, style.between_lines);
    keep_lines(found_, LineKind::slice, speck_length, bone);
  } else {
    // About half of a body's edges are hidden, and take no time.
    const float hidden = posed.mesh().is_drawing || style.hide == Hide::none ? 1 : 1.6F;
    const LineArt& art = *rig_.artwork()[bone].lines;
    const ArtLayout layout(rig_, bone, instance.carrier->length);
    lines_.find_edges(art.levels[art.level_for(hidden * samples, std::min(size, 2.5F))],
                      Deformer(rig_, bone, layout, values, scene_));
    keep_lines(found_, LineKind::crease, speck_length, bone);
  }
  if (graph_.edges().empty()) return;

  const auto display = as_choice<DepthDisplay>(values[param_id("depth.display")]);
  const glm::vec2 top = posed.placement().lens().project(posed.point(posed.mesh().top));
  std::span steps = circuit_.find(graph_, top.x, detail.stride, style.can_blank, style.yield);
  if (style.can_blank) steps = bands_.sort(graph_, steps, samples, frame_samples);
  strokes_.add(graph_, steps,
               {instance.paths[0], posed.placement(), detail, style, is_solid ? style.skin : 1,
                display != DepthDisplay::flat},
               drawing);
}

// Adds what no bone hides to the graph. Where two contours run together, the longer is kept.
void MeshDrawer::keep_lines(const Runs& runs, LineKind kind, float least,
                            std::uint32_t bone) noexcept {
  Runs* const past_bones = clipper_.clip_by_bones(runs);
  if (past_bones != nullptr && kind == LineKind::contour) past_bones->put_longest_first(paced_);
  const Runs& visible = past_bones != nullptr ? *past_bones : runs;
  for (const Runs::Run& run : visible.runs()) {
    if (run.length < speck_length) continue;
    if (least > 2 * speck_length) {
      keep_outline(visible.line(run), least, bone);
    } else {
      graph_.add(kind == LineKind::contour ? visible.line(run) : thinned(visible.line(run)), 0,
                 run.length + 1, kind);
    }
  }
  graph_.join_ends();
}

// Once it is clipped, a line need only look right. A slice that is seen edge on needs few points.
ANIMAC_HOT MeshLine MeshDrawer::thinned(MeshLine line) noexcept {
  constexpr float most_error = 4e-4F, longest = 0.08F;
  constexpr float depth_weight = 0.1F, light_weight = 2;
  // A stroke has one limb and one light, so a change in those counts as a distance.
  const auto point = [line](std::size_t i) {
    return glm::vec4(line[i].at * glm::vec3(1, 1, depth_weight),
                     light_weight * line[i].light + static_cast<float>(line[i].limb));
  };
  thinned_.clear();
  for (const std::uint32_t i : thinner_.thin(line.size(), point, most_error, longest))
    thinned_.push_back(line[i]);
  return thinned_;
}

// Keeps what has the background on one side. The rest of a contour shrinks toward that.
void MeshDrawer::keep_outline(MeshLine line, float least, std::uint32_t bone) noexcept {
  const auto is_outline = [&](glm::vec2 from, glm::vec2 to, float length) {
    const glm::vec2 aside = glm::vec2(from.y - to.y, to.x - from.x) * (beside_ / (length + 1e-9F));
    const auto is_covered = [&](glm::vec2 at) {
      return triangles_.hides({at, -1e6F}, 0, {bone, true, false});
    };
    return !is_covered((from + to) / 2.0F + aside) || !is_covered((from + to) / 2.0F - aside);
  };
  float kept_from = 0;
  const auto shrink = [&](float from, float to, bool is_last) {
    const float lost = to - from - grown_length(to - from, least);
    if (lost <= 0) return;
    if (from == 0 && is_last) {
      if (lost < to) graph_.add(line, lost / 2, to - lost / 2, LineKind::contour);
      kept_from = to;
      return;
    }
    const float gap = from == 0 ? 0 : is_last ? to - lost : (from + to - lost) / 2;
    if (gap > kept_from) graph_.add(line, kept_from, gap, LineKind::contour);
    kept_from = gap + lost;
  };

  float along = 0;
  float inner_from = 0;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const float length = distance_2d(line[i - 1].at, line[i].at);
    if (is_outline(line[i - 1].at, line[i].at, length)) {
      shrink(inner_from, along, false);
      inner_from = along + length;
    }
    along += length;
    paced_.after(20);
  }
  shrink(inner_from, along, true);
  if (kept_from < along) graph_.add(line, kept_from, along + 1, LineKind::contour);
}

}  // namespace animac
