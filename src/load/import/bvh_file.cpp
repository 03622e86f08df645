#include "load/import/bvh_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/text.hpp"
#include "load/import/bone_name.hpp"
#include "load/import/import_file.hpp"
#include "load/import/markers/c3d_file.hpp"
#include "load/text/parse_number.hpp"
#include "load/text/text_decoder.hpp"

namespace animac {
namespace {

constexpr double largest_number = 1e12;

constexpr bool ends_line(char c) { return c == '\n'; }
constexpr bool is_gap(char c) { return c == ' ' || c == '\t' || c == '\x1a'; }

// A tokenizer that tracks its line and column.
class BvhCursor {
 public:
  BvhCursor(std::string_view text, std::string file) : rest_(text), file_(std::move(file)) {}

  // Whether anything is left.
  bool skip_blanks() {
    while (skip_gaps() && ends_line(rest_[0])) {
      rest_.remove_prefix(1);
      line_start_ = rest_.data();
      ++line_;
    }
    return !rest_.empty();
  }
  bool at_line_end() { return !skip_gaps() || ends_line(rest_[0]); }

  // In lower case. A brace or a colon is a word by itself.
  std::string word() {
    skip_blanks();
    mark_ = rest_.data();
    const std::size_t size = std::max<std::size_t>(rest_.find_first_of(" \t\r\n{}:"), 1);
    return lower_case(take(size).substr(0, 40));
  }

  std::string_view name() {
    skip_gaps();
    return trimmed(take(rest_.find_first_of("\r\n{")));
  }

  void expect(std::string_view wanted) {
    if (const std::string found = word(); found != lower_case(wanted))
      throw unexpected(found, wanted);
  }

  double number() {
    skip_blanks();
    mark_ = rest_.data();
    const std::optional<double> number = take_number(rest_);
    const bool is_whole =
        rest_.empty() || is_gap(rest_[0]) || ends_line(rest_[0]) || rest_[0] == '}';
    if (number && is_whole && std::abs(*number) < largest_number) return *number;
    if (number && rest_.starts_with(','))
      throw error("there is a comma in this number",
                  "use a decimal point, and blanks between numbers");
    rest_ = {mark_, rest_.data() + rest_.size()};
    throw unexpected(word(), "a number");
  }

  bool is_on_last_line() const { return rest_.find_first_of("\r\n") == std::string_view::npos; }
  std::size_t bytes_left() const { return rest_.size(); }

  SourceLocation place() const {
    const bool is_known = mark_ != nullptr && line_start_ != nullptr && mark_ >= line_start_;
    return {file_, line_, is_known ? static_cast<int>(mark_ - line_start_) + 1 : 1};
  }
  Error error(std::string what, std::string remedy) const {
    return {place(), std::move(what), std::move(remedy)};
  }
  Error unexpected(const std::string& found, std::string_view wanted) const {
    if (found.empty()) return error("the file ends too soon", "export or copy it again");
    if (found.find("\xc2\xa0") != std::string::npos)
      return error("there is a no-break space here", "replace all such with plain ones");
    return error(fmt::format("\"{}\" does not belong here", found),
                 fmt::format("a BVH file has {} here", wanted));
  }

