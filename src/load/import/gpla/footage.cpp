#include "load/import/gpla/footage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/message_format.hpp"
#include "load/import/gpla/camera.hpp"
#include "load/import/gpla/file.hpp"

namespace animac::gpla {

void Footage::add(const Frame& frame) {
  constexpr std::size_t matrix_size = 16;
  constexpr float speck = 1e-5F;
  if (!frame.focal_length) return add_damaged("has no focal length");
  Polylines seen;
  for (const Frame::Object& object : frame.objects) {
    if (object.matrix.size() != matrix_size)
      return add_damaged("has an object with no matrix of 16 numbers");
    const Camera camera(*frame.focal_length, std::span(object.matrix).first<matrix_size>());
    for (const std::vector<glm::dvec3>& stroke : object.strokes) {
      if (!camera.project(stroke, seen) && first_not_finite_ == 0)
        first_not_finite_ = frames.size() + 1;
    }
  }
  std::erase_if(seen, [](const Polyline& line) { return bounds_of(line).greatest() < speck; });
  if (drawings.empty() || seen != drawings.back()) show(std::move(seen));
  add_frame();
}

void Footage::add_damaged(std::string_view fault) {
  if (damaged_++ == 0) first_damage_ = fmt::format("frame {} {}", frames.size() + 1, fault);
  if (drawings.empty()) show({});
  add_frame();
}

void Footage::show(Polylines drawing) {
  strokes_ += drawing.size();
  length_ += length_of(drawing);
  if (strokes_ > max_gpla_strokes || length_ > max_gpla_page_widths) {
    throw Error({file_},
                strokes_ > max_gpla_strokes
                    ? fmt::format("the film has over {} strokes", max_gpla_strokes)
                    : fmt::format("its lines add up to over {} page widths", max_gpla_page_widths),
                "export fewer frames, or simplify the strokes");
  }
  drawings.push_back(std::move(drawing));
}

void Footage::add_frame() {
  if (frames.size() == max_gpla_frames) {
    throw Error({file_}, fmt::format("the film has over {} frames", max_gpla_frames),
                "export it in parts");
  }
  frames.push_back(static_cast<std::uint32_t>(drawings.size() - 1));
}

void Footage::report(std::vector<Diagnostic>& warnings, const std::string& remedy) const {
  const SourceLocation place{file_};
  if (damaged_ == frames.size()) {
    if (stop_) throw Error(stop_->place, stop_->what, remedy);
    throw Error(place, damaged_ > 0 ? first_damage_ : "it has no frames", remedy);
  }
  if (damaged_ > 0) {
    warnings.push_back({place, first_damage_,
                        damaged_ == 1 ? "so the one before is held"
                                      : fmt::format("so the one before is held, as for {}",
                                                    counted(damaged_ - 1, "more damaged frame"))});
  }
  if (first_not_finite_ > 0) {
    warnings.push_back(
        {place, fmt::format("some numbers are not finite, first in frame {}", first_not_finite_),
         "so those points are left out"});
  }
  if (stop_) {
    warnings.push_back(
        {stop_->place, stop_->what, "so the film ends after " + counted(frames.size(), "frame")});
  }
}

}  // namespace animac::gpla
