// How the engine draws a frame that has two pieces.

#include "core/engine/engine.hpp"
#include "core/voice/note_player.hpp"
#include "core/voice/synth.hpp"

namespace animac {

void Engine::allow_transitions() {
  if (mixer_) return;
  mixer_ = std::make_unique<PictureMixer>(longest_frame(clock_hz_), setup_.routing.can_blank());
}

void Engine::gather_leaving_inputs(const ProgramInstance& arriving, const LiveInputs& live,
                                   const FrameAudio& sound, const FrameTiming& timing) noexcept {
  ProgramInstance& leaving = *leaving_;
  const auto& others = arriving.program().videos;
  for (std::size_t i = 0; i < leaving.pictures_.size(); ++i) {
    // Asking a video twice would take back its first answer.
    const std::shared_ptr<VideoFeed>& video = leaving.program().videos[i];
    const auto same = static_cast<std::size_t>(std::ranges::find(others, video) - others.begin());
    leaving.pictures_[i] =
        same < others.size() ? live.videos[same] : video->picture_at(live.time_s);
    leaving.lines_[i] = same < others.size() ? live.lines[same] : video->lines_at(live.time_s);
  }
  leaving_inputs_ = {.sounds = leaving.inputs_.at_samples(sound, timing),
                     .videos = leaving.pictures_,
                     .lines = leaving.lines_,
                     .earlier = leaving.animator_.earlier_values(),
                     .drive_turns = live.drive_turns,
                     .time_s = live.time_s,
                     .note = leaving_has_voice() ? playing_note(leaving.animator_.notes().voices())
                                                 : PlayingNote{}};
}

// Pieces on different depth displays, or with different notes, cannot share a path. So those take
// turns: one goes in the first half of the transition, and the other comes in the second.
FigureSource Engine::mix_pieces(ProgramInstance& arriving, LiveInputs live) noexcept {
  const auto source_of = [this](ProgramInstance& front, const LiveInputs& inputs) {
    front_ = &front;
    return FigureSource{&front.spot_killer_.beam(), &front.animator_.frame().values, inputs};
  };
  if (leaving_ == nullptr) return source_of(arriving, live);
  const auto [kind, progress, shares_notes] = transition_;
  const FigureSource leaving = source_of(*leaving_, leaving_inputs_);
  if (progress == 0) return leaving;

  constexpr ParamId display = param_id("depth.display");
  const bool is_note = plays_voice(arriving);
  if (arriving.animator_.frame().values[display] == (*leaving.values)[display] &&
      is_note == plays_voice(*leaving_) && (shares_notes || !is_note)) {
    mix_ = {
        mixer_.get(), kind, progress, {leaving.beam, leaving.values, &leaving_inputs_}, is_note};
    live.mix = &mix_;
    return source_of(arriving, live);
  }

  FigureSource alone = progress < 0.5F ? leaving : source_of(arriving, live);
  mix_ = {mixer_.get(), kind, std::abs(2 * progress - 1)};
  alone.level = smoothstep(mix_.progress);
  if (!plays_voice(*front_)) alone.live.mix = &mix_;
  return alone;
}

}  // namespace animac
