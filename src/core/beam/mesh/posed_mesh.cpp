#include "core/beam/mesh/posed_mesh.hpp"

#include <glm/gtc/type_ptr.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/beam/mesh/posed_mesh.cpp"
#include <hwy/foreach_target.h>  // before highway.h

#include "core/beam/mesh/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {
namespace {

HWY_INLINE Floats transformed(const glm::mat4x3& matrix, int axis, Floats x, Floats y, Floats z) {
  return hn::Add(dot(x, y, z, {matrix[0][axis], matrix[1][axis], matrix[2][axis]}),
                 all(matrix[3][axis]));
}

HWY_INLINE void get(const glm::vec4* from, Floats& x, Floats& y, Floats& z) {
  Floats unused;
  hn::LoadInterleaved4(Tag(), glm::value_ptr(*from), x, y, z, unused);
}

HWY_INLINE void put(Floats x, Floats y, Floats z, glm::vec4* to) {
  hn::StoreInterleaved4(x, y, z, all(0), Tag(), glm::value_ptr(*to));
}

// Whole points are picked, and then transposed. That is quicker than a gather for each axis.
using Picked = std::array<glm::vec4, pack_size>;

HWY_INLINE void pick(const glm::vec4* from, const PackedMesh::Indices& indices, Picked& to) {
  for (std::size_t lane = 0; lane < pack_size; ++lane) to[lane] = from[indices[lane]];
}

// The weighted sum of the areas round one of a pack's normals.
HWY_INLINE void sum_areas(std::span<const PackedMesh::FaceTerm> terms, std::size_t lane,
                          const glm::vec4* areas, glm::vec4& out) {
  const hn::CappedTag<float, 4> tag;
  for (std::size_t axis = 0; axis < 4; axis += hn::Lanes(tag)) {
    auto sum = hn::Zero(tag);
    for (const PackedMesh::FaceTerm& term : terms)
      sum = hn::MulAdd(hn::Set(tag, term.weights[lane]),
                       hn::LoadU(tag, glm::value_ptr(areas[term.triangles[lane]]) + axis), sum);
    hn::StoreU(sum, tag, glm::value_ptr(out) + axis);
  }
}

}  // namespace

// Deformer::mark, and then `to_view`.
void skin_points(const PackedMesh& mesh, const glm::vec3* blended, const glm::mat4x3* binds,
                 const glm::mat4x3& to_view, std::size_t first, std::size_t end,
                 glm::vec4* points) {
  const Floats farthest = all(SheetPlacement::farthest);
  each_vector(first, end, [&](std::size_t pack, std::size_t lane) HWY_ATTR {
    const std::size_t i = pack * pack_size + lane;
    Floats x, y, z;
    hn::LoadInterleaved3(Tag(), glm::value_ptr(blended[i]), x, y, z);
    Floats u = all(0), along = all(0), v = all(0);
    for (const PackedMesh::BindTerm& term : mesh.skin[pack]) {
      const Floats weight = load(&term.weights[lane]);
      u = hn::MulAdd(weight, transformed(binds[term.bind], 0, x, y, z), u);
      along = hn::MulAdd(weight, transformed(binds[term.bind], 1, x, y, z), along);
      v = hn::MulAdd(weight, transformed(binds[term.bind], 2, x, y, z), v);
    }
    const Mask is_near = hn::Lt(dot(u, along, v, u, along, v), hn::Mul(farthest, farthest));
    const auto placed = [&](int axis) HWY_ATTR {
      const Floats at =
          transformed(to_view, axis, hn::IfThenElseZero(is_near, u),
                      hn::IfThenElseZero(is_near, along), hn::IfThenElseZero(is_near, v));
      return clamp(at, hn::Neg(farthest), farthest);
    };
    put(placed(0), placed(1), placed(2), points + i);
  });
}

// Widens a box on the screen to hold the points.
void bound_points(const glm::vec4* points, const Lens& lens, std::size_t first, std::size_t end,
                  Box& box) {
  Floats left = all(box.low.x), bottom = all(box.low.y), back = all(box.low.z);
  Floats right = all(box.high.x), top = all(box.high.y), front = all(box.high.z);
  const auto widen = [](Floats& low, Floats& high, Floats at) HWY_ATTR {
    low = hn::Min(low, at);
    high = hn::Max(high, at);
  };
  each_vector(first, end, [&](std::size_t pack, std::size_t lane) HWY_ATTR {
    Floats x, y, z;
    get(points + pack * pack_size + lane, x, y, z);
    const Floats scale = magnification(lens, z);
    widen(left, right, hn::MulAdd(x, scale, all(lens.pan.x)));
    widen(bottom, top, hn::MulAdd(y, scale, all(lens.pan.y)));
    widen(back, front, z);
  });
  box = {{least_lane(left), least_lane(bottom), least_lane(back)},
         {greatest_lane(right), greatest_lane(top), greatest_lane(front)}};
}