 private:
  bool skip_gaps() {
    while (!rest_.empty() && is_gap(rest_[0])) rest_.remove_prefix(1);
    return !rest_.empty();
  }
  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest_;
  std::string file_;
  int line_ = 1;
  const char* line_start_ = rest_.data();
  const char* mark_ = nullptr;  // the last word
};

void read_channels(BvhCursor& cursor, Capture::Joint& joint, std::size_t& columns) {
  constexpr auto words = std::to_array<std::string_view>(
      {"xposition", "yposition", "zposition", "xrotation", "yrotation", "zrotation"});
  const double count = cursor.number();
  const SourceLocation place = cursor.place();
  if (!joint.channels.empty())
    throw cursor.error("this joint has its CHANNELS already", "keep one line");
  joint.first = columns;
  for (;;) {
    BvhCursor ahead = cursor;
    const std::string word = ahead.word();
    const auto found = std::ranges::find(words, word);
    if (found == words.end() && word.ends_with("scale"))
      throw ahead.error("a channel cannot be " + word, "export only positions and rotations");
    if (found == words.end()) break;
    joint.channels.push_back(static_cast<Capture::Channel>(found - words.begin()));
    cursor = ahead;
  }
  if (count != static_cast<double>(joint.channels.size()) || count > 9) {
    throw Error(place,
                fmt::format("this counts {} channels, and names {}", count, joint.channels.size()),
                "make them agree, with names like Xposition and Zrotation");
  }
  columns += joint.channels.size();
}

void read_hierarchy(BvhCursor& cursor, Capture& capture) {
  if (cursor.word() != "hierarchy")
    throw cursor.error("this is not a BVH file", "one starts with the word HIERARCHY");
  std::vector<Capture::Joint>& joints = capture.joints;
  std::set<std::string> taken;
  for (int open = -1;;) {
    const std::string word = cursor.word();
    if (open < 0 && word == "motion" && !joints.empty()) return;
    if (open < 0 ? word == "root" : word == "joint" || word == "end") {
      if (joints.size() == max_bvh_joints)
        throw cursor.error("there are too many joints", fmt::format("keep to {}", max_bvh_joints));
      const std::string_view name = cursor.name();
      joints.push_back(
          {make_bone_name(word == "end" ? joints[open].name + "_end" : name, taken), open});
      open = static_cast<int>(joints.size()) - 1;
      cursor.expect("{");
    } else if (open >= 0 && word == "offset") {
      for (int axis = 0; axis < 3; ++axis) joints[open].offset[axis] = cursor.number();
    } else if (open >= 0 && word == "channels") {
      read_channels(cursor, joints[open], capture.columns);
    } else if (open >= 0 && word == "}") {
      open = joints[open].parent;
    } else {
      throw cursor.unexpected(
          word, open < 0 ? "ROOT or MOTION" : "OFFSET, CHANNELS, JOINT, End Site or }");
    }
  }
}

// Returns false if the file ends within the row.
bool read_row(BvhCursor& cursor, Capture& capture, bool is_last) {
  // With no line end, even its last number may have lost digits.
  if (!is_last && cursor.bytes_left() < 64 * capture.columns && cursor.is_on_last_line())
    return false;
  std::size_t count = 0;
  for (; !cursor.at_line_end(); ++count) {
    if (cursor.bytes_left() < 3 && count + 1 < capture.columns) return false;
    const double number = cursor.number();
    if (count < capture.columns) capture.numbers.push_back(static_cast<float>(number));
  }
  if (count == capture.columns) return true;
  if (BvhCursor ahead = cursor;
      count < capture.columns && !ahead.skip_blanks() && capture.frames > 0)
    return false;
  SourceLocation place = cursor.place();
  place.column = 1;
  throw Error(place,
              fmt::format("this frame has {} numbers, and the joints have {} channels", count,
                          capture.columns),
              "check each CHANNELS line, and that every frame is one line");
}

}  // namespace

Capture parse_bvh(std::string_view text, const std::string& file,
                  std::vector<Diagnostic>& warnings) {
  const std::string decoded = decode_text(text, file, {.keep_stray_bytes = true});
  BvhCursor cursor(decoded, file);
  Capture capture;
  read_hierarchy(cursor, capture);
  if (capture.columns == 0)
    throw cursor.error("no joint has any CHANNELS", "export it with its motion");

  for (const char* word : {"Frames", ":"}) cursor.expect(word);
  const double declared = cursor.number();
  if (declared < 1 || declared != std::floor(declared))
    throw cursor.error(fmt::format("a clip cannot have {} frames", declared),
                       "export it with its motion");
  for (const char* word : {"Frame", "Time", ":"}) cursor.expect(word);
  capture.frame_s = cursor.number();
  if (capture.frame_s < 1e-5 || capture.frame_s > 3600)
    throw cursor.error(fmt::format("a frame cannot last {} s", capture.frame_s),
                       "give a time like 0.0333333");

  const auto frames = static_cast<std::size_t>(declared);
  capture.numbers.reserve(std::min(frames * capture.columns, cursor.bytes_left() / 2));
  while (capture.frames < frames && cursor.skip_blanks() &&
         read_row(cursor, capture, capture.frames + 1 == frames))
    ++capture.frames;
  if (capture.frames == 0)
    throw cursor.error("the file ends before one whole frame", "export or copy it again");
  if (capture.frames < frames) {
    warnings.push_back(
        {cursor.place(),
         fmt::format("the file is cut short, with {} of its {} frames", capture.frames, frames),
         "so only those are played"});
  }
  capture.numbers.resize(capture.frames * capture.columns);
  return capture;
}

Capture read_bvh(Resources& resources, const std::filesystem::path& path,
                 std::vector<Diagnostic>& warnings) {
  if (markers::is_c3d_file(path)) {
    throw Error({path.string()}, "markers must be solved before they can be a clip",
                "import this file first, and then name its .solved.bvh file");
  }
  return parse_bvh(read_import_file(resources, path, max_bvh_megabytes), path.string(), warnings);
}

}  // namespace animac
