// A C3D file is blocks of 512 bytes: a header, named parameters in groups, and then the frames.

#include "load/import/markers/c3d_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <map>
#include <set>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "load/import/import_file.hpp"
#include "load/resources/file_names.hpp"

namespace animac::markers {
namespace {

constexpr std::size_t block_bytes = 512;
constexpr const char* export_again = "export or copy it again";

// The machine whose numbers a file has.
enum class Processor : std::uint8_t { intel = 84, dec = 85, mips = 86 };

// Bytes, read as one processor's numbers. Past their end, all are 0.
struct Numbers {
  std::string_view bytes;
  Processor processor = Processor::intel;

  std::size_t byte(std::size_t at) const {
    return at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : 0;
  }
  std::size_t word(std::size_t at) const {
    return processor == Processor::mips ? byte(at) << 8U | byte(at + 1)
                                        : byte(at + 1) << 8U | byte(at);
  }
  double integer(std::size_t at) const { return static_cast<std::int16_t>(word(at)); }
  double real(std::size_t at) const {
    const std::size_t bits = processor == Processor::intel ? word(at + 2) << 16U | word(at)
                                                           : word(at) << 16U | word(at + 2);
    const double number = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    return processor == Processor::dec ? number / 4 : number;  // its exponent's bias is 2 more
  }
};

// Found by "group:name", in lower case. One that is absent is empty, or 0.
class Parameters {
 public:
  // Many writers leave junk after the last record, so a record that does not fit ends the list.
  Parameters(const Numbers& file, std::size_t at) {
    const auto signed_byte = [&](std::size_t i) { return static_cast<std::int8_t>(file.byte(i)); };
    const auto magnitude = [&](std::size_t i) {
      return static_cast<std::size_t>(std::abs(signed_byte(i)));
    };
    std::map<std::size_t, std::string> groups;
    std::map<std::pair<std::size_t, std::string>, Value> values;
    const std::size_t end = std::min(file.bytes.size(), at + 255 * block_bytes);
    while (magnitude(at) > 0 && at + magnitude(at) + 4 <= end) {
      const std::string name = lower_case(trimmed(file.bytes.substr(at + 2, magnitude(at))));
      const std::size_t link = at + 2 + magnitude(at);
      if (signed_byte(at + 1) < 0) {
        groups[magnitude(at + 1)] = name;
      } else {
        const std::size_t dimensions = file.byte(link + 3);
        const std::size_t data = link + 4 + dimensions;
        std::size_t size = magnitude(link + 2);
        for (std::size_t i = 0; i < dimensions; ++i)
          size = std::min(size * file.byte(link + 4 + i), end);
        if (data + size > end) break;
        values[{magnitude(at + 1), name}] = {{file.bytes.substr(data, size), file.processor},
                                             magnitude(link + 2) == 4,
                                             dimensions > 0 ? file.byte(link + 4) : 1};
      }
      if (file.word(link) == 0) break;
      at = link + file.word(link);
    }
    for (const auto& [key, value] : values)
      values_[fmt::format("{}:{}", groups[key.first], key.second)] = value;
  }

  double number(const std::string& name, std::size_t index = 0) const {
    const Value value = find(name);
    return value.is_real ? value.data.real(4 * index)
                         : static_cast<double>(value.data.word(2 * index));
  }

  // A list of over 255 goes on in NAME2, NAME3 and so on.
  std::vector<std::string> texts(const std::string& name) const {
    std::vector<std::string> found;
    for (int part = 1;; ++part) {
      const Value value = find(part == 1 ? name : name + std::to_string(part));
      if (value.data.bytes.empty()) return found;
      for (std::size_t at = 0; at < value.data.bytes.size(); at += value.width) {
        const std::string_view padded = value.data.bytes.substr(at, value.width);
        found.emplace_back(trimmed(padded.substr(0, padded.find('\0'))));
      }
    }
  }

  std::string keyword(const std::string& name) const {
    const std::vector<std::string> all = texts(name);
    return all.empty() ? "" : lower_case(all.front());
  }

 private:
  struct Value {
    Numbers data;
    bool is_real = false;
    std::size_t width = 1;  // of each text
  };

