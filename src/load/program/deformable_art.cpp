#include "load/program/deformable_art.hpp"

#include <fmt/format.h>

#include <array>
#include <glm/matrix.hpp>
#include <map>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "core/beam/art/layout.hpp"
#include "load/import/line_file.hpp"
#include "load/import/morph.hpp"
#include "load/import/skinning.hpp"
#include "load/import/solid/solid_mesh_builder.hpp"
#include "load/text/csv_reader.hpp"

namespace animac {
namespace {

// The bones of a part share a name prefix.
std::string scope_of(const std::string& name) { return name.substr(0, name.rfind('.') + 1); }

void bind_to_bones(LineArt& art, const Rig& rig, std::size_t carrier,
                   std::span<const std::size_t> bones) {
  if (bones.empty() || bones.size() > LineArt::max_binds) {
    throw Error(fmt::format("a mesh cannot hang on {} bones", bones.size()),
                fmt::format("give it from 1 to {}, as the rig's others that have a length",
                            LineArt::max_binds));
  }
  const std::vector<PosedBone> posed = pose(rig, rig.rest());
  const ArtLayout layout(rig, carrier, static_cast<float>(stretched_length(rig.rest(), carrier)));
  const auto in_world = [&](const glm::vec3& point) {
    const SheetPoint mark = layout.mark(point * layout.scale());
    return posed[carrier].start.position +
           posed[carrier].start.axes * glm::dvec3(mark.u, mark.along, mark.v);
  };
  for (const std::size_t bone : bones) {
    const auto in_bone = [&](const glm::vec3& point) {
      return glm::vec3((in_world(point) - posed[bone].start.position) * posed[bone].start.axes);
    };
    const glm::vec3 origin = in_bone(glm::vec3(0));
    art.binds.push_back({bone,
                         {in_bone({1, 0, 0}) - origin, in_bone({0, 1, 0}) - origin,
                          in_bone({0, 0, 1}) - origin, origin},
                         static_cast<float>(stretched_length(rig.rest(), bone))});
  }
}

void bind_to_nearest(LineArt& art, const Rig& rig, std::size_t carrier, SkinnedMesh& faces) {
  std::vector<std::size_t> bones;
  const std::string scope = scope_of(rig.bones()[carrier].name);
  for (std::size_t bone = 0; bone < rig.bones().size(); ++bone) {
    const ArtworkSpec& spec = rig.bones()[bone].artwork_spec;
    if (stretched_length(rig.rest(), bone) > 0 && !spec.art && !spec.text && !spec.raster &&
        !spec.camera && !spec.blender && rig.bones()[bone].name.starts_with(scope))
      bones.push_back(bone);
  }
  bind_to_bones(art, rig, carrier, bones);
  for (LineArt::Level& level : art.levels) {
    for (const glm::vec3& point : level.points)
      level.skin_weights.push_back(auto_skin_weights(art, point));
  }
  for (const glm::vec3& point : faces.points)
    faces.skin_weights.push_back(auto_skin_weights(art, point));
}

struct GivenWeights {
  std::vector<std::size_t> bones;
  std::map<std::size_t, std::vector<float>>
      of_vertices;  // for each of those bones, or the first few
};

// The columns of the vertex, the bone and the weight, which may be in any order.
std::array<std::size_t, 3> weight_columns(CsvReader& csv) {
  csv.find_header([](std::string_view cell) { return lower_case(cell) == "vertex"; });
  const auto column_of = [&](std::string_view word) {
    for (std::size_t column = 0; column < csv.size(); ++column) {
      if (lower_case(csv[column]) == word) return column;
    }
    throw Error(csv.place(0),
                csv.size() == 0 ? "this file is empty" : "no column is named " + in_quotes(word),
                "start a table of weights with the line vertex,bone,weight");
  };
  return {column_of("vertex"), column_of("bone"), column_of("weight")};
}

GivenWeights read_weights(ByteStream file, const Rig& rig, std::size_t carrier,
                          std::size_t vertices) {
  CsvReader csv(std::move(file));
  const auto [of_vertex, of_bone, of_weight] = weight_columns(csv);
  const SourceLocation heading = csv.place(0);
  const std::string scope = scope_of(rig.bones()[carrier].name);
  std::map<std::string, std::size_t> columns;
  GivenWeights given;
  while (csv.next_row()) {
    const double vertex = csv.number(of_vertex).value_or(0);
    if (!(vertex >= 1 && vertex <= static_cast<double>(vertices)) || vertex != std::floor(vertex))
      throw Error(csv.place(of_vertex), "the mesh has no vertex " + in_quotes(csv[of_vertex]),
                  fmt::format("count them from 1 to {}", vertices));
    const double weight = csv.number(of_weight).value_or(-1);
    if (!(weight >= 0 && weight <= 1e6))
      throw Error(csv.place(of_weight), "a weight cannot be " + in_quotes(csv[of_weight]),
                  "give a number from 0 to a million");

    const auto [column, is_new] =
        columns.try_emplace(std::string(csv[of_bone]), given.bones.size());
    if (is_new) {
      auto found = std::ranges::find(rig.bone_names(), scope + column->first);
      if (found == rig.bone_names().end())
        found = std::ranges::find(rig.bone_names(), column->first);
      if (found == rig.bone_names().end())
        throw Error(csv.place(of_bone), "no bone is named " + in_quotes(csv[of_bone]),
                    printable(csv[of_bone]) == csv[of_bone]
                        ? suggest_among(csv[of_bone], rig.bone_names())
                        : "save the file as UTF-8 text");
      if (given.bones.size() == LineArt::max_binds)
        throw Error(csv.place(of_bone), "the weights name too many bones",
                    fmt::format("keep to {}", LineArt::max_binds));
      given.bones.push_back(found - rig.bone_names().begin());
    }
    if (weight < 1e-9) continue;
    std::vector<float>& weights = given.of_vertices[static_cast<std::size_t>(vertex) - 1];
    weights.resize(std::max(weights.size(), column->second + 1));
    weights[column->second] += static_cast<float>(weight);
  }
  if (given.bones.empty())
    throw Error(heading, "there are no weights under this header", "add a row like 1,hips,0.5");
  return given;
}

// A vertex with no weight is bound to the nearest bones.
void bind_as_given(LineArt& art, const Rig& rig, std::size_t carrier, const Mesh& mesh,
                   ByteStream file, SkinnedMesh& faces) {
  const GivenWeights given = read_weights(std::move(file), rig, carrier, mesh.vertices.size());
  bind_to_bones(art, rig, carrier, given.bones);
  const auto weights_of = [&](std::size_t vertex, const glm::vec3& point) {
    const auto found = given.of_vertices.find(vertex);
    return found != given.of_vertices.end() ? normalize_skin_weights(found->second)
                                            : auto_skin_weights(art, point);
  };
  const auto under = nearest_vertices(art, mesh);
  for (std::size_t i = 0; i < under.size(); ++i) {
    LineArt::Level& level = art.levels[i];
    for (std::size_t point = 0; point < under[i].size(); ++point)
      level.skin_weights.push_back(weights_of(under[i][point], level.points[point]));
  }
  for (std::size_t vertex = 0; vertex < faces.points.size(); ++vertex)
    faces.skin_weights.push_back(weights_of(vertex, faces.points[vertex]));
}

}  // namespace

std::shared_ptr<const LineArt> deformable(Resources& resources, const Rig& rig, std::size_t bone,
                                          const SourceShape& own,
                                          std::span<const SourceShape> others,
                                          const std::optional<std::filesystem::path>& weights) {
  const bool is_skinned = static_cast<bool>(rig.bones()[bone].artwork_spec.weights);
  const std::optional<Mesh> mesh =
      own.mesh ? std::optional(read_mesh(resources, *own.mesh)) : std::nullopt;
  std::vector<Mesh> alike;
  for (const SourceShape& other : others) {
    if (!mesh || !other.mesh) break;
    if (Mesh read = read_mesh(resources, *other.mesh);
        read.vertices.size() == mesh->vertices.size())
      alike.push_back(std::move(read));
  }

  LineArt art = *own.lines;
  SkinnedMesh faces;  // none if the shapes can be paired only line by line
  if (mesh && alike.size() == others.size()) {
    restore_vertices(art, *mesh);
    faces = mesh->unmerged;
    for (const Mesh& other : alike) {
      add_morph_offsets(art, *mesh, other);
      faces.shifts.push_back(vertex_shifts(*mesh, other));
    }
  } else if (weights) {
    throw Error("weights go by a mesh's vertices",
                "use an OBJ file, and blends with the same vertices, or weights = \"auto\"");
  } else {
    if (is_skinned) subdivide_lines(art);
    std::vector<const LineArt*> shapes(others.size());
    std::ranges::transform(others, shapes.begin(),
                           [](const SourceShape& other) { return other.lines.get(); });
    if (!shapes.empty()) art = build_morph(art, shapes);
    if (art.levels.empty())
      throw Error("these drawings are too detailed to morph", "simplify them");
  }
  std::ranges::transform(others, std::back_inserter(art.blends), &SourceShape::blend);
  if (weights && mesh) bind_as_given(art, rig, bone, *mesh, resources.open(*weights, 0), faces);
  if (!weights && is_skinned) bind_to_nearest(art, rig, bone, faces);
  art.solid = make_solid_mesh(faces, art.binds);
  return std::make_shared<const LineArt>(std::move(art));
}

}  // namespace animac
