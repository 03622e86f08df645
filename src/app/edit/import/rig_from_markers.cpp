#include "app/edit/import/rig_from_markers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "app/edit/import/rig_from_capture.hpp"
#include "app/files/disk.hpp"
#include "core/base/maths.hpp"
#include "core/base/text.hpp"
#include "core/rig/angles.hpp"
#include "load/formats/rig/rig_file.hpp"
#include "load/import/bvh_file.hpp"
#include "load/import/markers/c3d_file.hpp"
#include "load/import/markers/recognition.hpp"
#include "load/import/markers/solved_clip.hpp"
#include "media/output_file.hpp"

namespace animac {
namespace {

using markers::Segment;

// A bone of the solved figure. For the two sides, `%` stands for l and r, and the rest is the
// left's.
struct SolvedBone {
  std::string_view name, parent;
  Segment start, end;  // the joints that it lies between; or twice the one whose tip it ends at
  bool is_mapped;      // since matching by body part would leave it out
  double r_m;
  std::string_view skin;
};

// The dancer's bones, and five more, so that every joint is where it was solved to be.
// clang-format off
constexpr auto solved_bones = std::to_array<SolvedBone>({
    {"hips", "navel", markers::pelvis, markers::pelvis, false, 0.13, "[1, 0.9, 0.45]\nwide = 1.2\ndeep = 0.8"},
    {"hip_%", "hips", markers::pelvis, markers::thigh_l, true, 0, ""},
    {"thigh_%", "hip_%", markers::thigh_l, markers::shin_l, false, 0.076, "[0.85, 1, 0.98, 0.86, 0.72, 0.6]"},
    {"shin_%", "thigh_%", markers::shin_l, markers::foot_l, false, 0.054, "[0.8, 0.95, 1, 0.8, 0.58, 0.48]"},
    {"foot_%", "shin_%", markers::foot_l, markers::foot_l, false, 0.036, "[0.75, 1, 0.85, 0.65, 0.3]"},
    {"waist", "navel", markers::pelvis, markers::chest, false, 0.13, "[1, 0.95, 0.8]\nwide = 1.2\ndeep = 0.8"},
    {"torso", "waist", markers::chest, markers::neck, false, 0.13, "[0.8, 0.8, 0.9, 1, 1.04, 1.04, 0.9, 0.35]\nwide = 1.2\ndeep = 0.8"},
    {"neck", "torso", markers::neck, markers::head, true, 0.042, "[1]"},
    {"head", "neck", markers::head, markers::head, true, 0.085, "[0.55, 0.85, 0.97, 1, 0.94, 0.74, 0.2]"},
    {"shoulder_%", "torso", markers::clavicle_l, markers::arm_l, true, 0.042, "[1]"},
    {"arm_%", "shoulder_%", markers::arm_l, markers::forearm_l, false, 0.046, "[0.85, 1, 1, 0.88, 0.78, 0.68]"},
    {"forearm_%", "arm_%", markers::forearm_l, markers::hand_l, false, 0.038, "[0.8, 1, 0.88, 0.66, 0.52]"},
    {"hand_%", "forearm_%", markers::hand_l, markers::hand_l, false, 0.03, "[0.65, 1, 0.85, 0.2]"},
});
// clang-format on

// The [[bone]] tables of a rig, and the `map` lines of its clip.
struct SolvedTables {
  std::string bones, map;
};

std::string direction_lines(const glm::dquat& turn) {
  const Angles angles = angles_for(turn, {});
  std::string text;
  for (const auto& [key, degrees] :
       {std::pair("theta", angles.theta_deg), std::pair("phi", angles.phi_deg),
        std::pair("twist", angles.twist_deg)}) {
    if (std::abs(centred_deg(degrees)) >= 0.005)
      text += fmt::format("{} = {:.2f}\n", key, centred_deg(degrees));
  }
  return text;
}

glm::dquat pointing_along(const glm::dvec3& way) {
  return rotation_between({0, 1, 0}, way, {0, 0, 1});
}

// `scale` is in screen units a metre. Among markers it is a dim stick figure, since skin would hide
// half of them and take the time that they need.
void add_solved_figure(const markers::Solution& solution, double scale, bool shows_markers,
                       SolvedTables& tables) {
  constexpr glm::dvec3 seat_m(0, -0.08, 0);
  const markers::Subject& subject = solution.subject;
  const markers::Posed rest(subject.stretch, markers::Pose::at_rest());
  struct BoneEnding {
    glm::dvec3 place;
    glm::dquat turn;
  };
  std::map<std::string, BoneEnding> ends{{"navel", {glm::dvec3(0), {1, 0, 0, 0}}}};

  const auto add = [&](const SolvedBone& bone, char side) {
    const auto named = [side](std::string_view pattern) {
      std::string name(pattern);
      std::ranges::replace(name, '%', side);
      return name;
    };
    const Segment from = side == 'l' ? bone.start : mirrored(bone.start);
    const Segment to = side == 'l' ? bone.end : mirrored(bone.end);
    const markers::JointSpec& joint = markers::joint_specs()[to];
    const glm::dvec3 tip = subject.size * (to == markers::pelvis ? seat_m : joint.tip);
    const glm::dvec3 way = from == to ? rest.turn[to] * tip : rest.place[to] - rest.place[from];
    const BoneEnding parent = ends.at(named(bone.parent));
    ends[named(bone.name)] = {rest.place[from] + way, pointing_along(way)};

    tables.bones += fmt::format(
        "\n[[bone]]\nname = \"{}\"\nfrom = \"{}\"\njoint = \"relative\"\nlength = {:.5g}\n{}",
        named(bone.name), named(bone.parent), scale * glm::length(way),
        direction_lines(glm::conjugate(parent.turn) * pointing_along(way)));
    if (const double back = glm::distance(parent.place, rest.place[from]); back > 1e-6)
      tables.bones += fmt::format("y = {:.5g}\n", -scale * back);
    if (shows_markers) {
      tables.bones += fmt::format("brightness = {}\n", to == markers::pelvis ? 0 : 0.3);
    } else {
      tables.bones += bone.r_m > 0 ? fmt::format("r = {:.3g}\nprofile = {}\n",
                                                 scale * subject.size * bone.r_m, bone.skin)
                                   : "brightness = 0\n";
    }
    if (bone.is_mapped || (to == markers::chest && !solution.has_upper_body)) {
      tables.map += fmt::format("map.{} = \"{}{}\"\n", named(bone.name), joint.name,
                                from == to ? "_end" : "");
    }
  };
  for (const SolvedBone& bone : solved_bones) {
    if (bone.start >= markers::chest && !solution.has_upper_body) continue;
    add(bone, 'l');
    if (bone.name.ends_with('%')) add(bone, 'r');
  }
}

// Each is a bead on the end of a dark bone. `scale` is in screen units for one of the clip's.
void add_shown_markers(const markers::Take& take, const CaptureAnalysis& analysis,
                       std::string_view root, double scale, SolvedTables& tables) {
  constexpr std::size_t joints_each = 3;  // with its End Site
  const double radius = scale * markers::clip_units_per_metre * markers::shown_marker_m / 2;
  for (std::size_t column = 0; column < take.columns(); ++column) {
    const std::size_t joint = analysis.lengths.size() - joints_each * (take.columns() - column);
    const std::string foot = markers::marker_foot_name(column), bead = markers::marker_name(column);
    tables.bones += fmt::format(
        "\n[[bone]]\nname = \"{}\"\nfrom = \"{}\"\nlength = {:.5g}\n{}brightness = 0\n"
        "\n[[bone]]\nname = \"{}\"  # {}\nlength = {:.5g}\nr = {:.3g}\nprofile = [0.2, 0.85, 1, "
        "0.85, 0.2]\n",
        foot, root, scale * analysis.lengths[joint],
        direction_lines(pointing_along(analysis.offsets[joint])), bead,
        toml_quoted(printable(take.labels[column])), scale * analysis.lengths[joint + 1], radius);
    tables.map += fmt::format("map.{0} = \"{0}\"\nmap.{1} = \"{1}\"\n", foot, bead);
  }
}

// The markers that are seen most, in the file's order.
markers::Take most_seen_markers(const markers::Take& take) {
  std::vector<std::size_t> times(take.columns()), columns(take.columns());
  std::iota(columns.begin(), columns.end(), std::size_t{0});
  for (const std::size_t column : columns) times[column] = take.times_seen(column);
  std::erase_if(columns, [&](std::size_t column) { return times[column] == 0; });
  std::ranges::sort(columns, std::greater(), [&](std::size_t i) { return std::pair(times[i], i); });
  columns.resize(std::min(columns.size(), markers::max_shown_markers));
  std::ranges::sort(columns);
  return take.with_columns(columns);
}

// The beads that go much farther from the middle than most do, such as those of reflections and of
// markers left on the floor.
std::vector<std::string> stray_beads(const markers::Take& take) {
  std::vector<float> reaches(take.columns());
  for (std::size_t frame = 0; frame < take.frames; ++frame) {
    const markers::Row row = take.row(frame);
    const glm::vec3 middle = markers::middle_of(row);
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (markers::is_seen(row[i])) reaches[i] = std::max(reaches[i], distance(row[i], middle));
    }
  }
  std::vector<float> sorted = reaches;
  std::ranges::sort(sorted);
  const float farthest = 1.5F * sorted[sorted.size() * 4 / 5];
  std::vector<std::string> names;
  for (std::size_t i = 0; i < reaches.size(); ++i) {
    if (reaches[i] > farthest) names.push_back(markers::marker_name(i));
  }
  return names;
}

// It has a name of its own, since a take often lies beside a BVH file of the same name.
std::filesystem::path solved_clip_path(const RigImportRequest& request) {
  std::filesystem::path clip = request.output;
  clip.replace_extension(".solved.bvh");
  for (int number = 2; !request.overwrite && disk().exists(clip); ++number) {
    clip = request.output;
    clip.replace_extension(fmt::format(".solved-{}.bvh", number));
  }
  return clip;
}

}  // namespace

