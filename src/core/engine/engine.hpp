#pragma once

#include <cstdint>
#include <memory>

#include "core/beam/picture_mix.hpp"
#include "core/engine/cv_outputs.hpp"
#include "core/engine/drive_phase.hpp"
#include "core/engine/latched_frame.hpp"
#include "core/engine/pacing.hpp"
#include "core/engine/program_instance.hpp"
#include "core/engine/sound_outputs.hpp"

namespace animac {

class BeamSound;
struct FigureSource;
class FrameSharer;
class VoiceOutput;

// Turns latched frames into samples, at one rate and with one set of ports: the half of a Processor
// that is built again when those change. It is the audio thread's, unless marked.
class Engine {
 public:
  static constexpr double fade_s = 0.02;

  // [stopped]
  Engine(const OutputSetup& setup, const EnginePorts& ports);
  ~Engine();

  // [stopped] Fades in from `resumed_s` if the instance has been restored to that time, and
  // otherwise takes it to `start_s` first. Throws UsageError if that is out of range.
  void start(ProgramInstance& instance, std::optional<double> resumed_s, double start_s);

  // [stopped]
  void set_pacing(const Pacing& pacing) noexcept;

  // [any] These never change.
  const EnginePorts& ports() const noexcept { return ports_; }
  double clock_hz() const noexcept { return clock_hz_; }

  // The next sample, counted from the program's time 0, and how many are left of its frame.
  std::int64_t now() const noexcept { return now_; }
  std::int64_t samples_left() const noexcept { return frame_end_ - now_; }

  // Drops the rest of this frame. The next one holds `time_s`, and is joined there.
  void jump_to(double time_s) noexcept;
  // After that: glides to a beam that does not depend on the one before, unless notes ring on.
  void mark_leap(ProgramInstance& instance, bool restarts_notes) noexcept;

  void open_for(const Rig& rig) noexcept { sidechain_.open_for(rig); }
  bool reads_live_input() const noexcept { return sidechain_.reads_device(); }
  void set_profile(ProgramInstance& instance, const ScopeProfile& profile) noexcept;
  void take_input(std::span<const float* const> planar, std::size_t first,
                  std::size_t samples) noexcept;

  // [control] Before the first transition is offered or cued.
  void allow_transitions();
  // For the frame that has just been latched. `leaving` is null if it has only one piece.
  void set_transition(ProgramInstance* leaving, const TransitionState& transition) noexcept {
    leaving_ = leaving;
    transition_ = leaving != nullptr ? transition : TransitionState{};
  }
  bool is_mixing() const noexcept { return leaving_ != nullptr; }
  bool leaving_has_voice() const noexcept {
    return leaving_ != nullptr && leaving_->animator_.frame().has_voice;
  }

  // Draws the frame that has just been latched.
  void draw(ProgramInstance& instance, bool fades_out) noexcept;
  void end_sound_after(std::int64_t samples) noexcept { sound_.end_after(samples); }
  bool is_dark() const noexcept { return dark_; }

  // Only in a frame that has a voice: plays any note at the next sample.
  void play_note(ProgramInstance& instance, const Action& action) noexcept;

  // Records a frame that was waiting for its notes. `output` does so at the frame's end.
  void close_frame(ProgramInstance& instance) noexcept;

  // Writes as much of that frame as fits, interleaved, and gives the number of samples.
  std::size_t output(ProgramInstance& instance, std::span<float> out) noexcept;

  // [stopped] The same two steps, for a frame that is drawn elsewhere. A voice, and the picture's
  // sound, have a memory, and so cannot be. Nor can a transition.
  bool can_latch() const noexcept {
    return now_ == frame_end_ && fade_position_ == fade_samples_ && !fading_ && !is_voiced_ &&
           !beam_sound_ && !is_mixing();
  }
  void latch(ProgramInstance& instance, LatchedFrame& latched);
  void complete(const LatchedFrame& latched, const Samples& samples, std::span<float> out) noexcept;

 private:
  FrameTiming place(ProgramInstance& instance) noexcept;
  static double time_in_piece(const ProgramInstance& piece, const Frame& frame) noexcept;
  LiveInputs gather_live_inputs(ProgramInstance& instance, const FrameTiming& timing) noexcept;
  void gather_leaving_inputs(const ProgramInstance& arriving, const LiveInputs& live,
                             const FrameAudio& sound, const FrameTiming& timing) noexcept;
  static FigureSource source_of(ProgramInstance& piece, const LiveInputs& live,
                                const FrameTiming& timing) noexcept;
  void draw_front(const FigureSource& source, const FrameTiming& timing, bool was_voiced) noexcept;
  void draw_pieces(ProgramInstance& arriving, const LiveInputs& live, const FrameTiming& timing,
                   bool was_voiced) noexcept;
  void share_frame(std::array<ProgramInstance*, 2> pieces, std::array<FigureSource, 2> sources,
                   const FrameTiming& timing, bool was_voiced) noexcept;
  bool plays_voice(const ProgramInstance& instance) const noexcept;
  void record(const ProgramInstance& instance) noexcept;
  void draw_figure(ProgramInstance& instance, const FrameTiming& timing, bool was_voiced) noexcept;
  std::int64_t samples_until(double offset_s) const noexcept;
  void play_file(NotePlayer& notes) const noexcept;
  std::size_t play_notes(NotePlayer& notes) noexcept;
  void write_side_channels(std::size_t first, std::span<float> out,
                           std::span<const StereoSample> beam = {}) noexcept;
  void fade(std::span<float> z) noexcept;

  const OutputSetup setup_;
  const double clock_hz_;  // samples per second of show time, which may be slowed
  const std::unique_ptr<AudioFeed> host_input_;  // or null
  const EnginePorts ports_;
  Sidechain sidechain_;
  Output output_;
  CvOutputs voltages_;
  SoundOutputs sound_;
  const std::unique_ptr<BeamSound> beam_sound_;  // null if no output needs it
  const std::unique_ptr<VoiceOutput> voice_;     // null if the beam is slowed
  bool is_voiced_ = false;                       // it plays this frame
  bool record_waits_ = false;
  DrivePhase drive_;
  Yield yield_;

  std::unique_ptr<PictureMixer> mixer_;  // null until it may be needed
  std::unique_ptr<FrameSharer> sharer_;  // likewise
  bool is_shared_ = false;               // it has this frame
  bool has_two_voices_ = false;          // the leaving piece's notes are heard too
  ProgramInstance* front_ = nullptr;     // whose beam and notes this frame has
  ProgramInstance* leaving_ = nullptr;
  TransitionState transition_;
  LiveInputs leaving_inputs_;
  PictureMix mix_;

  std::int64_t now_ = 0;
  std::int64_t frame_first_ = 0;  // the current frame's first sample
  std::int64_t frame_end_ = 0;    // the next frame's
  double frame_lead_ = 0;         // from the frame's start to its first sample
  std::int64_t fade_samples_;
  std::int64_t fade_position_ = 0;  // 0 is dark
  bool fading_ = false;             // latched per frame, so that a take ends on a fully lit one
  bool idle_ = false;
  bool dark_ = false;
};

}  // namespace animac
