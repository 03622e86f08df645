#pragma once

#include <simdjson.h>

#include <deque>
#include <optional>

#include "load/import/model/scene.hpp"
#include "load/resources/resources.hpp"

namespace animac::gltf {

using Json = simdjson::dom::element;
using JsonResult = simdjson::simdjson_result<Json>;

// The items of an array, or none if it is missing.
std::vector<Json> items_of(const JsonResult& array);

template <class Value>
Value value_or(const JsonResult& json, Value otherwise) {
  Value value{};
  return json.get(value) == simdjson::SUCCESS ? value : otherwise;
}
inline bool is_there(const JsonResult& json) { return json.error() == simdjson::SUCCESS; }
inline std::string text_of(const JsonResult& json) {
  return std::string(value_or<std::string_view>(json, ""));
}

// A glTF file's JSON and buffers. Everything throws Error, or simdjson_error for a value of the
// wrong kind.
class File {
 public:
  // `bytes` outlive this. Buffers are read only from the file's own folder.
  File(Resources& resources, const std::filesystem::path& path, std::string_view bytes);

  const std::string name;
  Json root;
  std::vector<Json> accessors, views;
  std::vector<std::string_view> buffers;
  std::vector<std::string> buffer_files;

  // A number that is less than `count`.
  std::size_t index(const JsonResult& json, std::size_t count) const;

  // Checks that an accessor lies within its buffer, and says whether it is stored as plain floats.
  bool is_plain(std::size_t accessor) const;
  // Its numbers, whatever their type and layout, if it has so many to an item.
  std::vector<float> numbers(std::size_t accessor, std::size_t width);

 private:
  struct Strided {
    const char* first;
    std::size_t stride;
  };

  std::string_view split_binary(std::string_view bytes);
  std::string_view read_buffer(Resources& resources, const std::string& uri);
  Strided locate(Json json, std::uint64_t count, std::size_t item_bytes) const;

  simdjson::dom::parser parser_;
  std::string_view binary_;  // a GLB's own buffer
  std::deque<std::string> owned_;
  std::size_t bytes_read_;
  std::size_t numbers_read_ = 0;
};

}  // namespace animac::gltf