  Value find(const std::string& name) const {
    const auto found = values_.find(name);
    return found != values_.end() ? found->second : Value{};
  }

  std::map<std::string, Value> values_;
};

double metres_per_unit(const Parameters& parameters, const SourceLocation& place) {
  constexpr auto units = std::to_array<std::pair<std::string_view, double>>({{"mm", 0.001},
                                                                             {"millim", 0.001},
                                                                             {"cm", 0.01},
                                                                             {"centim", 0.01},
                                                                             {"dm", 0.1},
                                                                             {"m", 1},
                                                                             {"in", 0.0254},
                                                                             {"ft", 0.3048},
                                                                             {"feet", 0.3048}});
  const std::string unit = parameters.keyword("point:units");
  if (unit.empty()) return 0.001;
  for (const auto& [start, metres] : units) {
    if (unit.starts_with(start)) return metres;
  }
  throw Error(place, fmt::format("its unit is {}", in_quotes(printable(unit))),
              "export it in mm, cm or m");
}

// The rotation that makes the file's upward axis Y.
glm::dmat3 upright_axes(const Parameters& parameters) {
  const std::string axis = parameters.keyword("point:y_screen");
  glm::dvec3 up(0);
  up[axis.ends_with('x') ? 0 : axis.ends_with('y') ? 1 : 2] = axis.starts_with('-') ? -1 : 1;
  const glm::dvec3 right = up.x == 0 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0);
  return glm::transpose(glm::dmat3(right, up, glm::cross(right, up)));
}

// The header counts only to 65,535. Each maker has its own way to go further, and some have none.
double declared_frames(const Numbers& file, const Parameters& parameters, std::size_t present) {
  constexpr double most = 65535;
  const auto field = [&](const std::string& name) {
    return parameters.number(name) + (most + 1) * parameters.number(name, 1);
  };
  if (const double last = field("trial:actual_end_field"); last > most)
    return last - field("trial:actual_start_field") + 1;
  for (const char* name : {"point:long_frames", "point:frames"}) {
    if (parameters.number(name) > most) return parameters.number(name);
  }
  const auto last = static_cast<double>(file.word(8));
  return last == most ? static_cast<double>(present) : last - static_cast<double>(file.word(6)) + 1;
}

std::set<std::string> computed_points(const Parameters& parameters) {
  std::set<std::string> labels;
  for (const std::string kind :
       {"angles", "forces", "moments", "powers", "scalars", "reactions", "modeled_markers"}) {
    for (const std::string& label : parameters.texts("point:" + kind)) labels.insert(label);
  }
  // Plug-in Gait stores the origin and axes of each segment as four points, and may not say so.
  for (const std::string& label : parameters.texts("point:labels")) {
    if (!label.ends_with("PELO")) continue;
    for (const char* segment :
         {"PEL", "TRX", "HED", "LFE", "RFE", "LTI", "RTI", "LFO", "RFO", "LTO", "RTO", "LCL", "RCL",
          "LHU", "RHU", "LRA", "RRA", "LHN", "RHN"}) {
      for (const char point : {'O', 'P', 'A', 'L'})
        labels.insert(label.substr(0, label.size() - 4).append(segment) += point);
    }
  }
  labels.erase("");
  return labels;
}

// Its fourth number is negative if it was not seen. Some writers put it at the origin instead.
glm::vec3 point_in(const Numbers& file, std::size_t at, bool is_real, const glm::dmat3& to_metres) {
  const auto number = [&](std::size_t i) {
    return is_real ? file.real(at + 4 * i) : file.integer(at + 2 * i);
  };
  constexpr double farthest_m = 10'000;
  const glm::dvec3 point = to_metres * glm::dvec3(number(0), number(1), number(2));
  const double distance = glm::length(point);
  return number(3) >= 0 && distance > 0 && distance < farthest_m ? glm::vec3(point) : unseen;
}

}  // namespace

bool is_c3d_file(const std::filesystem::path& path) { return file_extension(path) == ".c3d"; }

