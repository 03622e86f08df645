#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/diagnostic.hpp"
#include "load/import/polyline.hpp"

namespace animac::gpla {

inline constexpr int usual_rate_hz = 24;  // Blender's

// A frame as either form of the file has it.
struct Frame {
  struct Object {
    std::vector<double> matrix;
    std::vector<std::vector<glm::dvec3>> strokes;
  };

  std::optional<double> focal_length;
  std::vector<Object> objects;
};

// A file's frames as its camera saw them, and what was wrong with them.
class Footage {
 public:
  explicit Footage(std::string file) : file_(std::move(file)) {}

  // These throw Error past a limit. A damaged or incomplete frame holds the one before, which keeps
  // the rest in time.
  void add(const Frame& frame);
  void add_damaged(std::string_view fault);

  // Says why nothing more can be read.
  void stop(SourceLocation place, std::string what) { stop_ = {std::move(place), std::move(what)}; }

  // Adds a warning for each kind of fault. Throws Error with `remedy` if no frame is whole.
  void report(std::vector<Diagnostic>& warnings, const std::string& remedy) const;

  const std::string& file() const noexcept { return file_; }

  std::int64_t rate_hz = usual_rate_hz;
  std::vector<Polylines> drawings;
  std::vector<std::uint32_t> frames;  // the drawing that each shows

 private:
  void show(Polylines drawing);
  void add_frame();

  std::string file_;
  std::size_t strokes_ = 0;
  double length_ = 0;
  std::size_t damaged_ = 0;
  std::string first_damage_;
  std::size_t first_not_finite_ = 0;  // a frame, counted from 1
  std::optional<Diagnostic> stop_;
};

bool is_binary(std::string_view bytes);

// These throw Error past a limit, and otherwise read as far as they can.
void read_binary(std::string_view bytes, Footage& footage);
void read_json(std::string text, Footage& footage);  // a film, or one frame

}  // namespace animac::gpla
