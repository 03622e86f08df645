#include "tape/stream/tape_overview.hpp"

#include <utility>

#include "tape/file/tape_reader.hpp"

namespace animac {

TapeOverview::TapeOverview(std::vector<std::string> tape, std::optional<std::string> sound, Rig rig,
                           TapeRange range)
    : passage_(range),
      reading_(std::async(std::launch::async, [this, tape = std::move(tape),
                                               sound = std::move(sound), rig = std::move(rig)] {
        try {
          return read(tape, sound, rig);
        } catch (const Error&) {
          return Table{};
        }
      })) {}

TapeOverview::~TapeOverview() { cancelled_ = true; }

TapeOverview::Table TapeOverview::read(const std::vector<std::string>& tape,
                                       const std::optional<std::string>& sound,
                                       const Rig& rig) const {
  TapeReader reader(find_reels(tape));
  reader.assign_bone_names(rig);
  std::vector<LaneMap> maps;
  const LaneList all(rig.params());
  for (const TapeReader::Reel& reel : reader.reels()) maps.emplace_back(reel.lanes, all);
  const std::shared_ptr<AudioReader> music = sound ? open_sound(*sound) : reader.sound();

  Values lanes(all.size());
  std::vector<float> block(music ? std::size_t{2048} * music->channels() : 0);
  Table table;
  table.lanes.resize(columns * lanes.size());
  for (std::size_t column = 0; column < columns && !cancelled_; ++column) {
    const Flicks time = passage_.from + (passage_.to - passage_.from) / Flicks{columns} *
                                            static_cast<Flicks>(column);
    const TapeCursor walker(reader, time);
    maps[walker.frame().reel].copy(walker.frame().lanes, lanes, 0);
    for (std::size_t lane = 0; lane < lanes.size(); ++lane)
      table.lanes[lane * columns + column] = lanes[lane];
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
  const double share =
      to_seconds(to_flicks(time_s) - passage_.from) / to_seconds(passage_.to - passage_.from);
  const auto column = static_cast<std::size_t>(std::clamp(share * columns, 0.0, columns - 1.0));
  const std::size_t last = std::exchange(last_column_, column);
  const bool moved_on = column > last && column - last < columns / 16;
  for (std::size_t lane = 0; lane < std::min(values.size(), table_.lanes.size() / columns);
       ++lane) {
    for (std::size_t each = moved_on ? last + 1 : column; each <= column; ++each)
      table_.lanes[lane * columns + each] = values[lane];
  }
}

}  // namespace animac
