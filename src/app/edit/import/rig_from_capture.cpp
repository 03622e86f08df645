#include "app/edit/import/rig_from_capture.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/motion/clips/clip_player.hpp"
#include "load/formats/rig/rig_file.hpp"

namespace animac {
namespace {

struct BoneSkin {
  double r = 0;  // in the file's units
  const char* profile = "[0.7, 1, 0.95, 0.7]";
  bool shows = true;
};

class SkinLayout {
 public:
  explicit SkinLayout(const CaptureAnalysis& analysis)
      : analysis_(analysis), joints_(analysis.capture->joints), skins_(joints_.size()) {
    for (std::size_t first = 0, end = 1; end <= joints_.size(); ++end) {
      if (end < joints_.size() && joints_[end].parent >= 0) continue;
      skin_figure(std::exchange(first, end), end);
      tallest_ = std::max(tallest_, height_);
    }
  }

  struct Figure {
    Body body;
    double height;
  };

  const BoneSkin& operator[](std::size_t joint) const { return skins_[joint]; }
  double height() const { return tallest_; }
  // Many captured skeletons stop short of the top of the head.
  const std::vector<Figure>& lacking_skulls() const { return lacking_skulls_; }

  static constexpr const char* skull = "[0.45, 0.75, 0.94, 1, 0.96, 0.76, 0.2]";

 private:
  // The joints from one root up to the next.
  void skin_figure(std::size_t first, std::size_t end) {
    std::vector<Body::Node> nodes(end);
    for (std::size_t i = 0; i < end; ++i)
      nodes[i] = {i >= first ? joints_[i].name : "", joints_[i].parent, analysis_.lengths[i]};
    const Body body(nodes);
    const int root = static_cast<int>(first);
    std::vector<double> reach(end);
    for (std::size_t i = std::max(body.pelvis, root) + 1; i < end; ++i)
      reach[i] = reach[joints_[i].parent] + analysis_.lengths[i];
    height_ = 1.7 * std::max(std::ranges::max(reach), 1e-9);
    for (std::size_t i = first; i < end; ++i)
      skins_[i].r = std::min(0.16 * analysis_.lengths[i], 0.03 * height_);
    if (!body.has_legs() || !body.has_arms() || body.legs[0][2] == Body::none) return;

    height_ = 2.05 * (reach[body.legs[0][2]] - reach[body.legs[0][0]]);
    for (int i = body.pelvis; i > root; i = joints_[i].parent) skins_[i] = {.shows = false};
    skin_trunk(body);
    for (const Body::Limb& leg : body.legs) {
      skin_chain(body.pelvis, leg[0], 0.04, "[1, 1, 0.8]");
      skin_chain(leg[0], leg[1], 0.046, "[0.8, 1, 0.98, 0.86, 0.72, 0.6]");
      skin_chain(leg[1], leg[2], 0.033, "[0.8, 0.96, 1, 0.8, 0.6, 0.5]");
      cap_radius(leg[2], 0.014);
      skin_chain(leg[2], leg[3], 0.023, "[0.75, 1, 0.9, 0.65]");
    }
    for (const Body::Limb& arm : body.arms) {
      skin_chain(body.chest, arm[0], 0.03, "[1, 1, 0.85]");
      skin_chain(arm[0], arm[1], 0.028, "[0.8, 1, 1, 0.88, 0.72]");
      skin_chain(arm[1], arm[2], 0.023, "[0.82, 1, 0.88, 0.66, 0.52]");
      cap_radius(arm[2], 0);
      skin_chain(arm[2], arm[3], 0.016, "[0.7, 1, 0.9, 0.6]");
    }
  }

  void skin_chain(int from, int to, double share, const char* profile) {
    for (int i = to; from != Body::none && i > from; i = joints_[i].parent)
      skins_[i] = {analysis_.lengths[i] > 0 ? share * height_ : 0, profile};
  }

  // Limits the radius of every descendant of a joint.
  void cap_radius(int root, double share) {
    for (std::size_t i = root + 1;
         root != Body::none && i < joints_.size() && joints_[i].parent >= root; ++i)
      skins_[i].r = std::min(skins_[i].r, share * height_);
  }

