#include "load/import/markers/solved_clip.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "load/import/markers/recognition.hpp"

namespace animac::markers {
namespace {

class BvhWriter {
 public:
  void open(std::string_view name, const glm::dvec3& offset_m, std::string_view channels) {
    open_block(fmt::format("{} {}", indent_.empty() ? "ROOT" : "JOINT", name), offset_m);
    line(fmt::format("CHANNELS {} {}", std::ranges::count(channels, ' ') + 1, channels));
  }
  void end_site(const glm::dvec3& offset_m) {
    open_block("End Site", offset_m);
    close();
  }
  void close() {
    indent_.pop_back();
    line("}");
  }
  void start_motion(const Take& take) {
    line(fmt::format("MOTION\nFrames: {}\nFrame Time: {:.12g}", take.frames, take.frame_s));
  }

  void length(double metres) { number(clip_units_per_metre * metres); }
  void position(const glm::dvec3& metres) {
    for (int axis = 0; axis < 3; ++axis) length(metres[axis]);
  }
  // About Z, X and Y.
  void rotation(const glm::dmat3& turn) {
    number(glm::degrees(std::atan2(-turn[1][0], turn[1][1])));
    number(glm::degrees(std::asin(std::clamp(turn[1][2], -1.0, 1.0))));
    number(glm::degrees(std::atan2(-turn[0][2], turn[2][2])));
  }
  void end_frame() { text.back() = '\n'; }

  std::string text = "HIERARCHY\n";

 private:
  void line(std::string_view words) {
    fmt::format_to(back_inserter(text), "{}{}\n", indent_, words);
  }
  void number(double value) { fmt::format_to(back_inserter(text), "{:.2f} ", value); }
  void open_block(std::string_view heading, const glm::dvec3& offset_m) {
    const glm::dvec3 offset = clip_units_per_metre * offset_m;
    line(heading);
    line("{");
    indent_ += '\t';
    line(fmt::format("OFFSET {:.3f} {:.3f} {:.3f}", offset.x, offset.y, offset.z));
  }

  std::string indent_;
};

constexpr std::string_view position_channels = "Xposition Yposition Zposition";
constexpr std::string_view rotation_channels = "Zrotation Xrotation Yrotation";

void write_marker_joints(BvhWriter& out, const Take& take) {
  for (std::size_t column = 0; column < take.columns(); ++column) {
    out.open(marker_foot_name(column), {}, position_channels);
    out.open(marker_name(column), {}, "Yposition");
    out.end_site({});
    out.close();
    out.close();
  }
}

// `feet` is where each was last seen, in the root's axes.
void write_markers(BvhWriter& out, Row row, const glm::dvec3& root, const glm::dmat3& turn,
                   std::span<glm::dvec3> feet) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (is_seen(row[i]))
      feet[i] = (glm::dvec3(row[i]) - root) * turn - glm::dvec3(0, shown_marker_m / 2, 0);
    out.position(feet[i]);
    out.length(is_seen(row[i]) ? shown_marker_m : 0);
  }
}

}  // namespace

std::string marker_foot_name(std::size_t column) { return fmt::format("to_marker{}", column + 1); }
std::string marker_name(std::size_t column) { return fmt::format("marker{}", column + 1); }

std::string figure_clip(const Solution& solution, bool shows_markers) {
  const Subject& subject = solution.subject;
  const std::size_t joints = solution.has_upper_body ? segment_count : chest + 1;
  BvhWriter out;
  out.open(joint_specs()[pelvis].name, {},
           fmt::format("{} {}", position_channels, rotation_channels));
  for (std::size_t joint = 1; joint < joints; ++joint) {
    const JointSpec& spec = joint_specs()[joint];
    out.open(spec.name, joint_offset(subject.stretch, joint), rotation_channels);
    const std::size_t next_parent = joint + 1 < joints ? joint_specs()[joint + 1].parent : pelvis;
    if (next_parent != joint) out.end_site(subject.size * spec.tip);
    for (std::size_t open = joint; open != next_parent; open = joint_specs()[open].parent)
      out.close();
  }
  if (shows_markers) write_marker_joints(out, solution.markers);
  out.close();

  out.start_motion(solution.markers);
  std::vector<glm::dvec3> feet(solution.markers.columns(), glm::dvec3(0));
  for (std::size_t frame = 0; frame < solution.poses.size(); ++frame) {
    const Posed posed(subject.stretch, solution.poses[frame]);
    out.position(posed.place[pelvis]);
    out.rotation(posed.turn[pelvis]);
    for (std::size_t joint = 1; joint < joints; ++joint)
      out.rotation(glm::transpose(posed.turn[joint_specs()[joint].parent]) * posed.turn[joint]);
    if (shows_markers)
      write_markers(out, solution.markers.row(frame), posed.place[pelvis], posed.turn[pelvis],
                    feet);
    out.end_frame();
  }
  return std::move(out.text);
}

std::string markers_clip(const Take& take) {
  BvhWriter out;
  out.open("markers", {}, position_channels);
  write_marker_joints(out, take);
  out.close();
  out.start_motion(take);
  std::vector<glm::dvec3> feet(take.columns(), glm::dvec3(0));
  glm::dvec3 middle = middle_of(take.row(take.key_frames(take.frames).front()));
  for (std::size_t frame = 0; frame < take.frames; ++frame) {
    if (count_seen(take.row(frame)) > 0) middle = middle_of(take.row(frame));
    out.position(middle);
    write_markers(out, take.row(frame), middle, glm::dmat3(1), feet);
    out.end_frame();
  }
  return std::move(out.text);
}

}  // namespace animac::markers
