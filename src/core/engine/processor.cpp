#include "core/engine/processor.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/base/diagnostic.hpp"

namespace animac {
namespace {

constexpr std::size_t planar_block_samples = 256;

void check_setup(const OutputSetup& setup) {
  if (!(setup.rate_hz >= min_rate_hz && setup.rate_hz <= max_rate_hz)) {
    throw UsageError(fmt::format("a sample rate of {} Hz is not supported", setup.rate_hz),
                     fmt::format("use one from {} to {}", min_rate_hz, max_rate_hz));
  }
  if (setup.routing.outputs.empty()) throw UsageError("there are no channels", "try x,y,z");
}

ParamId* param_of(Action& action) noexcept {
  if (auto* set = std::get_if<SetValue>(&action)) return &set->id;
  if (auto* nudge = std::get_if<Nudge>(&action)) return &nudge->id;
  if (auto* arm = std::get_if<Arm>(&action)) return &arm->id;
  auto* release = std::get_if<Release>(&action);
  return release != nullptr ? &release->id : nullptr;
}

}  // namespace

Processor::Processor(Program program, const OutputSetup& setup, double start_s,
                     const EnginePorts& ports, const ProcessorState& state,
                     std::shared_ptr<Piece> piece)
    : newest_profile_(setup.profile), profile_(setup.profile) {
  start(setup, std::make_shared<const Program>(std::move(program)), 0, start_s, ports, state,
        std::move(piece));
  setup_ = setup;
  now_ = engine_->now();
  scheduled_ = &add_sender();
}

void Processor::restart(Program program, double start_s, const EnginePorts& ports,
                        const ProcessorState& state, std::shared_ptr<Piece> piece) {
  OutputSetup setup = setup_;
  setup.profile = newest_profile_;
  start(setup, std::make_shared<const Program>(std::move(program)), generations_ + 1, start_s,
        ports, state, std::move(piece));
  ++generations_;
  stopping_ = dark_ = false;
}

void Processor::prepare(const OutputSetup& setup) {
  check_setup(setup);  // before an offer is taken in the middle of a frame
  leaving_ = nullptr;
  take_offer();
  instance_->publish_state();
  handover_.confirm(*instance_, leaving_);
  const ProcessorState state = save();
  start(setup, instance_->shared_program(), instance_->generation(), state.time_s().value_or(0),
        ports_, state, instance_->piece_);
  setup_ = setup;
  set_profile(setup.profile);
}

// Nothing changes until all that can throw has been done.
void Processor::start(const OutputSetup& setup, std::shared_ptr<const Program> program,
                      std::uint32_t generation, double start_s, const EnginePorts& ports,
                      const ProcessorState& state, std::shared_ptr<Piece> piece) {
  check_setup(setup);
  auto engine = std::make_unique<Engine>(setup, ports);
  auto instance = std::make_shared<ProgramInstance>(std::move(program), setup, engine->ports(),
                                                    generation, state, std::move(piece));
  if (instance_ != nullptr)
    instance->migration_ =
        generation == instance_->generation()
            ? instance_->migration_
            : StateMigration(instance->program(), instance_->program(), ProgramChangeKind::edit);
  engine->set_pacing(pacing_);
  engine->start(*instance, ports.deck == nullptr ? state.time_s() : std::nullopt, start_s);
  instance->publish_state();
  interleaved_.resize(
      std::max(interleaved_.size(), planar_block_samples * setup.routing.outputs.size()));

  if (instance_ != nullptr && generation != instance_->generation())
    last_generation_ = instance_->generation();
  instance_ = instance.get();
  leaving_ = nullptr;
  due_cue_.reset();
  offers_held_until_ = std::numeric_limits<std::int64_t>::min();
  handover_.reset(std::move(instance));
  engine_ = std::move(engine);
  ports_ = ports;
}

EventQueue& Processor::add_sender() {
  return events_.add_sender(handover_.newest().program().rig.params().size());
}

ProcessorState Processor::save() {
  ProgramInstance& playing = *handover_.playing();
  const ProgramInstance& newest = handover_.newest();
  return &newest != &playing && newest.restored_ ? newest.restored_.value() : playing.saved_state();
}

// The program is the same, so it keeps its generation, and the ids that hosts hold stay valid.
void Processor::restore(const ProcessorState& state) {
  if (ports_.deck != nullptr) throw std::logic_error("a tape cannot follow a restored state");
  handover_.withdraw_cue();
  handover_.free_finished();
  const ProgramInstance& newest = handover_.newest();
  auto instance = std::make_shared<ProgramInstance>(
      newest.shared_program(), setup_, engine_->ports(), newest.generation(), state, newest.piece_);
  instance->migration_ = newest.migration_;
  instance->restored_ = state;
  handover_.withdraw();
  handover_.offer(std::move(instance));
}

void Processor::set_profile(const ScopeProfile& profile) noexcept {
  profile_.draft() = newest_profile_ = profile;
  profile_.publish();
}

void Processor::process(std::span<float> out) noexcept ANIMAC_NONBLOCKING {
  const auto width = static_cast<std::size_t>(channels());
  while (out.size() >= width) {
    begin_frame();
    const std::size_t most = std::min(out.size() / width, play_notes());
    const std::size_t samples = engine_->output(*instance_, out.first(most * width));
    count(static_cast<std::int64_t>(samples));
    out = out.subspan(samples * width);
  }
}

// Plays the notes among the events that are due, and returns how many samples may pass before more.
std::size_t Processor::play_notes() noexcept {
  std::int64_t next = std::numeric_limits<std::int64_t>::max();
  if (has_voice() && samples_left() > 0) {
    next = events_.preview_until(
        now(), [this](const Event& event) { engine_->play_note(*instance_, event.action); });
  }
  return static_cast<std::size_t>(std::min(next, now() + samples_left()) - now());
}

void Processor::process_planar(const ProcessContext& context) noexcept ANIMAC_NONBLOCKING {
  for (const Event& event : context.events) schedule(context.within(event));
  const auto width = static_cast<std::size_t>(channels());
  for (std::size_t done = 0; done < context.samples;) {
    if (context.transport != nullptr) follow_in_block(*context.transport, done);
    const std::size_t samples = process_part(context, done, interleaved_);
    context.write(done, std::span(interleaved_).first(samples * width), width);
    done += samples;
  }
}

// Before each frame too, since a restored state brings a time and a tempo of its own.
void Processor::follow_in_block(const HostTransport& host, std::size_t done) noexcept {
  if (done == 0 || samples_left() == 0)
    follow(later_by(host, static_cast<double>(done) / engine_->clock_hz()));
}

// Input goes in only up to the end of each frame, so that no frame reads input from after its
// start.
std::size_t Processor::process_part(const ProcessContext& context, std::size_t done,
                                    std::span<float> out) noexcept {
  begin_frame();
  const auto width = static_cast<std::size_t>(channels());
  const std::size_t samples = std::min(
      {context.samples - done, out.size() / width, static_cast<std::size_t>(samples_left())});
  engine_->take_input(context.in, done, samples);
  process(out.first(samples * width));
  return samples;
}

bool Processor::schedule(Event event) noexcept ANIMAC_NONBLOCKING {
  event.sample += now();
  return scheduled_->push(event);
}

void Processor::begin_frame() noexcept {
  if (samples_left() > 0) return;
  advance();
  draw();
}

void Processor::draw() noexcept {
  engine_->draw(*instance_, stopping_.load(std::memory_order_relaxed));
  dark_.store(engine_->is_dark(), std::memory_order_relaxed);
  handover_.confirm(*instance_, leaving_);
}

bool Processor::latch(LatchedFrame& latched) {
  advance();
  if (has_voice() || engine_->is_mixing()) {
    draw();
    return false;
  }
  engine_->latch(*instance_, latched);
  handover_.confirm(*instance_, leaving_);
  count(static_cast<std::int64_t>(latched.timing.samples));
  return true;
}

void Processor::advance() noexcept {
  close_frame();
  if (now() >= offers_held_until_) take_offer();
  events_.take_until(now(), [this](const Event& event, bool was_played) {
    deliver(event, was_played);
    pacing_.yield();
  });
  const Crossfader::Hurry hurry = take_cue();
  if (profile_.changed()) {
    if (leaving_ != nullptr) engine_->set_profile(*leaving_, profile_.latest());
    engine_->set_profile(*instance_, profile_.latest());
  }
  advance_pieces(hurry);
  pacing_.yield();
  instance_->publish_state();
  pacing_.yield();
}

// An event may have been on its way as the program changed, and carry an old id.
void Processor::deliver(Event event, bool was_played) noexcept {
  ParamId* id = param_of(event.action);
  if (event.generation > instance_->generation()) take_offer();  // made since this frame began
  // A sender knows only `now`, which is not the program's time after a restart.
  if (auto* input = std::get_if<ControlInput>(&event.action)) input->time_s = time_at(event.sample);
  if (is_fading()) deliver_to_leaving(event, id, was_played);
  if (id != nullptr && event.generation != instance_->generation()) {
    const auto& new_ids = instance_->migration_.new_ids;
    const auto new_index =
        event.generation == last_generation_ && *id < new_ids.size() ? new_ids[*id] : std::nullopt;
    if (!new_index) return;
    *id = *new_index;
  }
  instance_->animator_.receive(event.action, time_at(event.sample), was_played);
}

void Processor::count(std::int64_t samples) noexcept {
  now_.store(now() + samples, std::memory_order_relaxed);
}

double Processor::time_at(std::int64_t sample) const noexcept {
  return static_cast<double>(engine_->now() + (sample - now())) / engine_->clock_hz();
}

}  // namespace animac