// Finds each triangle's corners and its area, as a vector. Returns six times the volume that the
// closed ones add.
float measure_triangles(const PackedMesh& mesh, const glm::vec4* points, std::size_t first,
                        std::size_t end, TrianglePack* triangles, glm::vec4* areas) {
  const glm::vec3 origin = points[0];
  std::array<std::array<Picked, 3>, packs_in_run> picked;
  for (std::size_t pack = first; pack < end; ++pack) {
    for (std::size_t corner = 0; corner < 3; ++corner)
      pick(points, mesh.triangles[pack].points[corner], picked[pack - first][corner]);
  }
  Floats volume = all(0);
  each_vector(first, end, [&](std::size_t pack, std::size_t lane) HWY_ATTR {
    const PackedMesh::Triangles& from = mesh.triangles[pack];
    TrianglePack& to = triangles[pack];
    for (std::size_t corner = 0; corner < 3; ++corner) {
      Floats x, y, z;
      get(&picked[pack - first][corner][lane], x, y, z);
      store(x, &to.x[corner][lane]);
      store(y, &to.y[corner][lane]);
      store(z, &to.z[corner][lane]);
    }
    Floats x, y, z;
    area_of(to, lane, x, y, z);
    put(x, y, z, areas + pack * pack_size + lane);
    const Floats cone = dot(x, y, z, hn::Sub(load(&to.x[0][lane]), all(origin.x)),
                            hn::Sub(load(&to.y[0][lane]), all(origin.y)),
                            hn::Sub(load(&to.z[0][lane]), all(origin.z)));
    volume = hn::MulAdd(load(&from.closed[lane]), cone, volume);
  });
  return hn::GetLane(hn::SumOfLanes(Tag(), volume));
}

