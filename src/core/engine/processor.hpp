#pragma once

#include "core/base/audio_source.hpp"
#include "core/engine/engine.hpp"
#include "core/engine/event_merger.hpp"
#include "core/engine/handover.hpp"
#include "core/engine/process_context.hpp"

namespace animac {

// The instrument, for every host: playing, rendering, the library and the tests. What comes out
// depends on the program, the setup, the ports and the input alone, never on the size of the
// blocks.
//
// [control] functions are for one thread at a time, and may run beside [audio] ones.
class Processor final : public AudioSource {
 public:
  // [stopped] As `restart`. Throws UsageError if the rate or the time is out of range.
  Processor(Program program, const OutputSetup& setup, double start_s = 0,
            const EnginePorts& ports = {}, const ProcessorState& state = {},
            std::shared_ptr<Piece> piece = nullptr);

  // [stopped] Starts again and fades in, from the state's time if it has one and there is no tape,
  // and otherwise from `start_s`. Senders may go on sending meanwhile.
  void restart(Program program, double start_s, const EnginePorts& ports,
               const ProcessorState& state = {}, std::shared_ptr<Piece> piece = nullptr);

  // [stopped] Goes on from the next frame at another rate, or with another routing or scope.
  void prepare(const OutputSetup& setup);

  // [stopped] A queue for one thread's events, in order of time. It has room to set every parameter
  // at once, and lives as long as the processor.
  EventQueue& add_sender();

  // [stopped] For a Pacer, from the next frame on.
  void set_pacing(const Pacing& pacing) noexcept { engine_->set_pacing(pacing_ = pacing); }
  // [audio]
  Workload workload() const noexcept;
  void hold_offers_until(std::int64_t sample) noexcept { offers_held_until_ = sample; }

  // [audio] Interleaved, as sound cards and files want it.
  void process(std::span<float> out) noexcept ANIMAC_NONBLOCKING override;
  void process_planar(const ProcessContext& context) noexcept ANIMAC_NONBLOCKING;
  // [audio] The same in parts, with no events. Each follows the block's transport, and then goes
  // from sample `done` on, interleaved, and no further than the frame's end. It gives its length.
  void follow_in_block(const HostTransport& host, std::size_t done) noexcept;
  std::size_t process_part(const ProcessContext& context, std::size_t done,
                           std::span<float> out) noexcept;

  // [audio] Leaps to a host's time, and plays as every other pass from there would. With
  // `ends_tails`, notes, echoes and followers end. Not with a tape.
  void locate(double time_s, bool ends_tails) noexcept ANIMAC_NONBLOCKING;

  // [audio] As one of the next context's events. False if too many are waiting.
  bool schedule(Event event) noexcept ANIMAC_NONBLOCKING;

  // [any] Only `prepare` changes these.
  int channels() const noexcept override { return setup_.routing.channels(); }
  const OutputSetup& setup() const noexcept { return setup_; }
  const EnginePorts& ports() const noexcept { return ports_; }  // and `restart` these

  // [any] The next sample to be computed: the time to give a live event. It starts at the first
  // `start_s`, and from there only counts samples, wherever the program's time goes.
  std::int64_t now() const noexcept { return now_.load(std::memory_order_relaxed); }

  // [audio] Samples until the next frame begins; at 0, the next sample begins it.
  std::int64_t samples_left() const noexcept { return engine_->samples_left(); }

  // [audio] Whether notes can play in this frame.
  bool has_voice() const noexcept {
    return instance_->animator_.frame().has_voice || engine_->leaving_has_voice();
  }

  // [audio] Draws that frame now. Off line this may wait for videos, which `process` must not.
  void begin_frame() noexcept;

  // [stopped] `process` for one whole frame, in two halves, so that an offline render can draw it
  // on another thread. Latching may run ahead, but every latched frame must be completed, in order,
  // before the next `process`. `latch` returns false if the frame turns out to have a voice or two
  // pieces: it has then begun, and is left to `process`.
  bool can_latch() const noexcept { return engine_->can_latch(); }
  bool latch(LatchedFrame& latched);
  void complete(const LatchedFrame& latched, const Samples& samples,
                std::span<float> out) noexcept {
    engine_->complete(latched, samples, out);
  }

  // [stopped] Before a recording is finished: sends it the frame that was waiting for its notes.
  void close_frame() noexcept { engine_->close_frame(*instance_); }

  // [stopped] Fades the sound out so that it ends after so many more samples.
  void end_sound_after(std::int64_t samples) noexcept { engine_->end_sound_after(samples); }

  // [any] Darkens the beam and ends the sound until `restart`. The beam keeps moving. Stop the
  // stream once `is_dark`.
  void fade_out() noexcept { stopping_.store(true, std::memory_order_relaxed); }
  bool is_dark() const noexcept { return dark_.load(std::memory_order_relaxed); }

