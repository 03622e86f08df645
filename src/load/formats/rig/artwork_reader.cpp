#include "load/formats/rig/artwork_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/audio_feed.hpp"
#include "core/base/message_format.hpp"
#include "core/base/text.hpp"

namespace animac {
namespace {

Crop read_crop(const TomlValue& value) {
  const std::vector<TomlValue> sides = value.list();
  if (value.type() != TomlValue::Type::list) return {};
  if (sides.size() == 4) {
    const auto side = [&](std::size_t i) { return sides[i].number(0, 1).value_or(i < 2 ? 0 : 1); };
    const Crop crop{{side(0), side(1)}, {side(2), side(3)}};
    constexpr float least = 1e-3F;
    if (crop.high.x - crop.low.x >= least && crop.high.y - crop.low.y >= least) return crop;
  }
  value.error("this is not a part of a picture",
              "give its left, bottom, right and top from 0 to 1, like [0, 0, 0.5, 1]");
  return {};
}

bool can_be_modulated(const ParamSpec& row) {
  constexpr auto fields = std::to_array<std::string_view>({"r", "theta", "phi", "x", "y", "z"});
  return row.group() == "navel" ||
         (row.group() == "bone" && std::ranges::count(fields, row.field()) > 0);
}

AssetRef read_limited_ref(const TomlValue& value, std::size_t most_bytes) {
  const auto text = value.text();
  if (!text) return {};
  if (trimmed(*text).empty()) {
    value.error("this is empty", "fill it in, or take the line out");
  } else if (text->size() > most_bytes) {
    value.error(fmt::format("this is over {} bytes long", most_bytes), "shorten it");
  } else if (text->find('\0') != std::string::npos) {
    value.error("this holds a zero byte", "take it out");
  } else {
    return {*text, value.place()};
  }
  return {};
}

}  // namespace

AssetRef read_asset_ref(const TomlValue& value) {
  return read_limited_ref(value, max_asset_ref_bytes);
}

ArtworkSpec read_artwork_spec(const TomlValue& bone) {
  constexpr auto ways = std::to_array<std::string_view>({"up", "right"});
  constexpr std::size_t most_text_bytes = 8000;  // the longest text, at four to a character
  ArtworkSpec artwork_spec{.thickness = read_asset_ref(bone["thickness"]),
                           .paint = read_asset_ref(bone["paint"]),
                           .art = read_asset_ref(bone["art"]),
                           .weights = read_asset_ref(bone["weights"]),
                           .text = read_limited_ref(bone["text"], most_text_bytes),
                           .font = read_asset_ref(bone["font"]),
                           .raster = read_asset_ref(bone["raster"]),
                           .camera = read_asset_ref(bone["camera"]),
                           .crop = read_crop(bone["crop"]),
                           .along = static_cast<Along>(bone["along"].choice(ways).value_or(0))};
  if (bone["blender"].boolean().value_or(false))
    artwork_spec.blender = {"Blender", bone["blender"].place()};

  std::string_view carried;
  for (const std::string_view key : {"art", "text", "raster", "camera", "blender"}) {
    if (key == "blender" ? !artwork_spec.blender : !bone.has(key)) continue;
    if (!carried.empty()) {
      bone[key].error(fmt::format("a bone cannot carry both {} and {}", carried, key),
                      "give each a bone of its own");
    }
    carried = key;
  }
  if (!bone.has("text"))
    bone.reject_key("font", "the bone has no text for this font", "add text = \"...\"");
  if (!bone.has("art") && !bone.has("text"))
    bone.reject_key("weights", "the bone has no line art for these to move", "add art = \"FILE\"");
  if (!bone.has("raster") && !bone.has("camera"))
    bone.reject_key("crop", "the bone has no picture to crop", "add raster = \"FILE\"");
  return artwork_spec;
}

void read_warps(Rig& rig, const std::vector<TomlValue>& tables) {
  const std::vector<std::string>& names = rig.bone_names();
  std::vector<std::size_t> counts(names.size());
  for (std::size_t warp = 0; warp < tables.size(); ++warp) {
    const TomlValue value = tables[warp].required("bone", "\"head\"");
    const auto name = value.text();
    if (!name) continue;
    const auto bone = static_cast<std::size_t>(std::ranges::find(names, *name) - names.begin());
    if (bone == names.size()) {
      const auto meant = closest(*name, names);
      value.error("no bone is named " + in_quotes(*name),
                  meant ? did_you_mean(*meant) : "name the bone that wears the picture");
    } else if (++counts[bone] > max_warps_on_bone) {
      value.error(fmt::format("{} has too many warps", in_quotes(*name)),
                  fmt::format("keep to at most {} on a bone", max_warps_on_bone));
    } else {
      rig.set_warped_bone(warp, bone);
    }
  }
}

void read_modulators(Rig& rig, const std::vector<TomlValue>& tables, TargetReader& targets) {
  const ParamTable& params = rig.params();
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const TomlValue target = tables[i].required("target", "\"bone.*.r\"");
    Modulator modulator{tables[i]["input"].integer(1, max_inputs).value_or(0),
                        targets.read(target)};
    const auto invalid = std::ranges::find_if(
        modulator.targets, [&](ParamId id) { return !can_be_modulated(params.spec(id)); });
    if (invalid != modulator.targets.end()) {
      target.error(in_quotes(params.path(*invalid)) + " cannot change within a frame",
                   "name a bone's r, theta, phi, x, y or z, or the navel, or use a [[follower]]");
    }
    rig.set_modulator(i, std::move(modulator));
  }
}

}  // namespace animac