  void skin_trunk(const Body& body) {
    if (body.head == Body::none)
      return skin_chain(body.pelvis, body.chest, 0.065, "[0.9, 1, 1, 0.9]");
    const int neck = std::max(joints_[body.head].parent, body.chest);
    skin_chain(body.pelvis, neck, 0.062, "[0.95, 1, 0.95]");
    skin_chain(joints_[neck].parent, neck, 0.068, "[0.9, 1, 0.9, 0.4]");
    skin_chain(neck, body.head, 0.025, "[1]");
    cap_radius(body.head, 0);
    if (body.crown == Body::none || analysis_.lengths[body.crown] < 0.09 * height_) {
      lacking_skulls_.push_back({body, height_});
    } else {
      skin_chain(body.head, body.crown, 0.053, skull);
    }
  }

  const CaptureAnalysis& analysis_;
  const std::vector<Capture::Joint>& joints_;
  std::vector<BoneSkin> skins_;
  double height_ = 0;  // of the figure being skinned
  double tallest_ = 0;
  std::vector<Figure> lacking_skulls_;
};

// Each bone's mean rotation, which becomes the rest pose for knobs and exaggeration.
std::vector<Angles> mean_angles(const CaptureAnalysis& analysis) {
  const std::vector<Capture::Joint>& joints = analysis.capture->joints;
  std::vector<Capture::Placed> placed(joints.size());
  std::vector<glm::dquat> turns(joints.size());
  std::vector<glm::dquat> sums(joints.size(), {0, 0, 0, 0});
  for (const double frame : analysis.sampled_frames()) {
    analysis.sample(frame, placed);
    for (std::size_t i = 0; i < joints.size(); ++i) {
      const int parent = joints[i].parent;
      turns[i] = placed[parent >= 0 ? parent : i].turn * analysis.basis(i);
      const glm::dquat own = parent >= 0 ? glm::conjugate(turns[parent]) * turns[i] : turns[i];
      sums[i] += own * std::copysign(1.0, glm::dot(sums[i], own));
    }
  }
  std::vector<Angles> angles(joints.size());
  std::ranges::transform(sums, angles.begin(),
                         [](const glm::dquat& sum) { return angles_for(glm::normalize(sum), {}); });
  return angles;
}

// Each joint's mean place, from the first root.
std::vector<glm::dvec3> mean_places(const CaptureAnalysis& analysis) {
  std::vector<Capture::Placed> placed(analysis.capture->joints.size());
  std::vector<glm::dvec3> means(placed.size(), glm::dvec3(0));
  const std::vector<double> frames = analysis.sampled_frames();
  for (const double frame : frames) {
    analysis.sample(frame, placed);
    for (std::size_t i = 0; i < placed.size(); ++i)
      means[i] += (placed[i].place - placed[0].place) / static_cast<double>(frames.size());
  }
  return means;
}

std::string bone_tables(const CaptureAnalysis& analysis, const SkinLayout& skins, double scale) {
  const std::vector<Capture::Joint>& joints = analysis.capture->joints;
  const std::vector<Angles> angles = mean_angles(analysis);
  const std::vector<glm::dvec3> places = mean_places(analysis);
  std::string text;
  for (std::size_t i = 0; i < joints.size(); ++i) {
    const int parent = joints[i].parent;
    text += fmt::format("\n[[bone]]\nname = {}\nfrom = {}\njoint = \"relative\"\nlength = {:.7g}\n",
                        toml_quoted(joints[i].name),
                        toml_quoted(parent >= 0 ? joints[parent].name : "navel"),
                        scale * analysis.lengths[i]);
    if (const glm::dvec3 place = scale * places[i]; parent < 0 && i > 0)
      text += fmt::format("x = {:.4f}\ny = {:.4f}\nz = {:.4f}\n", place.x, place.y, place.z);
    for (const auto& [key, degrees] :
         {std::pair("theta", angles[i].theta_deg), std::pair("phi", angles[i].phi_deg),
          std::pair("twist", angles[i].twist_deg)}) {
      if (std::abs(centred_deg(degrees)) >= 0.05)
        text += fmt::format("{} = {:.1f}\n", key, centred_deg(degrees));
    }
    if (skins[i].r > 0)
      text += fmt::format("r = {:.3g}\nprofile = {}\n", scale * skins[i].r, skins[i].profile);
    if (!skins[i].shows) text += "brightness = 0\n";
  }
  for (const auto& [body, height] : skins.lacking_skulls()) {
    const bool has_crown = body.crown != Body::none && analysis.lengths[body.crown] > 0;
    const double size = scale * height;
    text += fmt::format(
        "\n[[bone]]\nname = {}\nfrom = {}\njoint = \"relative\"\ny = {:.3g}\nlength = "
        "{:.3g}\nr = {:.3g}\nprofile = {}\n",
        toml_quoted(joints[body.head].name + " skull"),
        toml_quoted(joints[has_crown ? body.crown : body.head].name),
        has_crown ? -scale * analysis.lengths[body.crown] - 0.02 * size : -0.01 * size,
        0.135 * size, 0.053 * size, SkinLayout::skull);
  }
  return text;
}

// The bounding box of the rig over the whole clip.
std::pair<glm::dvec3, glm::dvec3> clip_bounds(
    const std::string& text, const std::shared_ptr<const CaptureAnalysis>& analysis,
    std::span<const std::string> strays) {
  TomlFile file(text, "");
  RigFile read = read_rig(file);
  const Rig& rig = read.rig;
  Clip& clip = read.motion.clips.front();
  clip.fit = retarget_clip(rig, clip, analysis);
  ClipPlayer player(rig, read.motion.clips);

  glm::dvec3 low(HUGE_VAL), high(-HUGE_VAL);
  const std::size_t frames = analysis->capture->frames;
  for (std::size_t frame = 0; frame < frames; frame += 1 + frames * rig.bones().size() / 500'000) {
    Values values = rig.rest();
    player.play(rig.rest(), {static_cast<double>(frame) * analysis->capture->frame_s}, values);
    const auto bones = pose(rig, values);
    for (std::size_t bone = 1; bone < bones.size(); ++bone) {
      if (values[param_id("bone.*.brightness", bone)] == 0 ||
          std::ranges::count(strays, rig.bone_names()[bone]) > 0)
        continue;
      const PosedBone& posed = bones[bone];
      const double r = stretched_r(values, bone);
      low = glm::min(low, glm::min(posed.start.position, posed.end.position) - r);
      high = glm::max(high, glm::max(posed.start.position, posed.end.position) + r);
    }
  }
  return low.x <= high.x ? std::pair(low, high) : std::pair(glm::dvec3(-1), glm::dvec3(1));
}

// The refresh nearest to 48 Hz that is a whole multiple or divisor of the clip's frame rate. It is
// rounded up, so that our frame never starts late.
double refresh_for(double frame_s) {
  const double times = 48 * frame_s;
  const double refresh_hz = (times >= 1 ? std::round(times) : 1 / std::round(1 / times)) / frame_s;
  return std::ceil(refresh_hz * (1 + 1e-7) * 1e5) / 1e5;
}

}  // namespace

std::string rig_playing_capture(const std::shared_ptr<const CaptureAnalysis>& analysis,
                                const std::string& clip_lines, bool in_place, double height,
                                const std::function<std::string(double scale)>& bones,
                                std::span<const std::string> strays) {
  constexpr double screen_span = 1.76;
  const auto text = [&](double scale, const glm::dvec3& place) {
    return fmt::format(
        "format = 1\n\n[clock]\nrefresh = {}\n\n[navel]\nx = {:.3f}\ny = {:.3f}\nz = "
        "{:.3f}\n\n[[clip]]\nname = \"clip\"\n{}travel = {}\n{}",
        refresh_for(analysis->capture->frame_s), place.x, place.y, place.z, clip_lines,
        in_place ? 0 : 1, bones(scale));
  };
  const double trial = 1 / height;
  const auto [low, high] = clip_bounds(text(trial, glm::dvec3(0)), analysis, strays);
  const double fit = screen_span / std::max({high.x - low.x, high.y - low.y, 1e-3});
  return text(trial * fit, (low + high) * (-fit / 2));
}

std::string rig_from_capture(const std::shared_ptr<const CaptureAnalysis>& analysis,
                             const std::string& file_line, bool in_place) {
  const SkinLayout skins(*analysis);
  return rig_playing_capture(analysis, file_line, in_place, skins.height(),
                             [&](double scale) { return bone_tables(*analysis, skins, scale); });
}

}  // namespace animac
