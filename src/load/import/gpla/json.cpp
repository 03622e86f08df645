// The older form, with its keys in any order:
//
//   {"frames": [{"focalLength": f,
//                "objects": [{"matrix": [16 numbers], "vertices": [[{"x", "y", "z"}...]...]}]}]}
//
// simdjson's On Demand parser builds no tree, and skips what is not asked for without recursing, so
// nesting needs no limit.

#include <simdjson.h>

#include <limits>
#include <utility>

#include "load/import/gpla/footage.hpp"
#include "load/text/text_decoder.hpp"

namespace animac::gpla {
namespace {

using JsonField = simdjson::ondemand::field;
using JsonValue = simdjson::ondemand::value;

// Python writes NaN and Infinity, which JSON lacks, and others write null.
double json_number(JsonValue value) {
  double number = 0;
  const simdjson::error_code error = value.get_double().get(number);
  if (error == simdjson::SUCCESS) return number;
  for (const std::string_view word : {"NaN", "Infinity", "-Infinity", "null"}) {
    if (value.raw_json_token().starts_with(word)) return std::numeric_limits<double>::quiet_NaN();
  }
  throw simdjson::simdjson_error(error);
}

glm::dvec3 json_point(JsonValue value) {
  glm::dvec3 point(std::numeric_limits<double>::quiet_NaN());
  unsigned given = 0;
  for (JsonField field : value.get_object()) {
    const std::string_view key = field.unescaped_key();
    if (key != "x" && key != "y" && key != "z") continue;
    point[key[0] - 'x'] = json_number(field.value());
    given |= 1U << static_cast<unsigned>(key[0] - 'x');
  }
  if (given != 0b111) throw simdjson::simdjson_error(simdjson::NO_SUCH_FIELD);
  return point;
}

// One number too many is enough to show that a matrix is wrong.
Frame::Object json_object(JsonValue value) {
  Frame::Object object;
  bool has_vertices = false;
  for (JsonField field : value.get_object()) {
    const std::string_view key = field.unescaped_key();
    if (key == "matrix") {
      for (const JsonValue item : field.value().get_array()) {
        if (object.matrix.size() <= 16) object.matrix.push_back(json_number(item));
      }
    } else if (key == "vertices") {
      has_vertices = true;
      for (JsonValue points : field.value().get_array()) {
        std::vector<glm::dvec3> stroke;
        for (const JsonValue item : points.get_array()) stroke.push_back(json_point(item));
        if (stroke.size() > 1) object.strokes.push_back(std::move(stroke));
      }
    }
  }
  if (!has_vertices) throw simdjson::simdjson_error(simdjson::NO_SUCH_FIELD);
  return object;
}

void read_frame_field(std::string_view key, JsonValue value, Frame& frame) {
  if (key == "focalLength") frame.focal_length = json_number(value);
  if (key != "objects") return;
  for (const JsonValue item : value.get_array()) frame.objects.push_back(json_object(item));
}

void read_json_root(simdjson::ondemand::document& document, Footage& footage) {
  Frame only;
  for (JsonField field : document.get_object()) {
    if (const std::string_view key = field.unescaped_key(); key != "frames") {
      read_frame_field(key, field.value(), only);
      continue;
    }
    for (JsonValue item : field.value().get_array()) {
      Frame frame;
      for (JsonField part : item.get_object()) {
        const std::string_view key = part.unescaped_key();
        read_frame_field(key, part.value(), frame);
      }
      footage.add(frame);
    }
  }
  if (footage.frames.empty() && (only.focal_length || !only.objects.empty())) footage.add(only);
}

std::string json_fault(simdjson::error_code error) {
  return error == simdjson::NO_SUCH_FIELD ? "an object lacks its vertices, or a point its x, y or z"
         : error == simdjson::INCORRECT_TYPE ? "this kind of value does not belong here"
         : error == simdjson::NUMBER_ERROR   ? "this number cannot be read"
                                             : "the JSON is broken or cut short";
}

}  // namespace

void read_json(std::string text, Footage& footage) {
  // The parser reads nothing of a text that does not end in a brace, as one cut short may not.
  const std::size_t size = text.rfind('}') + 1;
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string::npos || text[first] != '{')
    return footage.stop({footage.file()}, "this is not a Grease Pencil film");
  text.resize(size);
  text.resize(size + simdjson::SIMDJSON_PADDING);

  simdjson::ondemand::parser parser;
  simdjson::ondemand::document document;
  simdjson::error_code error = parser.iterate(text.data(), size, text.size()).get(document);
  if (error != simdjson::SUCCESS) return footage.stop({footage.file()}, json_fault(error));
  try {
    read_json_root(document, footage);
  } catch (const simdjson::simdjson_error& thrown) {
    error = thrown.error();
  }
  const char* reached = text.data() + size;
  const bool is_all_read = document.current_location().get(reached) != simdjson::SUCCESS;
  if (error == simdjson::SUCCESS && is_all_read) return;
  const auto offset = static_cast<std::size_t>(reached - text.data());
  footage.stop(footage.file().empty() ? SourceLocation{} : place_in(text, offset, footage.file()),
               json_fault(offset < size ? error : simdjson::TAPE_ERROR));
}

}  // namespace animac::gpla
