#include "load/import/model/gltf_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "core/base/message_format.hpp"
#include "load/import/base64.hpp"
#include "load/import/import_file.hpp"
#include "load/import/model/scene_file.hpp"
#include "load/text/byte_order_marks.hpp"
#include "load/text/percent_encoding.hpp"

namespace animac::gltf {
namespace {

constexpr std::size_t max_numbers = 200'000'000;  // counting each use of an accessor

enum ComponentType : std::uint16_t { int8 = 5120, uint8, int16, uint16, uint32 = 5125, float32 };

template <class Number>
Number number_at(const char* place) {
  Number number;
  std::memcpy(&number, place, sizeof number);
  return number;
}

std::size_t bytes_of(std::uint64_t type) { return type <= uint8 ? 1 : type <= uint16 ? 2 : 4; }

double component_at(const char* place, std::uint64_t type, bool is_normalized) {
  const auto whole = [&]<class Number>(Number number) {
    constexpr double full = std::numeric_limits<Number>::max();
    return is_normalized ? std::max(number / full, -1.0) : number;
  };
  switch (type) {
    case int8:
      return whole(number_at<std::int8_t>(place));
    case uint8:
      return whole(number_at<std::uint8_t>(place));
    case int16:
      return whole(number_at<std::int16_t>(place));
    case uint16:
      return whole(number_at<std::uint16_t>(place));
    case uint32:
      return whole(number_at<std::uint32_t>(place));
    default:
      return number_at<float>(place);
  }
}

std::size_t width_of(Json accessor) {
  const std::string type = text_of(accessor["type"]);
  return type == "VEC2" ? 2 : type == "VEC3" ? 3 : type == "VEC4" ? 4 : type == "MAT4" ? 16 : 1;
}

bool stays_inside(const std::filesystem::path& relative) {
  return !relative.empty() && !relative.has_root_path() &&
         std::ranges::count(relative, std::filesystem::path("..")) == 0;
}

}  // namespace

std::vector<Json> items_of(const JsonResult& array) {
  std::vector<Json> items;
  if (!is_there(array)) return items;
  for (const Json item : simdjson::dom::array(array)) items.push_back(item);
  return items;
}

File::File(Resources& resources, const std::filesystem::path& path, std::string_view bytes)
    : name(path.string()), bytes_read_(bytes.size()) {
  std::string_view text = bytes.starts_with("glTF") ? split_binary(bytes) : bytes;
  text.remove_prefix(byte_order_marks_size(text));
  while (text.ends_with('\0')) text.remove_suffix(1);
  if (parser_.parse(text.data(), text.size()).get(root) != simdjson::SUCCESS)
    throw damaged_model(name, "its JSON cannot be read");
  if (!text_of(root["asset"]["version"]).starts_with("2"))
    throw Error({name}, "this is not version 2 of glTF", "export it again as that");
  for (const Json needed : items_of(root["extensionsRequired"])) {
    if (std::string_view(needed).ends_with("meshopt_compression"))
      throw Error({name}, "this model is compressed with meshopt", "export it without");
  }

  accessors = items_of(root["accessors"]);
  views = items_of(root["bufferViews"]);
  for (const Json buffer : items_of(root["buffers"])) {
    const std::string uri = text_of(buffer["uri"]);
    buffers.push_back(uri.empty() ? binary_ : read_buffer(resources, uri));
  }
}

std::string_view File::split_binary(std::string_view bytes) {
  constexpr std::size_t file_header = 12, chunk_header = 8;
  if (bytes.size() < file_header || number_at<std::uint32_t>(&bytes[8]) > bytes.size())
    throw damaged_model(name, "it is shorter than its header says");
  std::string_view json;
  for (bytes.remove_prefix(file_header); bytes.size() >= chunk_header;) {
    const std::string_view type = bytes.substr(4, 4);
    const std::string_view chunk =
        bytes.substr(chunk_header, number_at<std::uint32_t>(&bytes.front()));
    if (type == "JSON") json = chunk;
    if (type.starts_with("BIN")) binary_ = chunk;
    bytes.remove_prefix(chunk_header + chunk.size());
  }
  return json;
}

// The name is judged before the disk is asked about it, and again once its links are followed.
std::string_view File::read_buffer(Resources& resources, const std::string& uri) {
  if (uri.starts_with("data:"))
    return owned_.emplace_back(
        from_base64(std::string_view(uri).substr(uri.find(',') + 1)).value_or(""));
  const auto outside = [&] {
    return Error({name}, fmt::format("its buffer {} is outside its folder", in_quotes(uri)),
                 "export it as one .glb file, or with its .bin beside it");
  };
  std::string relative = percent_decoded(uri);
  std::ranges::replace(relative, '\\', '/');
  if (relative.find_first_of(std::string_view(":\0", 2)) != std::string::npos ||
      !stays_inside(relative))
    throw outside();
  const std::filesystem::path folder =
      std::filesystem::path(resources.info(name).real_path).parent_path();
  const std::filesystem::path path = folder / relative;
  const FileInfo found = resources.info(path);
  if (found.type != FileInfo::Type::missing &&
      !stays_inside(std::filesystem::path(found.real_path).lexically_relative(folder)))
    throw outside();
  bytes_read_ += found.bytes;
  if (bytes_read_ > max_model_megabytes << 20U) {
    throw Error({name},
                fmt::format("with its buffers it is over the limit of {} MB", max_model_megabytes),
                "save a smaller one");
  }
  buffer_files.push_back(path.string());
  return owned_.emplace_back(read_import_file(resources, found.real_path, max_model_megabytes));
}

std::size_t File::index(const JsonResult& json, std::size_t count) const {
  const auto number = value_or<std::uint64_t>(json, count);
  if (number >= count) throw damaged_model(name, "it refers to a part that it lacks");
  return number;
}

File::Strided File::locate(Json json, std::uint64_t count, std::size_t item_bytes) const {
  const auto within = [this](std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
    if (offset > bytes.size() || size > bytes.size() - offset)
      throw damaged_model(name, "it counts more than its buffer holds");
    return bytes.substr(offset, size);
  };
  const auto number = [](const JsonResult& value) { return value_or<std::uint64_t>(value, 0); };
  const Json view = views[index(json["bufferView"], views.size())];
  const std::string_view bytes = within(buffers[index(view["buffer"], buffers.size())],
                                        number(view["byteOffset"]), number(view["byteLength"]));
  constexpr std::uint64_t widest = 256;
  const std::uint64_t stride =
      std::clamp<std::uint64_t>(number(view["byteStride"]), item_bytes, widest);
  const std::uint64_t gaps = std::min<std::uint64_t>(count - 1, bytes.size());
  return {std::data(within(bytes, number(json["byteOffset"]), gaps * stride + item_bytes)), stride};
}

bool File::is_plain(std::size_t accessor) const {
  const Json json = accessors[accessor];
  if (!is_there(json["bufferView"])) return false;
  const std::uint64_t type = json["componentType"];
  locate(json, json["count"], width_of(json) * bytes_of(type));
  return type == float32 && !is_there(json["sparse"]);
}

std::vector<float> File::numbers(std::size_t accessor, std::size_t width) {
  const Json json = accessors[accessor];
  const std::uint64_t count = json["count"], type = json["componentType"];
  const bool is_normalized = value_or(json["normalized"], false);
  const std::size_t size = bytes_of(type);
  if (width_of(json) != width) throw damaged_model(name, "some numbers are of the wrong kind");
  const bool is_stored = is_there(json["bufferView"]);
  const Strided stored = is_stored ? locate(json, count, width * size) : Strided{};
  numbers_read_ += count * width;
  if (count > max_numbers || numbers_read_ > max_numbers)
    throw Error({name}, "this model counts too many vertices or keys", "decimate it");

  std::vector<float> all(count * width);
  const auto read_item = [&](std::size_t item, const char* place) {
    for (std::size_t i = 0; i < width; ++i)
      all[item * width + i] =
          static_cast<float>(component_at(place + i * size, type, is_normalized));
  };
  for (std::size_t i = 0; is_stored && i < count; ++i)
    read_item(i, stored.first + i * stored.stride);
  if (const JsonResult sparse = json["sparse"]; is_there(sparse)) {
    const std::uint64_t changes = sparse["count"], index_type = sparse["indices"]["componentType"];
    const Strided items = locate(sparse["indices"], changes, bytes_of(index_type));
    const Strided values = locate(sparse["values"], changes, width * size);
    for (std::size_t i = 0; i < changes; ++i) {
      const double item = component_at(items.first + i * items.stride, index_type, false);
      if (!(item >= 0 && item < static_cast<double>(count)))
        throw damaged_model(name, "a vertex is missing");
      read_item(static_cast<std::size_t>(item), values.first + i * values.stride);
    }
  }
  return all;
}

}  // namespace animac::gltf
