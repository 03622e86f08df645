#include "core/beam/mesh/mesh_drawer.hpp"

#include <glm/common.hpp>

namespace animac {
namespace {

// In a rig. Past the first, meshes are coarser; past the second, further ones are see-through.
constexpr std::size_t usual_triangles = 32'000;
constexpr std::size_t most_triangles = 128'000;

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

std::size_t MeshDrawer::max_triangles(std::span<const Choice> meshes) noexcept {
  std::size_t total = 0;
  for (const Choice& choice : meshes) total += choice.mesh->triangle_count();
  return total + std::min<std::size_t>(total, 2048);  // the near plane cuts some in two
}

MeshDrawer::Instance::Instance(const Rig& rig, const Choice& choice)
    : bone(choice.bone),
      sheet(choice.sheet),
      rest_size(mesh_size(rig, bone, rig.rest())),
      posed(*choice.mesh) {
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
      clipper_(triangles, visibility, max_edges),
      lines_(clipper_, greatest_among(meshes, &SolidMesh::corners),
             greatest_among(meshes, &SolidMesh::points)),
      graph_(max_edges),
      circuit_(max_edges),
      bands_(max_edges),
      strokes_(max_edges) {
  instances_.reserve(meshes.size());
  for (const Choice& choice : meshes) instances_.emplace_back(rig, choice);
}

void MeshDrawer::place(const Values& values, std::span<const Solid> sheets) noexcept {
  for (Instance& instance : instances_) {
    const Solid& sheet = sheets[instance.sheet];
    const auto style = as_choice<MeshStyle>(values[param_id("bone.*.mesh", instance.bone)]);
    is_mine_[instance.sheet] = style != MeshStyle::see_through ? 1 : 0;
    const bool shows = draws(instance.sheet) && sheet.on_screen() && sheet.length >= 1e-4F;
    instance.carrier = shows ? &sheet : nullptr;
    if (!shows) continue;
    const ArtLayout layout(rig_, instance.bone, sheet.length);
    instance.posed.set(Deformer(rig_, instance.bone, layout, values, scene_), {sheet, scene_});
    instance.posed.add_to(triangles_, static_cast<std::uint32_t>(instance.bone));
  }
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

  Box box{glm::vec3(1e9F), glm::vec3(-1e9F)};
  for (SolidMesh::Index i = 0; i < instance.posed.mesh().points.size(); ++i) {
    const glm::vec3 point(glm::vec2(instance.posed.on_screen(i)), instance.posed.point(i).z);
    box = {glm::min(box.low, point), glm::max(box.high, point)};
  }
  Solid& path = instance.paths[0];
  path.box = instance.posed.is_before_eye() ? box : Box{{-1, -1, -1e4F}, {1, 1, 1e4F}};
  path.scale = own.is_backdrop ? 1 : scene_.lens().magnification((box.low.z + box.high.z) / 2);
  path.brightness = instance.carrier->brightness;
}

void MeshDrawer::draw(const Values& values, const DrawStyle& style, const SampleBudget& budget,
                      float frame_samples, Drawing& drawing) noexcept {
  shading_.set(rig_, values, style.can_blank, false);
  for (Instance& instance : instances_) {
    if (instance.carrier == nullptr || instance.carrier->brightness == 0) continue;
    set_paths(values, instance);
    if (instance.paths[0].on_screen() && drawing.strokes.room() > 0)
      draw_mesh(values, style, budget.for_sheet(instance.sheet), frame_samples, instance, drawing);
  }
}

void MeshDrawer::draw_mesh(const Values& values, const DrawStyle& style, float samples,
                           float frame_samples, Instance& instance, Drawing& drawing) noexcept {
  const PosedMesh& posed = instance.posed;
  const auto bone = static_cast<std::uint32_t>(instance.bone);
  const bool is_solid = is_drawn_solid(rig_, bone, values);
  if (is_solid && style.skin == 0 && style.outline == 0) return;
  const float size = std::min(mesh_size(rig_, bone, values), 1e4F);
  MeshDetail detail(posed.mesh(), instance.rest_size, size, samples);
  detail.slice_growth *= saturate(10 * style.skin);
  if (!is_solid) detail.weight = 1;
  beside_ = 2 * detail.nearest;

  const bool is_lit =
      shading_.light != 0 || shading_.shine != 0 || shading_.rounding != 0 || shading_.slope != 0;
  clipper_.select(instance.paths[0], posed.placement(), style.hide);
  lines_.select(posed, size, is_solid && is_lit ? &shading_ : nullptr, style.hide);
  graph_.clear(detail.nearest);
  if (!posed.mesh().is_drawing) lines_.find_contours();
  keep_lines(LineKind::contour, detail.least_contour, bone);
  if (!posed.mesh().is_drawing) lines_.find_creases(detail);
  keep_lines(LineKind::crease, speck_length, bone);
  if (is_solid) {
    lines_.find_slices(detail, style.between_lines);
    keep_lines(LineKind::slice, speck_length, bone);
  } else {
    // About half of a body's edges are hidden, and take no time.
    const float hidden = posed.mesh().is_drawing || style.hide == Hide::none ? 1 : 1.6F;
    const LineArt& art = *rig_.artwork()[bone].lines;
    const ArtLayout layout(rig_, bone, instance.carrier->length);
    lines_.find_edges(art.levels[art.level_for(hidden * samples, std::min(size, 2.5F))],
                      Deformer(rig_, bone, layout, values, scene_));
    keep_lines(LineKind::crease, speck_length, bone);
  }
  if (graph_.edges().empty()) return;

  const auto display = as_choice<DepthDisplay>(values[param_id("depth.display")]);
  std::span steps =
      circuit_.find(graph_, posed.on_screen(posed.mesh().top).x, detail.stride, style.can_blank);
  if (style.can_blank) steps = bands_.sort(graph_, steps, samples, frame_samples);
  strokes_.add(graph_, steps,
               {instance.paths[0], posed.placement(), detail, style, is_solid ? style.skin : 1,
                display != DepthDisplay::flat},
               drawing);
}

// Moves the clipper's runs to the graph. Where two run together, the longer is kept.
void MeshDrawer::keep_lines(LineKind kind, float least, std::uint32_t bone) noexcept {
  Runs& visible = clipper_.visible();
  if (kind == LineKind::contour)
    std::ranges::sort(visible.runs, {},
                      [](const Runs::Run& run) { return std::pair(-run.length, run.first); });
  for (const Runs::Run& run : visible.runs) {
    if (run.length < speck_length) continue;
    if (least > 2 * speck_length) {
      keep_outline(visible.line(run), least, bone);
    } else {
      graph_.add(visible.line(run), 0, run.length + 1, kind);
    }
  }
  visible.clear();
  graph_.join_ends();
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
  }
  shrink(inner_from, along, true);
  if (kept_from < along) graph_.add(line, kept_from, along + 1, LineKind::contour);
}

}  // namespace animac
