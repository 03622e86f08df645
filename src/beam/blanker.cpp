#include "beam/blanker.hpp"

#include "base/maths.hpp"

namespace animac {

void Blanker::start(float level) noexcept {
  changes_.clear();
  first_level_ = level_ = level;
}

void Blanker::add(Change change) noexcept {
  change.time = std::min(std::max(change.time, earliest_), latest_);
  if (!changes_.empty() && change.time <= changes_.back().time + 1e-3F) {
    change.time = changes_.back().time;
    changes_.pop_back();  // a level that lasts no time
  }
  // With no room left to turn the beam off again, it stays off.
  if (changes_.room() <= 1) change.level = 0;
  changes_.push_back(change);
  level_ = change.level;
}

void Blanker::flash(float from, float to, float level) noexcept {
  add({from, level, quick_edge});
  add({to, 0, quick_edge});
}

void Blanker::write(const FrameTiming& timing, std::span<float> z) const noexcept {
  float level = first_level_;
  std::size_t filled = 0;
  for (const Change& change : changes_) {
    const std::size_t next = timing.sample_from(change.time);
    std::fill(z.data() + filled, z.data() + next, level);
    filled = next;
    level = change.level;
  }
  std::fill(z.data() + filled, z.data() + timing.samples, level);

  // Then round each corner off. Edges that overlap simply add.
  level = first_level_;
  for (const Change& change : changes_) {
    const float rise = change.level - level;
    const float begins = change.time - change.edge / 2;
    const float per_sample = 1 / change.edge;
    const std::size_t corner = timing.sample_from(change.time);
    const std::size_t end = timing.sample_from(begins + change.edge);
    for (std::size_t i = timing.sample_from(begins); i < end; ++i) {
      const float eased = smoothstep((timing.time_of(i) - begins) * per_sample);
      z[i] += rise * (i < corner ? eased : eased - 1);
    }
    level = change.level;
  }
}

}  // namespace animac
