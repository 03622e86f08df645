#include "core/beam/profiles.hpp"

#include <numeric>

#include "core/base/maths.hpp"

namespace animac {
namespace {

std::vector<float> resampled(std::span<const float> profile, std::size_t cells) {
  std::vector<float> points(cells + 1);
  const std::size_t last = profile.size() - 1;
  for (std::size_t i = 0; i <= cells; ++i) {
    const std::size_t before = i * last / cells;
    points[i] = mix(profile[before], profile[std::min(before + 1, last)],
                    static_cast<float>(i * last % cells) / static_cast<float>(cells));
  }
  return points;
}

}  // namespace

Profiles::Profiles(const Rig& rig) : own_(rig.bones().size()) {
  std::ranges::transform(rig.bones(), own_.begin(), &Bone::profile);
  // A grid that has every corner of each, if that is not too fine.
  constexpr std::size_t most_cells = 96;
  std::vector<std::size_t> cells(own_.size());
  for (const auto& [bone, profile, art, morph] : rig.blend_shapes()) {
    if (profile.empty()) continue;
    if (cells[bone] == 0) blended_.push_back(bone);
    const std::size_t so_far = std::max(cells[bone], own_[bone].size() - 1);
    const std::size_t its = std::max<std::size_t>(profile.size() - 1, 1);
    cells[bone] = std::max({std::min(std::lcm(so_far, its), most_cells), so_far, its});
  }
  for (const std::size_t bone : blended_) own_[bone] = resampled(own_[bone], cells[bone]);

  for (std::size_t blend = 0; blend < rig.blend_shapes().size(); ++blend) {
    const auto& [bone, profile, art, morph] = rig.blend_shapes()[blend];
    if (profile.empty()) continue;
    std::vector<float> by = resampled(profile, cells[bone]);
    std::ranges::transform(by, own_[bone], by.begin(), std::minus());
    shifts_.push_back({bone, rig.params().ids<spec::blend_rows>(blend).first, std::move(by)});
  }
  now_ = own_;
}

void Profiles::blend(const Values& values) noexcept {
  for (const std::size_t bone : blended_) std::ranges::copy(own_[bone], now_[bone].begin());
  for (const auto& [bone, weight, by] : shifts_) {
    for (std::size_t i = 0; i < by.size(); ++i) now_[bone][i] += values[weight] * by[i];
  }
  for (const std::size_t bone : blended_) {
    for (float& point : now_[bone]) point = std::max(point, 0.0F);
  }
}

}  // namespace animac
