// How the engine draws a frame that has two pieces.

#include "core/beam/depth/display_motion.hpp"
#include "core/beam/picture_mixer.hpp"
#include "core/engine/beam_sound.hpp"
#include "core/engine/engine.hpp"
#include "core/engine/frame_sharer.hpp"
#include "core/engine/voice_output.hpp"
#include "core/voice/note_player.hpp"

namespace animac {

void Engine::allow_transitions() {
  if (mixer_) return;
  if (voice_) voice_->allow_two_pieces(setup_);
  sharer_ = std::make_unique<FrameSharer>(setup_);
  mixer_ = std::make_unique<PictureMixer>(longest_frame(clock_hz_), setup_.routing.can_blank());
}

void Engine::gather_leaving_inputs(const ProgramInstance& arriving, const LiveInputs& live,
                                   const FrameAudio& sound, const FrameTiming& timing) noexcept {
  ProgramInstance& leaving = *leaving_;
  const double time_s = time_in_piece(leaving, arriving.animator_.frame());
  const auto& others = arriving.program().videos;
  for (std::size_t i = 0; i < leaving.pictures_.size(); ++i) {
    // Asking a video twice would take back its first answer.
    const std::shared_ptr<VideoFeed>& video = leaving.program().videos[i];
    const auto same = static_cast<std::size_t>(std::ranges::find(others, video) - others.begin());
    leaving.pictures_[i] = same < others.size() ? live.videos[same] : video->picture_at(time_s);
    leaving.lines_[i] = same < others.size() ? live.lines[same] : video->lines_at(time_s);
  }
  leaving_inputs_ = {.sounds = leaving.inputs_.at_samples(sound, timing),
                     .videos = leaving.pictures_,
                     .lines = leaving.lines_,
                     .earlier = leaving.animator_.earlier_values(),
                     .drive_turns = live.drive_turns,
                     .time_s = time_s,
                     .note = leaving_has_voice() ? playing_note(leaving.animator_.notes().voices())
                                                 : PlayingNote{},
                     .yield = yield_};
}

void Engine::draw_pieces(ProgramInstance& arriving, const LiveInputs& live,
                         const FrameTiming& timing, bool was_voiced) noexcept {
  const auto [kind, progress, shares_notes] = transition_;
  FigureSource from = source_of(*leaving_, leaving_inputs_, timing);
  FigureSource to = source_of(arriving, live, timing);
  if (progress == 0) {
    front_ = leaving_;
    return draw_front(from, timing, was_voiced);
  }

  // One picture, or one cycle for the notes that both play.
  constexpr ParamId display = param_id("depth.display");
  const bool is_note = plays_voice(arriving);
  const bool is_alike = is_note == plays_voice(*leaving_);
  if (is_alike && (*from.values)[display] == (*to.values)[display] && (shares_notes || !is_note)) {
    mix_ = {mixer_.get(), kind, progress, {from.beam, from.values, &leaving_inputs_}, is_note};
    to.live.mix = &mix_;
    return draw_front(to, timing, was_voiced);
  }

  if (is_alike && is_note) {
    to.level = smoothstep(progress);
    from.level = 1 - to.level;
    is_voiced_ = has_two_voices_ = true;
    if (!was_voiced) voice_->reset();
    voice_->start_frame(to, from, timing);
    if (beam_sound_) beam_sound_->start_voice_frame();
    return;
  }

  if (VoiceOutput::suits_display(*from.values) && VoiceOutput::suits_display(*to.values) &&
      (*to.values)[param_id("beam.blackout")] == 0)
    return share_frame({leaving_, &arriving}, {from, to}, timing, was_voiced);

  // A slit or a mirror times the whole frame. So one piece goes, and then the other comes.
  if (progress < 0.5F) front_ = leaving_;
  FigureSource alone = progress < 0.5F ? from : to;
  mix_ = {mixer_.get(), kind, std::abs(2 * progress - 1)};
  alone.level = smoothstep(mix_.progress);
  if (!plays_voice(*front_)) alone.live.mix = &mix_;
  draw_front(alone, timing, was_voiced);
}

// At most one of them has a voice. Loudspeakers on outputs of their own hear it whole.
void Engine::share_frame(std::array<ProgramInstance*, 2> pieces,
                         std::array<FigureSource, 2> sources, const FrameTiming& timing,
                         bool was_voiced) noexcept {
  const float share = smoothstep(transition_.progress);
  const std::array gains{std::cos(pi / 2 * share), std::sin(pi / 2 * share)};
  is_shared_ = true;
  is_voiced_ = plays_voice(*pieces[0]) || plays_voice(*pieces[1]);
  if (beam_sound_) {
    const std::size_t side = (is_voiced_ ? plays_voice(*pieces[0]) : share >= 0.5F) ? 1 : 0;
    FigureSource heard = sources[side];
    heard.level = is_voiced_ ? gains[side] : std::abs(2 * share - 1);
    heard.beam->draw_unfaded(*heard.values, timing, heard.live);
    beam_sound_->start_frame(heard, timing, is_voiced_ ? gains[1 - side] : 0);
  }

  sharer_->start_frame(timing, share);
  mix_ = {.mixer = mixer_.get(), .whole_length = timing.length};
  for (std::size_t side = 0; side < pieces.size(); ++side) {
    yield_();
    FigureSource& source = sources[side];
    if (plays_voice(*pieces[side])) {
      front_ = pieces[side];
      if (!was_voiced) voice_->reset();
      voice_->start_frame(source, timing);
      sharer_->set_voice(side, voice_->samples());
      continue;
    }
    source.live.mix = &mix_;
    const auto samples = static_cast<float>(sharer_->samples_for(side));
    pieces[side]->spot_killer_.draw(*source.values, timing_of_part(timing, *source.values, samples),
                                    source.live);
    sharer_->set_figure(side, source.beam->samples());
  }
  if (!sharer_->samples().drive.empty())
    write_drive({*sources[1].values, sources[1].live.drive_turns, clock_hz_}, timing,
                sharer_->samples(), sources[1].live.yield);
}

}  // namespace animac