Take parse_c3d(std::string_view bytes, const std::string& file, std::vector<Diagnostic>& warnings) {
  const SourceLocation place{file};
  Numbers numbers{bytes};
  if (numbers.byte(1) != 0x50 || numbers.byte(0) < 2)
    throw Error(place, "this is not a C3D file", "export the markers as one");
  const std::size_t parameters_at = (numbers.byte(0) - 1) * block_bytes;
  if (parameters_at + 4 > bytes.size())
    throw Error(place, "the file ends before its parameters", export_again);
  numbers.processor = static_cast<Processor>(numbers.byte(parameters_at + 3));
  if (numbers.processor < Processor::intel || numbers.processor > Processor::mips)
    throw Error(place, "its numbers are not of the Intel, DEC or MIPS kind", export_again);
  const Parameters parameters(numbers, parameters_at + 4);

  const std::size_t points = numbers.word(2);
  if (points == 0) throw Error(place, "it has no markers", "export it with its 3-D points");
  if (points > max_c3d_points)
    throw Error(place, "it has too many points", fmt::format("keep to {}", max_c3d_points));
  const double rate_hz = numbers.real(20) > 0 ? numbers.real(20) : parameters.number("point:rate");
  if (!(rate_hz >= 1 && rate_hz <= 100'000))
    throw Error(place, fmt::format("it cannot have {:g} frames a second", rate_hz), export_again);
  const double scale = numbers.real(12);
  if (!std::isfinite(scale) || scale == 0 || numbers.word(16) <= numbers.byte(0))
    throw Error(place, "its header is damaged", export_again);

  const bool is_real = scale < 0;
  const std::size_t number_bytes = is_real ? 4 : 2;
  const std::size_t frame_bytes = (4 * points + numbers.word(4)) * number_bytes;  // with analogue
  const std::size_t data_at = (numbers.word(16) - 1) * block_bytes;
  const std::size_t present = (bytes.size() - std::min(data_at, bytes.size())) / frame_bytes;
  if (present == 0) throw Error(place, "the file ends before one whole frame", export_again);
  const double declared = declared_frames(numbers, parameters, present);
  if (!(declared >= 1)) throw Error(place, "it has no frames", "export it with its motion");
  const auto frames = static_cast<std::size_t>(std::min(declared, static_cast<double>(present)));
  if (static_cast<double>(present) < declared) {
    warnings.push_back(
        {place,
         fmt::format("the file is cut short, with {} of its {:.0f} frames", frames, declared),
         "so only those are played"});
  }

  const auto stride = static_cast<std::size_t>(std::ceil(rate_hz / max_kept_rate_hz));
  Take take{.frames = (frames - 1) / stride + 1, .frame_s = static_cast<double>(stride) / rate_hz};
  if (take.frames > max_c3d_frames) {
    throw Error(place, "this take is too long",
                fmt::format("export at most {:.0f} s of it",
                            std::floor(static_cast<double>(max_c3d_frames) * take.frame_s)));
  }
  std::vector<std::string> labels = parameters.texts("point:labels");
  labels.resize(points);
  const std::set<std::string> computed = computed_points(parameters);
  std::vector<std::size_t> columns;
  for (std::size_t point = 0; point < points; ++point) {
    if (computed.contains(labels[point])) continue;
    columns.push_back(point);
    take.labels.push_back(labels[point]);
  }
  const glm::dmat3 to_metres =
      upright_axes(parameters) * (metres_per_unit(parameters, place) * (is_real ? 1 : scale));
  take.points.reserve(take.frames * columns.size());
  for (std::size_t frame = 0; frame < frames; frame += stride) {
    for (const std::size_t column : columns) {
      const std::size_t at = data_at + frame * frame_bytes + 4 * column * number_bytes;
      take.points.push_back(point_in(numbers, at, is_real, to_metres));
    }
  }
  if (count_seen(take.points) == 0)
    throw Error(place, "no marker is seen in any frame",
                "reconstruct the take, and export it again");
  return take;
}

Take read_c3d(Resources& resources, const std::filesystem::path& path,
              std::vector<Diagnostic>& warnings) {
  return parse_c3d(read_import_file(resources, path, max_c3d_megabytes), path.string(), warnings);
}

}  // namespace animac::markers