// SolidMesh::find_normals, and how far each faces the eye.
void sum_normals(const PackedMesh& mesh, const glm::vec4* points, const glm::vec4* areas,
                 float outward, const Lens& lens, std::size_t first, std::size_t end,
                 glm::vec4* normals, float* facings) {
  // A face that is just edge on counts as turned away, since its near edge hides its far one.
  constexpr float edge_on = 0.004F;
  std::array<Picked, packs_in_run> picked;
  for (std::size_t pack = first; pack < end; ++pack) {
    for (std::size_t lane = 0; lane < pack_size; ++lane)
      sum_areas(mesh.normals[pack], lane, areas, normals[pack * pack_size + lane]);
    pick(points, mesh.normal_points[pack], picked[pack - first]);
  }
  each_vector(first, end, [&](std::size_t pack, std::size_t lane) HWY_ATTR {
    Floats x, y, z;
    get(normals + pack * pack_size + lane, x, y, z);
    const Floats scale =
        hn::Div(all(outward), hn::Sqrt(hn::Add(dot(x, y, z, x, y, z), all(1e-36F))));
    x = hn::Mul(x, scale);
    y = hn::Mul(y, scale);
    z = hn::Mul(z, scale);
    put(x, y, z, normals + pack * pack_size + lane);

    Floats at_x, at_y, at_z;
    get(&picked[pack - first][lane], at_x, at_y, at_z);
    const Floats facing = hn::NegMulAdd(all(lens.convergence), dot(x, y, z, at_x, at_y, at_z), z);
    store(hn::Sub(facing, all(edge_on)), facings + pack * pack_size + lane);
  });
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animac {

HWY_EXPORT(skin_points);
HWY_EXPORT(bound_points);
HWY_EXPORT(measure_triangles);
HWY_EXPORT(sum_normals);

PosedMesh::PosedMesh(const SolidMesh& mesh)
    : mesh_(&mesh),
      packed_(mesh),
      blended_(mesh.points),
      points_(pack_size * packs_for(mesh.points.size())),
      triangles_(packed_.triangles.size()),
      areas_(pack_size * triangles_.size()),
      normals_(pack_size * packed_.normal_points.size()),
      facings_(normals_.size()),
      turning_(mesh.triangle_count()),
      shown_(turning_.size()) {
  blended_.resize(points_.size(), mesh.points.back());
}

void PosedMesh::set(const Deformer& deformer, const SheetPlacement& placement, Hide hide,
                    Yield yield) noexcept {
  placement_ = placement;
  if (!mesh_->shifts.empty()) blend(deformer, yield);
  place_points(deformer, yield);
  find_box(yield);
  hides_backs_ = hide != Hide::none && is_before_eye_;
  find_normals(yield);
  sort_faces(yield);
}

void PosedMesh::blend(const Deformer& deformer, Yield yield) noexcept {
  const std::size_t count = mesh_->points.size();
  std::ranges::copy(mesh_->points, blended_.begin());
  for (std::size_t blend = 0; blend < mesh_->shifts.size(); ++blend) {
    const float weight = deformer.blend_weight(blend);
    if (weight == 0) continue;
    const std::vector<glm::vec3>& shifts = mesh_->shifts[blend];
    each_sample(count, yield, [&](std::size_t i) { blended_[i] += weight * shifts[i]; });
  }
  std::ranges::fill(std::span(blended_).subspan(count), blended_[count - 1]);
}

void PosedMesh::place_points(const Deformer& deformer, Yield yield) noexcept {
  const glm::mat4x3 rigid = deformer.without_skin();
  const glm::mat4x3* const binds = mesh_->skin_weights.empty() ? &rigid : deformer.binds().data();
  const glm::mat4x3 to_view = placement_.is_affine() ? placement_.matrix() : glm::mat4x3(1);
  in_runs(packs_for(blended_.size()), 2 * packs_in_run, yield, [&](auto first, auto end) {
    HWY_DYNAMIC_DISPATCH(skin_points)(packed_, blended_.data(), binds, to_view, first, end,
                                      points_.data());
  });
  if (placement_.is_affine()) return;
  PacedYield(yield).each(points_.size(), 40, [&](std::size_t i) {
    points_[i] = {placement_({points_[i].y, points_[i].x, points_[i].z}), 0};
  });
}

void PosedMesh::find_box(Yield yield) noexcept {
  const Lens& lens = placement_.lens();
  box_ = {glm::vec3(1e9F), glm::vec3(-1e9F)};
  in_runs(packs_for(blended_.size()), 16 * packs_in_run, yield, [&](auto first, auto end) {
    HWY_DYNAMIC_DISPATCH(bound_points)(points_.data(), lens, first, end, box_);
  });
  is_before_eye_ = before_near_plane(box_.low, lens) > 0 && before_near_plane(box_.high, lens) > 0;
}

void PosedMesh::find_normals(Yield yield) noexcept {
  float volume = 0;
  in_runs(triangles_.size(), packs_in_run, yield, [&](auto first, auto end) {
    volume += HWY_DYNAMIC_DISPATCH(measure_triangles)(packed_, points_.data(), first, end,
                                                      triangles_.data(), areas_.data());
  });
  is_mirrored_ = volume < 0;
  in_runs(packed_.normal_points.size(), packs_in_run, yield, [&](auto first, auto end) {
    HWY_DYNAMIC_DISPATCH(sum_normals)
    (packed_, points_.data(), areas_.data(), is_mirrored_ ? -1 : 1, placement_.lens(), first, end,
     normals_.data(), facings_.data());
  });
}

// With no branch, since which list a face belongs in is hard to predict.
void PosedMesh::sort_faces(Yield yield) noexcept {
  std::size_t turning = 0, shown = 0;
  each_sample(packed_.faces.size(), yield, [&](std::size_t i) {
    const auto& [normals, is_closed] = packed_.faces[i];
    const float a = facings_[normals[0]], b = facings_[normals[1]], c = facings_[normals[2]];
    const float least = std::min(std::min(a, b), c), most = std::max(std::max(a, b), c);
    turning_[turning] = shown_[shown] = static_cast<Index>(i);
    turning += std::size_t{most > 0} & std::size_t{least <= 0};
    shown += std::size_t{most >= 0} | std::size_t{!(is_closed && hides_backs_)};
  });
  turning_count_ = turning;
  shown_count_ = shown;
}

void PosedMesh::add_to(TriangleGrid& grid, std::uint32_t bone) const noexcept {
  const Lens& lens = placement_.lens();
  for (std::size_t pack = 0; pack < triangles_.size(); ++pack) {
    const TrianglePack& corners = triangles_[pack];
    if (is_before_eye_) {
      grid.add(corners, packed_.triangles[pack].closed, is_mirrored_ ? -1 : 1, lens, bone);
      continue;
    }
    for (std::size_t lane = 0; lane < pack_size; ++lane) {
      const auto corner = [&](std::size_t i) {
        return glm::vec3(corners.x[i][lane], corners.y[i][lane], corners.z[i][lane]);
      };
      if (corner(0) != corner(1)) grid.add_clipped({corner(0), corner(1), corner(2)}, lens, bone);
    }
  }
}

}  // namespace animac
#endif
