#include "load/import/obj_file.hpp"

#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <span>
#include <sstream>

#include "load/import/solid/triangulation.hpp"
#include "load/text/parse_number.hpp"
#include "load/text/text_decoder.hpp"
#include "load/text/words.hpp"

namespace animac {
namespace {

constexpr std::size_t max_obj_corners = 6'000'000;
constexpr std::string_view blanks = " \t\f\v\x1a";

std::string_view take_word(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(blanks));
  text.remove_prefix(word.size());
  return word;
}

// Microsoft's C library writes a NaN or an infinity as 1.#IND, 1.#QNAN or 1.#INF.
std::string_view without_comment(std::string_view line) {
  const std::size_t mark = line.find('#');
  const std::string_view before = line.substr(0, mark);
  const std::string_view after = line.substr(before.size());
  const bool is_number =
      before.ends_with("1.") && (after.starts_with("#IN") || after.starts_with("#QNAN"));
  return is_number ? line : before;
}

bool is_among(std::string_view word, std::string_view words) {
  while (!words.empty()) {
    if (take_word(words) == word) return true;
  }
  return false;
}

// tinyobjloader reads junk as 0 and names no line, so it is given only statements that have been
// checked: the vertices, and the faces and lines, both as faces.
class ObjChecker {
 public:
  struct Element {
    int line;
    bool is_face;
  };
  std::string checked;
  std::vector<Element> elements;
  std::vector<std::size_t> bad_vertices;
  Diagnostic first_bad;

  ObjChecker(std::string_view text, const std::string& file, std::vector<Diagnostic>& warnings)
      : place_{file, 0, 1}, warnings_(warnings) {
    std::string statement;
    for (int line = 1; !text.empty(); ++line) {
      if (statement.empty()) place_.line = line;
      const std::string_view next = take_until(text, '\n');
      statement += without_comment(next);
      if (statement.ends_with('\\')) {
        statement.back() = ' ';
        if (!text.empty() && !is_name(statement)) continue;
      }
      check(statement);
      statement.clear();
    }
  }

 private:
  // A name may end in a backslash, as a folder's does on Windows.
  static bool is_name(std::string_view statement) {
    statement = statement.substr(0, 16);
    return is_among(take_word(statement), "g o mtllib usemtl");
  }

  void check(std::string_view statement) {
    const std::string_view keyword = take_word(statement);
    if (keyword == "v") {
      check_vertex(statement);
    } else if (keyword == "f" || keyword == "l") {
      check_element(statement, keyword == "f");
    } else if (keyword == "p") {
      warn_once("points are left out", "join them with lines or faces");
    } else if (is_among(keyword, "curv curv2 surf")) {
      warn_once("free-form curves and surfaces are left out", "export them as polygons");
    } else if (!keyword.empty() &&
               !is_among(keyword,
                         "vt vn vp s g o usemtl mtllib mg cstype deg bmat step parm trim hole "
                         "scrv sp end con bevel c_interp d_interp lod usemap maplib "
                         "shadow_obj trace_obj ctech stech")) {
      warn_once("lines that are not OBJ statements are left out", "check this one");
    }
  }

  // A bad vertex keeps its number, so that the others keep theirs.
  void check_vertex(std::string_view rest) {
    const std::size_t start = checked.size();
    checked += 'v';
    for (int axis = 0; axis < 3; ++axis) {
      const std::string_view word = take_word(rest);
      std::string_view after = word;
      if (const auto value = take_number(after);
          !value || !after.empty() || !(std::abs(*value) < 1e30)) {
        if (bad_vertices.empty()) {
          first_bad = {place_,
                       word.empty() ? "this vertex is incomplete"
                                    : fmt::format("\"{:.24}\" is not a coordinate", word),
                       "give x, y and z as finite numbers, such as -0.5"};
        }
        bad_vertices.push_back(vertices_);
        checked.resize(start);
        checked += "v 0 0 0";
        break;
      }
      checked.append(" ").append(word);
    }
    checked += '\n';
    ++vertices_;
  }

  void check_element(std::string_view rest, bool is_face) {
    checked += 'f';
    std::size_t count = 0;
    for (std::string_view word; !(word = take_word(rest)).empty(); ++count) {
      const std::string_view index = word.substr(0, word.find('/'));
      const std::string_view digits =
          index.substr(index.starts_with('-') || index.starts_with('+') ? 1 : 0);
      if (digits.empty() || digits.size() > 9 ||
          digits.find_first_not_of("0123456789") != std::string_view::npos) {
        throw Error(place_, fmt::format("\"{:.24}\" is not a vertex's number", word),
                    "count them from 1");
      }
      checked.append(" ").append(index);
    }
    if (count < 2) {
      throw Error(place_, fmt::format("this {} is incomplete", is_face ? "face" : "line"),
                  fmt::format("give it {} vertices or more", is_face ? 3 : 2));
    }
    corners_ += count;
    if (corners_ > max_obj_corners) {
      throw Error(place_,
                  fmt::format("the mesh is over the limit of {} million corners",
                              max_obj_corners / 1'000'000),
                  "decimate it");
    }
    checked += '\n';
    elements.push_back({place_.line, is_face && count > 2});
  }

