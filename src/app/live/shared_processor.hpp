#pragma once

#include <mutex>

#include "app/live/note_clock.hpp"
#include "core/engine/render_ahead.hpp"
#include "platform/steady_time.hpp"

namespace animac {

// Lets any thread but the audio one make a Processor's [control] calls, one at a time.
class SharedProcessor {
 public:
  // `processor` must outlive this.
  explicit SharedProcessor(Processor& processor) : processor_(processor) {}

  // [any] These never lock.
  std::int64_t now() const noexcept { return output_.now(); }
  RenderAhead& output() noexcept { return output_; }  // for the stream to play
  NoteClock& note_clock() noexcept { return note_clock_; }
  std::int64_t note_sample(double ahead_s = 0) const noexcept {
    return std::max(now(), note_clock_.sample_at(std::chrono::steady_clock::now(), ahead_s));
  }

  // For a class that takes the lock itself.
  Processor& unlocked() noexcept { return processor_; }
  std::mutex& mutex() noexcept { return mutex_; }

  double rate_hz() const {
    const std::scoped_lock lock(mutex_);
    return processor_.setup().rate_hz;
  }
  std::shared_ptr<ProgramInstance> instance() {
    const std::scoped_lock lock(mutex_);
    return processor_.instance();
  }
  std::shared_ptr<const Program> program_of(std::uint32_t generation) const {
    const std::scoped_lock lock(mutex_);
    return processor_.program_of(generation);
  }
  std::shared_ptr<ProgramInstance> offer(Program program, ProgramChangeKind change) {
    const std::scoped_lock lock(mutex_);
    return processor_.offer(std::move(program), change);
  }
  Frame frame_of(ProgramInstance& instance) {
    const std::scoped_lock lock(mutex_);
    return instance.latest_frame();
  }

  // While the stored scenes are too large to save, this is the state from before.
  ProcessorState save() {
    const std::scoped_lock lock(mutex_);
    try {
      return saved_ = processor_.save();
    } catch (const Error&) {
      return saved_;
    }
  }

  // [stopped]
  EventQueue& add_sender() {
    const std::scoped_lock lock(mutex_);
    return processor_.add_sender();
  }

  // [stopped] Lets go of the ports, and keeps the controls.
  void disconnect() {
    const ProcessorState state{.controls = save().controls};
    const std::scoped_lock lock(mutex_);
    output_.settle();
    processor_.restart(processor_.instance()->program(), 0, {}, state);
  }

  struct Start {
    OutputSetup setup;  // which differs in more than its profile only after `disconnect`
    double start_s = 0;
    EnginePorts ports;
    ProcessorState state;
  };

  // [stopped] Returns the new generation.
  std::uint32_t restart(Program program, const Start& start,
                        std::shared_ptr<Piece> piece = nullptr) {
    const std::scoped_lock lock(mutex_);
    output_.settle();
    const OutputSetup& old = processor_.setup();
    if (start.setup.rate_hz != old.rate_hz || start.setup.routing != old.routing ||
        start.setup.slow != old.slow)
      processor_.prepare(start.setup);
    processor_.set_profile(start.setup.profile);
    processor_.restart(std::move(program), start.start_s, start.ports, start.state,
                       std::move(piece));
    output_.reset();
    processor_.begin_frame();  // so that views never see an instance without its pose
    return processor_.instance()->generation();
  }

 private:
  mutable std::mutex mutex_;
  Processor& processor_;
  RenderAhead output_{processor_, steady_time_s};
  ProcessorState saved_;
  NoteClock note_clock_;
};

}  // namespace animac