std::string solved_from_line(const std::filesystem::path& file, const std::string& quoted) {
  return fmt::format("# Made from {}, whose checksum was {:08x}.\n", quoted, disk().hash(file));
}

std::string rig_from_markers(const std::string& file, const RigImportRequest& request,
                             std::vector<Diagnostic>& warnings) {
  if (request.output == "-")
    throw UsageError("markers make a clip as well as a rig", "give -o the name of a file");
  markers::Take take = markers::read_c3d(disk(), file, warnings);
  const bool shows_markers = request.as == "markers" || request.as == "both";
  std::optional<markers::Solution> solution;
  if (request.as != "markers") solution = markers::solve_markers(take, file, warnings);
  take = solution ? solution->markers : most_seen_markers(take);
  const std::string clip =
      solution ? markers::figure_clip(*solution, shows_markers) : markers::markers_clip(take);
  if (clip.size() > max_bvh_megabytes << 20U)
    throw Error({file}, "this take is too long to show its markers", "export a part of it");

  const auto analysis = std::make_shared<const CaptureAnalysis>(
      std::make_shared<const Capture>(parse_bvh(clip, file, warnings)),
      solution ? std::nullopt : std::optional(1));
  const auto tables_at = [&](double scale) {
    SolvedTables tables;
    if (solution) {
      add_solved_figure(*solution, scale * markers::clip_units_per_metre, shows_markers, tables);
    } else {
      tables.bones = "\n[[bone]]\nname = \"markers\"\nlength = 0\nbrightness = 0\n";
    }
    if (shows_markers)
      add_shown_markers(take, *analysis, solution ? "navel" : "markers", scale, tables);
    return tables;
  };
  const std::filesystem::path path = solved_clip_path(request);
  const std::string clip_lines = fmt::format("file = {}\n{}", toml_quoted(path.filename().string()),
                                             solution ? tables_at(1).map : "up = \"y\"\n");
  std::string rig = rig_playing_capture(
      analysis, clip_lines, request.in_place, markers::clip_units_per_metre,
      [&](double scale) { return tables_at(scale).bones; },
      solution ? std::vector<std::string>() : stray_beads(take));
  write_file(path, clip, unless_overwriting(Replace::nothing, request.overwrite));
  return rig;
}

}  // namespace animac
