#include "app/edit/import/rig_from_model.hpp"

#include <fmt/format.h>

#include <numeric>

#include "app/edit/import/starter_rigs.hpp"
#include "core/base/text.hpp"
#include "core/control/control.hpp"
#include "core/rig/angles.hpp"
#include "load/import/bone_name.hpp"
#include "load/import/model/bones.hpp"
#include "load/import/model/model_art.hpp"
#include "load/text/toml/file.hpp"

namespace animac {
namespace {

constexpr double modelled_r = 0.1;
constexpr double character_pitch_deg = 6;

struct ModelClip {
  CaptureAnalysis analysis;
  bool travels;
};

// A walk that covers ground would leave the figure a speck, so it is played on the spot.
std::vector<ModelClip> clips_of(const Model& model, bool in_place) {
  const glm::dvec3 home = home_of(model);
  std::vector<ModelClip> clips;
  for (std::size_t i = 0; i < std::min(model.animations.size(), max_clips); ++i) {
    CaptureAnalysis analysis(std::make_shared<const Capture>(capture_of(model, i)));
    const bool strays = analysis.body.has_legs() &&
                        std::ranges::any_of(analysis.sampled_frames(), [&](double frame) {
                          return glm::distance(analysis.path_at(frame), home) > 0.75 * model.size;
                        });
    clips.push_back({std::move(analysis), !in_place && !strays});
  }
  return clips;
}

struct ModelFraming {
  glm::dvec3 middle, extent;
  double scale;
};

// Keeps it on the screen at rest and through every clip, from any side.
ModelFraming frame_model(const Model& model, std::span<const ModelClip> clips) {
  constexpr double reach_on_screen = 0.9;
  constexpr std::size_t poses_in_clip = 32;
  const glm::dvec3 home = home_of(model);
  std::vector<Capture::Placed> placed(model.joints.size());
  const auto visit_all = [&](const std::function<void(const glm::dvec3&)>& visit) {
    std::ranges::transform(model.joints, placed.begin(), &Model::Joint::rest);
    visit_posed_points(model, placed, visit);
    for (const auto& [analysis, travels] : clips) {
      const std::size_t frames = analysis.capture->frames;
      const std::size_t poses = std::min(frames, std::max(poses_in_clip, 512 / clips.size()));
      for (std::size_t i = 0; i <= poses; ++i) {
        const double frame = static_cast<double>(i * frames) / static_cast<double>(poses);
        analysis.sample(frame, placed);
        const glm::dvec3 shift = travels ? glm::dvec3(0) : home - analysis.path_at(frame);
        for (Capture::Placed& joint : placed) joint.place += shift;
        visit_posed_points(model, placed, visit);
      }
    }
  };
  Bounds bounds;
  visit_all([&](const glm::dvec3& point) { bounds.add(point); });
  const glm::dvec3 middle = bounds.centre();
  const double pitch = radians(character_pitch_deg);
  double reach = 1e-3 * model.size;
  visit_all([&](const glm::dvec3& point) {
    const double out = std::hypot(point.x - middle.x, point.z - middle.z);
    reach = std::max({reach, out, std::abs(point.y - middle.y) + out * std::sin(pitch)});
  });
  return {middle, bounds.extent(), reach_on_screen / reach};
}

// The default map has a MIDI channel for each of the first bones. A body's are in the order of the
// shipped figures', and any left go to the bones with the most skin.
std::vector<std::size_t> main_bones_first(const Model& model, std::span<const ModelBone> bones) {
  const Body body = body_of(model);
  int waist = body.chest;
  while (waist != Body::none && model.joints[waist].parent > body.pelvis)
    waist = model.joints[waist].parent;
  std::vector<int> joints{waist, body.head};
  for (const Body::Limb& arm : body.arms) joints.insert(joints.end(), arm.begin(), arm.end() - 1);
  joints.push_back(body.pelvis);
  for (const Body::Limb& leg : body.legs) joints.insert(joints.end(), leg.begin(), leg.end() - 1);

  std::vector<std::size_t> order(bones.size());
  std::iota(order.begin(), order.end(), 0);
  const auto rank = [&](std::size_t bone) {
    const int joint = bones[bone].moves;
    return joint == Model::none ? std::ssize(joints)
                                : std::ranges::find(joints, joint) - joints.begin();
  };
  std::ranges::sort(order, {}, [&](std::size_t bone) {
    const int joint = bones[bone].moves;
    return std::tuple(rank(bone), joint == Model::none ? 1.0 : -model.joints[joint].area, bone);
  });
  const auto others =
      order.begin() + std::min<std::ptrdiff_t>(std::ssize(order), any_channel.size());
  std::ranges::sort(order.begin(), others, {},
                    [&](std::size_t bone) { return std::pair(rank(bone), bone); });
  std::sort(others, order.end());
  return order;
}

std::string place_lines(const glm::dvec3& place) {
  std::string lines;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(place[axis]) >= 5e-6)
      lines += fmt::format("{} = {:.5f}\n", "xyz"[axis], place[axis]);
  }
  return lines;
}

