#include "load/import/markers/take.hpp"

#include <algorithm>

namespace animac::markers {

std::size_t count_seen(Row row) {
  return static_cast<std::size_t>(std::ranges::count_if(row, is_seen));
}

double median(std::vector<double> numbers) {
  const auto middle = numbers.begin() + std::ssize(numbers) / 2;
  std::ranges::nth_element(numbers, middle);
  return *middle;
}

std::size_t Take::times_seen(std::size_t column) const {
  std::size_t times = 0;
  for (std::size_t frame = 0; frame < frames; ++frame) times += is_seen(row(frame)[column]) ? 1 : 0;
  return times;
}

Take Take::with_columns(std::span<const std::size_t> kept) const {
  Take take{.frames = frames, .frame_s = frame_s};
  for (const std::size_t column : kept) take.labels.push_back(labels[column]);
  take.points.reserve(frames * kept.size());
  for (std::size_t frame = 0; frame < frames; ++frame) {
    for (const std::size_t column : kept) take.points.push_back(row(frame)[column]);
  }
  return take;
}

std::vector<std::size_t> Take::key_frames(std::size_t count) const {
  constexpr double least_apart_s = 0.1;
  const auto room = static_cast<std::size_t>(static_cast<double>(frames) * frame_s / least_apart_s);
  count = std::min({count, frames, room + 1});
  std::vector<std::size_t> keys;
  for (std::size_t part = 0; part < count; ++part) {
    std::size_t best = 0, most = 0;
    for (std::size_t frame = part * frames / count; frame < (part + 1) * frames / count; ++frame) {
      const std::size_t seen = count_seen(row(frame));
      if (seen > most) best = frame;
      most = std::max(most, seen);
    }
    if (most > 0) keys.push_back(best);
  }
  return keys;
}

std::vector<Row> Take::rows(std::span<const std::size_t> wanted) const {
  std::vector<Row> found(wanted.size());
  std::ranges::transform(wanted, found.begin(), [this](std::size_t frame) { return row(frame); });
  return found;
}

}  // namespace animac::markers
