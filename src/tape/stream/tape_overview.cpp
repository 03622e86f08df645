#include "tape/stream/tape_overview.hpp"

#include <utility>

#include "tape/file/tape_reader.hpp"

namespace animac {

TapeOverview::TapeOverview(std::vector<std::string> tape, std::optional<std::string> sound, Rig rig,
                           TapeRange range)
    : rig_(std::move(rig)),
      passage_(range),
      is_overdubbed_(rig_.params().size()),
      reading_(
          std::async(std::launch::async, [this, tape = std::move(tape), sound = std::move(sound)] {
            try {
              return read(tape, sound);
            } catch (const Error&) {
              return Table{};
            }
          })) {}

TapeOverview::~TapeOverview() { cancelled_ = true; }

Flicks TapeOverview::time_of(std::size_t column) const noexcept {
  return passage_.from +
         (passage_.to - passage_.from) / Flicks{columns} * static_cast<Flicks>(column);
}

// A short tape has fewer frames than columns, so a column is read between two frames.
TapeOverview::Table TapeOverview::read(const std::vector<std::string>& tape,
                                       const std::optional<std::string>& sound) const {
  TapeReader reader(find_reels(tape));
  reader.assign_bone_names(rig_);
  std::vector<LaneMap> maps;
  const LaneList all(rig_.params());
  for (const TapeReader::Reel& reel : reader.reels()) maps.emplace_back(reel.lanes, all);
  const std::shared_ptr<AudioReader> music = sound ? open_sound(*sound) : reader.sound();

  Values lanes(all.size());
  Values next(all.size());
  std::vector<float> block(music ? std::size_t{2048} * music->channels() : 0);
  Table table;
  table.lanes.resize(columns * lanes.size());
  for (std::size_t column = 0; column < columns && !cancelled_; ++column) {
    const Flicks time = time_of(column);
    TapeCursor walker(reader, time);
    const FrameSpan span = walker.frame_span();
    const std::size_t reel = walker.frame().reel;
    maps[reel].copy(walker.frame().lanes, lanes, 0);
    walker.advance();
    const bool goes_on = walker.frame().reel == reel;
    if (goes_on) maps[reel].copy(walker.frame().lanes, next, 0);
    const double share =
        goes_on ? to_seconds(time - span.start) / to_seconds(span.end - span.start) : 0;
    for (ParamId id = 0; id < lanes.size(); ++id)
      table.lanes[id * columns + column] =
          between(rig_.params().spec(id), lanes[id], next[id], share);
    if (!music) continue;
    music->read(std::llround(to_seconds(time) * music->rate_hz()), block);
    const auto [low, high] = std::ranges::minmax(block);
    table.sound.push_back(std::max(-low, high));
  }
  return table;
}

void TapeOverview::collect() {
  if (reading_.valid() && reading_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    table_ = reading_.get();
}

std::span<const float> TapeOverview::lane(std::size_t lane) {
  collect();
  if ((lane + 1) * columns > table_.lanes.size()) return {};
  return std::span(table_.lanes).subspan(lane * columns, columns);
}

std::span<const float> TapeOverview::sound() {
  collect();
  return table_.sound;
}

void TapeOverview::redraw(double time_s, const Values& values) {
  collect();
  const Flicks time = to_flicks(time_s);
  const Flicks last_time = std::exchange(last_time_, time);
  const Values last = std::exchange(last_values_, values);
  const Flicks longest_step = std::max((passage_.to - passage_.from) / 16, to_flicks(0.25));
  const bool has_played_on = time != last_time && std::abs(time - last_time) <= longest_step;
  if (!has_played_on || last.size() != values.size()) return;
  for (std::size_t column = 0; column < columns; ++column) {
    const double share = to_seconds(time_of(column) - last_time) / to_seconds(time - last_time);
    if (share < 0 || share > 1) continue;
    for (ParamId id = 0; id < std::min(values.size(), table_.lanes.size() / columns); ++id) {
      if (is_overdubbed_[id])
        table_.lanes[id * columns + column] =
            between(rig_.params().spec(id), last[id], values[id], share);
    }
  }
}

}  // namespace animac
