#include "app/tape_tools/keyed_lanes.hpp"

namespace animac {

KeyedLanes::KeyedLanes(const ParamTable& params, Between manner)
    : params_(params), manner_(manner), pens_(params.size()), scratch_(params.size() + 1) {}

void KeyedLanes::put(std::size_t stream, const Key& key) {
  scratch_.append(stream, {reinterpret_cast<const char*>(&key), sizeof key});
}

std::optional<KeyedLanes::Key> KeyedLanes::take(std::size_t stream) {
  Key key;
  if (scratch_.read(stream, {reinterpret_cast<char*>(&key), sizeof key}) == 0) return std::nullopt;
  return key;
}

void KeyedLanes::add(ParamId lane, Flicks time, float value) {
  Pen& pen = pens_[lane];
  if (!pen.last) rows.insert(&params_.spec(lane));
  const bool repeats = pen.last && pen.last->value == value;
  if (pen.last && pen.is_put_off && !repeats) put(lane, *pen.last);
  const Key key{time, value};
  if (!repeats) put(lane, key);
  pen.last = key;
  pen.is_put_off = repeats;
  if (lane != param_id("clock.refresh")) return;
  has_refresh = true;
  fastest_hz = std::max<double>(fastest_hz, value);
}

bool KeyedLanes::empty() const {
  return std::ranges::none_of(pens_, [](const Pen& pen) { return pen.last.has_value(); });
}

void KeyedLanes::add_start(Flicks time) { put(pens_.size(), {time, 0}); }

void KeyedLanes::keep_frames() {
  has_frames_ = true;
  begin = frame_end();
}

std::optional<Flicks> KeyedLanes::frame_end() {
  const std::optional<Key> key = has_frames_ ? take(pens_.size()) : std::nullopt;
  return key ? std::optional(key->time) : std::nullopt;
}

void KeyedLanes::read(Flicks start, Values& lanes) {
  constexpr Flicks near = flicks_per_s / 1'000'000;  // a time that was written to six places
  constexpr Flicks never = Flicks{1} << 62U;
  if (strides_.empty()) {
    for (ParamId lane = 0; lane < pens_.size(); ++lane) {
      if (const std::optional<Key> first = take(lane))
        strides_.emplace_back() = {lane, *first, *first};
    }
  }
  for (auto& [lane, from, to] : strides_) {
    while (to.time <= start + near) {
      from = to;
      to = take(lane).value_or(Key{never, from.value});
    }
    lanes[lane] = static_cast<float>(from.value);
    if (manner_ == Between::hold || start <= from.time + near) continue;
    lanes[lane] = between(params_.spec(lane), lanes[lane], static_cast<float>(to.value),
                          to_seconds(start - from.time) / to_seconds(to.time - from.time));
  }
}

}  // namespace animac