  // [control] The instance that is playing.
  std::shared_ptr<ProgramInstance> instance() { return handover_.playing(); }

  // [control] Null unless it is one of the last few.
  std::shared_ptr<const Program> program_of(std::uint32_t generation) const {
    return handover_.program_of(generation);
  }

  // [control] Plays this program from the next frame on, in place of any offer not yet taken, and
  // of any cue.
  std::shared_ptr<ProgramInstance> offer(Program program, ProgramChangeKind change);

  // [control] The same in two steps, of which the second is quick. An edit keeps its files playing
  // by having the same `piece`. A transition waits for one that is under way, and hurries it.
  std::shared_ptr<ProgramInstance> make_instance(Program program, std::shared_ptr<Piece> piece);
  void offer(std::shared_ptr<ProgramInstance> instance, ProgramChangeKind change,
             Transition transition);

  // [control] Has an instance follow the newest when its cue comes, after offering any `edit`. It
  // takes the place of `replaced`, the one that was cued before; if that has begun, it does nothing
  // and returns false.
  bool cue(std::shared_ptr<ProgramInstance> instance, const Cue& cue,
           const ProgramInstance* replaced = nullptr, std::shared_ptr<ProgramInstance> edit = {});
  // [control] After this, `is_newest` says if it was too late. One that was withdrawn may be cued
  // again, or offered.
  void withdraw_cue() { handover_.withdraw_cue(); }
  bool is_newest(const ProgramInstance& instance) { return &handover_.newest() == &instance; }

  // [control] The instance that is leaving, or null.
  std::shared_ptr<ProgramInstance> leaving() { return handover_.leaving(); }

  // [control] As of the frame being drawn. It needs no help from the audio thread, which may have
  // stopped. Throws Error if the stored scenes are too large.
  ProcessorState save();

  // [control] Goes on from a saved state at the next frame. Files and tapes that play along cannot
  // follow such a jump, so with those use `restart`.
  void restore(const ProcessorState& state);

  // [control] Takes effect at the next frame.
  void set_profile(const ScopeProfile& profile) noexcept;

 private:
  void start(const OutputSetup& setup, std::shared_ptr<const Program> program,
             std::uint32_t generation, double start_s, const EnginePorts& ports,
             const ProcessorState& state, std::shared_ptr<Piece> piece);
  void plan_offer(ProgramInstance& instance, const ProgramInstance& follows,
                  const ProgramInstance* withdrawn, ProgramChangeKind change,
                  Transition transition);
  void expect(const ProgramInstance& coming, bool fades) noexcept;
  void take_offer() noexcept;
  void install(ProgramInstance& next, Leaving leaving) noexcept;
  void install(ProgramInstance& next, const Transition& transition, bool is_by_hand) noexcept;
  bool is_fading() const noexcept { return leaving_ != nullptr && ports_.deck == nullptr; }
  bool is_due(const Cue& cue) const noexcept;
  Crossfader::Hurry take_cue() noexcept;
  void advance_pieces(Crossfader::Hurry hurry) noexcept;
  void deliver_to_leaving(const Event& event, const ParamId* id, bool was_played) noexcept;
  void deliver(Event event, bool was_played) noexcept;
  std::size_t play_notes() noexcept;
  void draw() noexcept;
  void advance() noexcept;
  void follow(const HostTransport& host) noexcept;
  bool can_jump_to(double time_s) const noexcept;
  void jump_to(double time_s) noexcept;
  void count(std::int64_t samples) noexcept;
  double time_at(std::int64_t sample) const noexcept;

  OutputSetup setup_;
  EnginePorts ports_;
  Pacing pacing_;
  std::unique_ptr<Engine> engine_;
  Handover handover_;
  EventMerger events_;
  EventQueue* scheduled_ = nullptr;
  std::vector<float> interleaved_;

  // The control thread's.
  std::uint32_t generations_ = 0;
  ScopeProfile newest_profile_;

  // The audio thread's.
  ProgramInstance* instance_ = nullptr;
  std::uint32_t last_generation_ = 0;   // of the program before
  ProgramInstance* leaving_ = nullptr;  // under a tape it is kept, in case that is wound back
  Crossfader crossfader_;
  std::int64_t offers_held_until_ = 0;
  std::optional<Cue> due_cue_;  // which waits for a transition to end, even if it is posted again

  std::atomic<std::int64_t> now_{0};
  std::atomic<bool> stopping_{false};
  std::atomic<bool> dark_{false};
  std::atomic<double> coming_cost_s_{0};  // of the last program to be offered or cued
  std::atomic<bool> coming_fades_{false};
  TripleBuffer<ScopeProfile> profile_;
};

}  // namespace animac