// A straight joint may have any theta, and this one makes phi bend it to the front.
std::string angle_lines(const glm::dquat& turn, bool is_limb) {
  Angles angles = angles_for(turn, {});
  if (std::abs(angles.phi_deg) < 0.005) {
    const double theta_deg = is_limb ? 90 : 0;
    angles = {theta_deg, 0, angles.theta_deg + angles.twist_deg - theta_deg};
  }
  std::string lines;
  for (const auto& [key, degrees] :
       {std::pair("theta", angles.theta_deg), std::pair("phi", angles.phi_deg),
        std::pair("twist", angles.twist_deg)}) {
    const double rounded = std::round(100 * centred_deg(degrees)) / 100;
    if (rounded != 0) lines += fmt::format("{} = {}\n", key, rounded);
  }
  return lines;
}

std::string joint_tables(const Model& model, double scale) {
  const std::vector<ModelBone> bones = bones_of(model);
  std::string text;
  for (std::size_t count = 0; const std::size_t index : main_bones_first(model, bones)) {
    const ModelBone& bone = bones[index];
    const bool is_limb = bone.moves != Model::none;
    std::string note = is_limb ? "turns " + model.joints[bone.moves].name : "";
    if (++count <= any_channel.size()) note = fmt::format("MIDI channel {} {}", count, note);
    const bool is_root = bone.parent == navel;
    text += fmt::format(
        "\n[[bone]]{}{}\nname = {}\nfrom = {}\njoint = \"relative\"\nlength = {:.6g}\n{}{}",
        note.empty() ? "" : "  # ", trimmed(note), toml_quoted(bone.name),
        toml_quoted(is_root ? "navel" : bones[bone.parent].name), scale * bone.length,
        place_lines(scale * bone.offset),
        angle_lines(is_root ? bone.turn : conjugate(bones[bone.parent].turn) * bone.turn, is_limb));
    if (is_limb) text += fmt::format("r = {}\n", modelled_r);
    text += "brightness = 0\n";
  }
  return text;
}

std::size_t blend_count(const Model& model) {
  return std::min({model.morphs.size(), max_blends, max_morph_points / model.mesh.points.size()});
}

std::string blend_tables(const Model& model, const std::string& bone) {
  std::string text;
  for (const Model::Morph& morph : std::span(model.morphs).first(blend_count(model))) {
    text += fmt::format("\n[[blend]]\nname = {0}\nbone = {1}\nmorph = {0}\n",
                        toml_quoted(morph.name), toml_quoted(bone));
    if (morph.weight != 0) text += fmt::format("weight = {}\n", morph.weight);
  }
  return text;
}

std::string clip_tables(const Model& model, std::span<const ModelClip> clips,
                        const std::string& file) {
  std::string text;
  for (std::size_t i = 0; i < clips.size(); ++i) {
    text += fmt::format("\n[[clip]]\nname = {0}\nfile = {1}\nanimation = {0}\nweight = {2}\n{3}",
                        toml_quoted(model.animations[i].name), file, i == 0 ? 1 : 0,
                        clips[i].travels ? "" : "travel = 0\n");
  }
  return text;
}

}  // namespace

std::string rig_from_model(Resources& resources, const std::string& file, const std::string& name,
                           bool in_place, std::vector<Diagnostic>& warnings) {
  const Model model = read_model(resources, file);
  require_mesh(model, file);
  warnings.insert(warnings.end(), model.warnings.begin(), model.warnings.end());
  for (const std::string& buffer : model.files) resources.note_input(buffer);
  if (model.animations.size() > max_clips) {
    warnings.push_back({SourceLocation{file},
                        fmt::format("only its first {} animations are clips", max_clips),
                        "to play another, change a clip's `animation`"});
  }
  if (model.morphs.size() > blend_count(model)) {
    warnings.push_back({SourceLocation{file}, "only its first morph targets are blends",
                        "export fewer, or decimate it"});
  }
  const std::vector<ModelClip> clips = clips_of(model, in_place);
  if (model.joints.empty()) {
    return mesh_rig(art_of(model, file), "art = " + name + '\n') + blend_tables(model, "model") +
           clip_tables(model, clips, name);
  }

  std::set<std::string> taken;
  for (const Model::Joint& joint : model.joints) taken.insert({joint.name, joint.tip_name});
  const std::string wearer = make_bone_name("model", taken);
  const auto [middle, extent, scale] = frame_model(model, clips);
  const float height = bounds_of(model.mesh.points).extent().y;
  const double length = scale * model.size * (height > 1e-3F ? height : 1);
  const bool is_long =
      extent.z > 1.5 * std::max(extent.x, extent.y);  // a beast says little head on
  return fmt::format(
      "# A character. Each bone is named after the joint at its end, and turns the one at its "
      "start.\n"
      "format = 1\n\n[camera]\nyaw = {}\npitch = {}\n\n[navel]\n{}{}{}{}\n"
      "[[bone]]  # wears the skin\nname = {}\nfrom = \"navel\"\nart = {}\nweights = \"own\"\n"
      "length = {:.6g}\n{}r = {}  # a bone with this r is as thick as modelled\n",
      is_long ? -55 : -15, character_pitch_deg, place_lines(-scale * middle),
      clip_tables(model, clips, name), blend_tables(model, wearer), joint_tables(model, scale),
      toml_quoted(wearer), name, length,
      place_lines(scale * model.centre - glm::dvec3(0, length / 2, 0)), modelled_r);
}

}  // namespace animac
