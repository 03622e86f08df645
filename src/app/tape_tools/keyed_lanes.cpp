#include "app/tape_tools/keyed_lanes.hpp"

namespace animac {

KeyedLanes::KeyedLanes(const ParamTable& params, Interpolation mode)
    : params_(params), mode_(mode), writers_(params.size()), scratch_(params.size() + 1) {}

void KeyedLanes::put(std::size_t stream, const Key& key) {
  scratch_.append(stream, {reinterpret_cast<const char*>(&key), sizeof key});
}

std::optional<KeyedLanes::Key> KeyedLanes::take(std::size_t stream) {
  Key key;
  if (scratch_.read(stream, {reinterpret_cast<char*>(&key), sizeof key}) == 0) return std::nullopt;
  return key;
}

void KeyedLanes::add(ParamId lane, Flicks time, float value) {
  LaneWriter& writer = writers_[lane];
  if (!writer.last) rows.insert(&params_.spec(lane));
  const bool repeats = writer.last && writer.last->value == value;
  if (writer.last && writer.is_deferred && !repeats) put(lane, *writer.last);
  const Key key{time, value};
  if (!repeats) put(lane, key);
  writer.last = key;
  writer.is_deferred = repeats;
  if (lane != param_id("clock.refresh")) return;
  has_refresh = true;
  fastest_hz = std::max<double>(fastest_hz, value);
}

bool KeyedLanes::empty() const {
  return std::ranges::none_of(writers_,
                              [](const LaneWriter& writer) { return writer.last.has_value(); });
}

void KeyedLanes::add_start(Flicks time) { put(writers_.size(), {time, 0}); }

void KeyedLanes::keep_frames() {
  has_frames_ = true;
  begin = frame_end();
}

std::optional<Flicks> KeyedLanes::frame_end() {
  const std::optional<Key> key = has_frames_ ? take(writers_.size()) : std::nullopt;
  return key ? std::optional(key->time) : std::nullopt;
}

void KeyedLanes::read(Flicks start, Values& lanes) {
  constexpr Flicks near = flicks_per_s / 1'000'000;  // a time that was written to six places
  constexpr Flicks never = Flicks{1} << 62U;
  if (segments_.empty()) {
    for (ParamId lane = 0; lane < writers_.size(); ++lane) {
      if (const std::optional<Key> first = take(lane))
        segments_.emplace_back() = {lane, *first, *first};
    }
  }
  for (auto& [lane, from, to] : segments_) {
    while (to.time <= start + near) {
      from = to;
      to = take(lane).value_or(Key{never, from.value});
    }
    lanes[lane] = static_cast<float>(from.value);
    if (mode_ == Interpolation::hold || start <= from.time + near) continue;
    lanes[lane] = between(params_.spec(lane), lanes[lane], static_cast<float>(to.value),
                          to_seconds(start - from.time) / to_seconds(to.time - from.time));
  }
}

}  // namespace animac
