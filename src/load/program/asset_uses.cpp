#include "load/program/asset_uses.hpp"

#include <algorithm>
#include <tuple>

namespace animac {

std::vector<AssetUse> asset_uses(const Rig& rig) {
  std::vector<AssetUse> all;
  for (std::size_t bone = 0; bone < rig.bones().size(); ++bone) {
    const ArtworkSpec& spec = rig.bones()[bone].artwork_spec;
    for (const AssetUse& asset : {AssetUse{&spec.thickness, AssetRole::thickness, bone},
                                  {&spec.paint, AssetRole::paint, bone},
                                  {&spec.raster, AssetRole::raster, bone},
                                  {&spec.art, AssetRole::art, bone},
                                  {&spec.text, AssetRole::text, bone},
                                  {&spec.camera, AssetRole::camera, bone},
                                  {&spec.blender, AssetRole::blender, bone}}) {
      if (*asset.ref) all.push_back(asset);
    }
  }
  std::ranges::sort(all, {}, [](const AssetUse& asset) {
    return std::tie(asset.ref->text, asset.bone, asset.role);
  });
  return all;
}

}  // namespace animac
