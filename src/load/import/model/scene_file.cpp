#include "load/import/model/scene_file.hpp"

#include <algorithm>
#include <cstring>
#include <sstream>

#include "core/base/text.hpp"
#include "load/import/import_file.hpp"
#include "load/import/model/assimp_scene.hpp"
#include "load/import/model/gltf_scene.hpp"
#include "load/import/model/scene_codec.hpp"
#include "load/resources/file_names.hpp"
#include "load/text/byte_order_marks.hpp"

namespace animac {
namespace {

// assimp takes a text file that ends early for a whole one, and a binary one with padding for text.
void check_stl(std::string& bytes, const std::string& file) {
  constexpr std::size_t header = 84, per_triangle = 50;
  std::uint32_t triangles = 0;
  if (bytes.size() >= header) std::memcpy(&triangles, &bytes[header - 4], 4);
  if (const std::uint64_t size = header + std::uint64_t{per_triangle} * triangles;
      triangles > 0 && size <= bytes.size())
    return bytes.resize(size);
  bytes.erase(0, byte_order_marks_size(bytes));
  bytes = lower_case(bytes);
  if (bytes.rfind("endsolid") == std::string::npos)
    throw damaged_model(file, "it has fewer triangles than it should");
}

double ply_bytes_of(std::string_view type) {
  const auto has = [&](std::string_view word) { return type.find(word) != type.npos; };
  return has("char") || has("8")      ? 1
         : has("short") || has("16")  ? 2
         : has("double") || has("64") ? 8
                                      : 4;
}

// assimp makes up whatever the header promises and the body lacks. It also needs plain line ends.
void check_ply(std::string& bytes, const std::string& file) {
  bytes.erase(0, byte_order_marks_size(bytes));
  const std::size_t end = bytes.find('\n', bytes.find("end_header"));
  if (end == std::string::npos) throw damaged_model(file, "its header has no end");
  std::string header = bytes.substr(0, end + 1);
  std::erase(header, '\r');
  bytes.replace(0, end + 1, header);

  bool is_text = false;
  double count = 0, rows = 0, least_bytes = 0;
  std::istringstream lines(header);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string keyword, kind, length_type, item_type, name;
    words >> keyword >> kind;
    if (keyword == "format") is_text = kind == "ascii";
    if (keyword == "element") rows += count = words >> count && count >= 0 ? count : HUGE_VAL;
    if (keyword != "property") continue;
    words >> length_type >> item_type >> name;
    const double items = name.starts_with("vertex_ind") ? 3 : 0;
    least_bytes +=
        count * (kind == "list" ? ply_bytes_of(length_type) + items * ply_bytes_of(item_type)
                                : ply_bytes_of(kind));
  }
  if (is_text) {
    std::erase(bytes, '\r');
    const auto is_blank_line = [](char one, char next) { return one == '\n' && next == '\n'; };
    bytes += '\n';
    bytes.erase(std::unique(bytes.begin() + std::ssize(header) - 1, bytes.end(), is_blank_line),
                bytes.end());
  }
  const std::string_view body = std::string_view(bytes).substr(header.size());
  if (is_text ? static_cast<double>(std::ranges::count(body, '\n')) < rows
              : !(static_cast<double>(body.size()) >= std::max(least_bytes, rows)))
    throw damaged_model(file, "it has less than its header says");
}

// PLY does not say which way is up, but Blender signs its files and has Z up.
bool is_from_blender(std::string_view bytes) {
  const std::string_view header = bytes.substr(0, 256);
  return std::ranges::any_of(std::array{"Created by Blender ", "Created in Blender"},
                             [&](const char* words) { return header.find(words) != header.npos; });
}

ModelScene read_scene_here(Resources& resources, const std::filesystem::path& path) {
  const std::string file = path.string();
  const std::string format = model_format_of(path);
  std::string bytes = read_import_file(resources, path, max_model_megabytes);
  if (format != "fbx" && format != "stl" && format != "ply")
    return read_gltf_scene(resources, path, bytes);
  // STL is made for printers, whose Z is up.
  const bool is_z_up = format == "stl" || (format == "ply" && is_from_blender(bytes));
  if (format == "stl") check_stl(bytes, file);
  if (format == "ply") check_ply(bytes, file);
  ModelScene scene = read_assimp_scene(format, {{"model." + format, bytes}}, file);
  if (is_z_up) scene.nodes.front().transform.turn = glm::normalize(glm::dquat(1, -1, 0, 0));
  return scene;
}

}  // namespace

std::string model_format_of(const std::filesystem::path& path) {
  constexpr auto endings =
      std::to_array<std::string_view>({".gltf", ".glb", ".vrm", ".fbx", ".stl", ".ply"});
  const std::string ending = file_extension(path);
  return std::ranges::count(endings, ending) > 0 ? ending.substr(1) : "";
}

std::string encode_model_file(Resources& resources, const std::filesystem::path& path) {
  try {
    return encode_scene(read_scene_here(resources, path));
  } catch (const Error& error) {
    return encode_scene({.error = error.what()});
  }
}

ModelScene read_scene(Resources& resources, const std::filesystem::path& path) {
  std::optional<std::string> bytes = resources.decode_model_apart(path);
  return decode_scene(bytes ? std::move(*bytes) : encode_model_file(resources, path),
                      path.string());
}

}  // namespace animac
