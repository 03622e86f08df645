#include "tape/stream/leaving_reels.hpp"

#include <fmt/format.h>

#include "core/base/maths.hpp"

namespace animac {

LeavingReels::LeavingReels(const TapeReader& tape, std::vector<LaneList>& lanes,
                           MessageQueue& messages) {
  for (const TapeReader::Reel& own : tape.reels()) {
    Reel& reel = reels_.emplace_back();
    const ReelFiles* files = own.source.leaving.get();
    if (files == nullptr || !files->label) continue;
    try {
      auto reader = std::make_unique<TapeReader>(std::vector{*files});
      if (reader->sound_tracks() != 1)
        throw Error({reader->name()}, "this has lost its last track", "put that back");
      reel = {nullptr, reader->sound(), lanes.size(),
              files->label->transition.value_or(TransitionState{})};
      lanes.push_back(reader->reels().front().lanes);
      reel.reader = std::move(reader);
    } catch (const Error& error) {
      messages.warn(fmt::format("{}; until then that change of piece is a cut", error.what()));
    }
  }
}

const ReelFiles* LeavingReels::files_for(std::size_t reel) const noexcept {
  const TapeReader* reader = reels_[reel].reader.get();
  return reader != nullptr ? &reader->reels().front().source : nullptr;
}

void LeavingReels::add_to(std::span<TapeFrame> frames) {
  constexpr Flicks slack = 2 * tape_sample;
  std::vector<TapeFrame> others;
  const Reel* read = nullptr;
  for (TapeFrame& frame : frames) {
    const Reel& reel = reels_[frame.reel];
    if (!reel.reader || frame.start + slack > reel.reader->end()) continue;
    if (std::exchange(read, &reel) != &reel) {
      others = reel.reader->frames_around(
          frame.start - slack, std::min(frames.back().start + slack, reel.reader->end()));
    }
    LeavingFrame& leaving = frame.leaving.emplace(LeavingFrame{
        reel.number, others[frame_index(others, frame.start + slack)].lanes, reel.transition});
    float& progress = leaving.transition.progress;
    reel.progress->read((frame.start + frame.period() / 4) / tape_sample, {&progress, 1});
    progress = saturate(progress);
  }
}

}  // namespace animac
