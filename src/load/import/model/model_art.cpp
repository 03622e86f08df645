#include "load/import/model/model_art.hpp"

#include <fmt/format.h>

#include <glm/gtc/matrix_transform.hpp>

#include "load/import/detail_levels.hpp"
#include "load/import/model/scene_file.hpp"
#include "load/import/skinning.hpp"
#include "load/import/solid/solid_mesh_builder.hpp"
#include "load/import/solid/triangulation.hpp"

namespace animac {
namespace {

Mesh merged_mesh(const SkinnedMesh& faces) {
  const Mesh mesh = as_mesh(faces);
  return is_heavy(mesh) ? lightened(faces) : merge_close_points(mesh, 1e-5F);
}

// The wireframe was centred by its own bounds, which are not quite the model's.
LineArt wireframe_of(const SkinnedMesh& faces, const std::string& file) {
  Mesh mesh = merged_mesh(faces);
  const Bounds bounds = bounds_of(mesh.points);
  LineArt art = bounds.greatest() > 0 ? build_detail_levels(std::move(mesh)) : LineArt{};
  if (art.levels.empty())
    throw Error({file}, "this is too tangled or too fine for any frame to hold", "simplify it");
  for (LineArt::Level& level : art.levels) {
    for (glm::vec3& point : level.points) point = bounds.centre() + bounds.greatest() * point;
  }
  return art;
}

// Each point of the wireframe moves as the nearest vertex does.
void deform_wireframe(LineArt& art, const SkinnedMesh& faces) {
  const Mesh mesh{.vertices = {faces.points.begin(), faces.points.end()}};
  restore_vertices(art, mesh);
  const auto under = nearest_vertices(art, mesh);
  for (std::size_t i = 0; i < under.size(); ++i) {
    const auto pick = [&](const auto& from, auto& to) {
      for (const std::uint32_t vertex : under[i]) to.push_back(from[vertex]);
    };
    if (!faces.skin_weights.empty()) pick(faces.skin_weights, art.levels[i].skin_weights);
    for (const std::vector<glm::vec3>& shifts : faces.shifts)
      pick(shifts, art.levels[i].shifts.emplace_back());
  }
}

}  // namespace

Model read_model(Resources& resources, const std::filesystem::path& path) {
  return make_model(read_scene(resources, path), path.string());
}

void require_mesh(const Model& model, const std::string& file) {
  if (!model.mesh.triangles.empty() || !model.mesh.wires.empty()) return;
  throw Error({file}, "there is nothing to draw",
              model.animations.empty() ? "export a mesh that has faces or lines"
                                       : "export it with its skin, or name it in a [[clip]]");
}

Mesh mesh_of(const Model& model) {
  Mesh mesh = merged_mesh(model.mesh);
  for (const glm::dvec3 point : model.mesh.points)
    mesh.vertices.push_back(model.centre + model.size * point);
  mesh.centre = model.centre;
  mesh.size = model.size;
  mesh.unmerged = {model.mesh.points, model.mesh.triangles, model.mesh.wires};
  return mesh;
}

LineArt art_of(const Model& model, const std::string& file, std::vector<LineArt::Bind> binds,
               std::span<const Character::Blend> blends) {
  require_mesh(model, file);
  if (blends.size() * model.mesh.points.size() > max_morph_points) {
    throw Error(
        {file},
        fmt::format("its vertices times its blends are over the limit of {}", max_morph_points),
        "decimate it, or use fewer blends");
  }
  SkinnedMesh faces = model.mesh;
  if (binds.empty()) faces.skin_weights.clear();
  for (std::size_t i = 0; i < model.morphs.size(); ++i) {
    if (std::ranges::count(blends, i, &Character::Blend::morph) > 0) continue;
    for (const auto& [point, by] : model.morphs[i].shifts)
      faces.points[point] += model.morphs[i].weight * by;
  }
  LineArt art = wireframe_of(faces, file);
  art.extent = bounds_of(model.mesh.points).extent();
  art.binds = std::move(binds);
  for (const Character::Blend& blend : blends) {
    art.blends.push_back(blend.blend);
    std::vector<glm::vec3>& shifts = faces.shifts.emplace_back(faces.points.size(), glm::vec3(0));
    for (const auto& [point, by] : model.morphs[blend.morph].shifts) shifts[point] = by;
  }
  if (art.deforms()) deform_wireframe(art, faces);
  art.solid = make_solid_mesh(faces, art.binds);
  return art;
}

void visit_posed_points(const Model& model, std::span<const Capture::Placed> placed,
                        const std::function<void(const glm::dvec3&)>& visit) {
  std::vector<glm::dmat4> moves;
  for (const int joint : model.bound_joints) {
    glm::dmat4& move = moves.emplace_back(1);
    if (joint == Model::none) continue;
    const glm::dmat3 at_rest(model.joints[joint].rest.stretch);
    const glm::dmat3 growth = std::isnormal(glm::determinant(at_rest))
                                  ? glm::dmat3(placed[joint].stretch) * glm::inverse(at_rest)
                                  : glm::dmat3(1);
    move = glm::translate(move, placed[joint].place) * glm::mat4_cast(placed[joint].turn) *
           glm::dmat4(growth) * model.joints[joint].from_bind;
  }
  const SkinnedMesh& mesh = model.mesh;
  for (std::size_t i = 0; i < mesh.points.size(); i += 1 + mesh.points.size() / 4000) {
    const glm::dvec4 point(model.centre + model.size * glm::dvec3(mesh.points[i]), 1);
    glm::dvec4 sum(0);
    for (std::size_t n = 0; n < 4; ++n)
      sum +=
          double{mesh.skin_weights[i].weights[n]} * (moves[mesh.skin_weights[i].binds[n]] * point);
    if (glm::length(sum) < 1e15) visit(sum);
  }
}

}  // namespace animac