  void warn_once(const char* what, const char* remedy) {
    if (warned_.insert(what).second) warnings_.push_back({place_, what, remedy});
  }

  SourceLocation place_;
  std::vector<Diagnostic>& warnings_;
  std::set<std::string_view> warned_;
  std::size_t vertices_ = 0, corners_ = 0;
};

struct ObjContents {
  std::vector<glm::dvec3> vertices;
  std::vector<std::int64_t> corners;  // from 0, and not yet known to exist
  std::vector<std::size_t> ends;      // of each element in `corners`
};

ObjContents load_checked(std::string text) {
  tinyobj::callback_t callbacks;
  callbacks.vertex_cb = [](void* contents, double x, double y, double z, double /*w*/) {
    static_cast<ObjContents*>(contents)->vertices.emplace_back(x, y, z);
  };
  callbacks.index_cb = [](void* data, tinyobj::index_t* indices, int count) {
    ObjContents& contents = *static_cast<ObjContents*>(data);
    for (int i = 0; i < count; ++i) {
      const int index = indices[i].vertex_index;
      contents.corners.push_back(index < 0 ? std::ssize(contents.vertices) + index : index - 1);
    }
    contents.ends.push_back(contents.corners.size());
  };
  ObjContents contents;
  std::istringstream stream(std::move(text));
  tinyobj::LoadObjWithCallback(stream, callbacks, &contents);
  return contents;
}

}  // namespace

Mesh read_obj(std::string_view text, const std::string& file, std::vector<Diagnostic>& warnings) {
  ObjChecker checker(decode_text(text, file, {.keep_stray_bytes = true}), file, warnings);
  ObjContents contents = load_checked(std::move(checker.checked));
  // So many are a fault of the whole file, such as decimal commas.
  if (2 * checker.bad_vertices.size() > contents.vertices.size())
    throw Error(std::vector{checker.first_bad});
  for (const std::size_t bad : checker.bad_vertices)
    contents.vertices.at(bad) = glm::dvec3(std::numeric_limits<double>::quiet_NaN());
  const auto is_bad = [&](std::int64_t index) { return std::isnan(contents.vertices[index].x); };

  Mesh mesh;
  glm::dvec3 low{std::numeric_limits<double>::max()};
  glm::dvec3 high = -low;
  const auto add_point = [&](std::int64_t index) {
    low = glm::min(low, contents.vertices[index]);
    high = glm::max(high, contents.vertices[index]);
    return static_cast<std::uint32_t>(index);
  };
  for (std::size_t element = 0, first = 0; element < contents.ends.size();
       first = contents.ends[element++]) {
    const auto [line, is_face] = checker.elements.at(element);
    const auto corners = std::span(contents.corners).subspan(first, contents.ends[element] - first);
    for (const std::int64_t index : corners) {
      if (index < 0 || index >= std::ssize(contents.vertices)) {
        throw Error({file, line, 1},
                    fmt::format("this names a vertex that is not among the file's {}",
                                contents.vertices.size()),
                    "count them from 1, or back from -1");
      }
    }
    if (is_face && std::ranges::none_of(corners, is_bad)) {
      std::ranges::transform(corners, std::back_inserter(mesh.corners), add_point);
      mesh.face_ends.push_back(static_cast<std::uint32_t>(mesh.corners.size()));
      continue;
    }
    for (std::size_t i = is_face ? 0 : 1; i < corners.size(); ++i) {
      const std::int64_t from = i > 0 ? corners[i - 1] : corners.back();
      if (!is_bad(from) && !is_bad(corners[i]))
        mesh.wires.push_back({add_point(from), add_point(corners[i])});
    }
  }

  // Centred while still in doubles, since survey coordinates may be far from the origin.
  const double size = std::max({high.x - low.x, high.y - low.y, high.z - low.z});
  if (size > 0) {
    mesh.points.reserve(contents.vertices.size());
    for (const glm::dvec3& vertex : contents.vertices) {
      const glm::dvec3 point = std::isnan(vertex.x) ? low : glm::clamp(vertex, low, high);
      mesh.points.emplace_back((point - (low + high) / 2.0) / size);
    }
    SkinnedMesh unmerged = triangulated(mesh);
    // Many exporters repeat a vertex for each face.
    mesh = is_heavy(mesh) ? lightened(unmerged) : merge_close_points(mesh, 1e-5F);
    mesh.unmerged = std::move(unmerged);
    mesh.vertices = contents.vertices;
    mesh.centre = (low + high) / 2.0;
    mesh.size = size;
  }
  if (mesh.points.empty() || (mesh.face_ends.empty() && mesh.wires.empty())) {
    if (!checker.bad_vertices.empty()) throw Error(std::vector{checker.first_bad});
    throw Error({file}, "there is nothing to draw", "export a mesh that has faces or lines");
  }
  if (const std::size_t count = checker.bad_vertices.size(); count > 0) {
    warnings.push_back(checker.first_bad);
    warnings.back().what +=
        count == 1 ? ", so the vertex and its edges are left out"
                   : fmt::format(", so {} such vertices and their edges are left out", count);
  }
  return mesh;
}

}  // namespace animac
