#include "tape/stream/tape_machine.hpp"

#include <fmt/format.h>

#include <random>
#include <utility>

#include "platform/stop_signals.hpp"
#include "tape/stream/song.hpp"

namespace animac {
namespace {

constexpr int default_count_in = 4;
constexpr const char* default_take = "take.wav";

// A reel may also have been begun for a faster refresh, or for more lanes.
bool has_several_rigs(const TapeReader& tape) {
  const std::optional<TapeLabel>& first = tape.reels().front().source.label;
  return std::ranges::any_of(tape.reels(), [&](const TapeReader::Reel& reel) {
    const std::optional<TapeLabel>& label = reel.source.label;
    return first && label &&
           (reel.source.leaving || label->piece_begin != first->piece_begin ||
            label->name != first->name || label->rig != first->rig ||
            label->settings != first->settings || label->folder != first->folder);
  });
}

}  // namespace

TapeMachine::TapeMachine(const TapeRequest& request, const Program& program, const Setup& setup,
                         MessageQueue& messages)
    : messages_(messages), start_s_(setup.start_s) {
  if (request.record) check_recordable(*request.record, request.overwrite);
  const bool records = request.record || setup.live;
  if (setup.sound && (records || request.plays())) sound_ = open_sound(*setup.sound);
  bool overdubs = false;
  if (request.plays()) {
    reader_ = std::make_unique<TapeReader>(find_reels(request.program.tape));
    reader_->assign_bone_names(program.rig);
    sound_ = sound_ ? aligned_with_tape(sound_, *reader_) : reader_->sound();
    follows_reels_ = (request.program.rig.empty() || !program.provenance.show.empty()) &&
                     has_several_rigs(*reader_);
    // Frames can be rewritten in place only if there is one rig, and they keep their lengths.
    overdubs = records && !follows_reels_ &&
               std::ranges::count(program.pinned, param_id("clock.refresh")) == 0;
    load_tape(request, program, setup, overdubs);
    if (request.record && !overdubs && setup.live) {
      messages.warn(fmt::format(
          "{} will hold only what is played, with no count-in or layers, as {}", *request.record,
          follows_reels_ ? "the tape has several rigs; name one to overdub it"
                         : "the refresh is changed"));
    }
  } else if (request.input) {
    deck_ = std::make_unique<Deck>(DeckSetup{.reels = {LaneList(program.rig.params())},
                                             .from_input = true,
                                             .live = true,
                                             .touch = request.touch});
    tape_input_ = std::make_unique<TapeInput>(*request.input, setup.inputs, setup.input_rate_hz,
                                              *deck_, messages);
  }
  if (records) set_up_recording(request, program, setup, overdubs);
  if (deck_ && request.latency_ms) deck_->set_latency(*request.latency_ms / 1000);
  measures_latency_ = overdubs && !request.latency_ms;
  feed_deck();
}

void TapeMachine::load_tape(const TapeRequest& request, const Program& program, const Setup& setup,
                            bool overdubs) {
  const double speed = request.speed.value_or(1);
  DeckSetup deck{.overdubs = overdubs,
                 .tape = {reader_->begin(), reader_->end()},
                 .start = to_flicks(setup.start_s),
                 .stamp = reader_->stamp(),
                 .sound_tracks = sound_ ? sound_->channels() : 0,
                 .live = setup.live,
                 .touch = request.touch};
  for (const TapeReader::Reel& reel : reader_->reels()) deck.reels.push_back(reel.lanes);
  if (overdubs) deck.reels.emplace_back(program.rig.params());
  if (follows_reels_) leaving_ = std::make_unique<LeavingReels>(*reader_, deck.reels, messages_);

  // Past the tape's end the last pose is held, while the music or the controllers continue.
  if (setup.sound) deck.tape.to = std::max(deck.tape.to, to_flicks(sound_->length_s()));
  if (setup.seconds && speed > 0 && !request.loop && (request.record || !setup.live))
    deck.tape.to = std::max(deck.tape.to, to_flicks(setup.start_s + *setup.seconds * speed));
  deck.tape.to = std::max(deck.tape.to, deck.tape.from + 1);
  const TapeRange loop =
      request.loop ? parse_passage("--loop", *request.loop, deck.tape) : deck.tape;
  if (request.punch) deck.punch = parse_passage("--punch", *request.punch, deck.tape);
  if (deck.start == deck.tape.from)
    deck.start = std::max(speed > 0 ? loop.from : std::min(loop.to, deck.tape.to) - 1, deck.start);
  start_s_ = speed > 0 ? to_seconds(deck.start) : setup.start_s;

  deck.blends_in = overdubs && deck.start > deck.tape.from;
  const bool is_due = setup.live && overdubs && request.record && !request.standby;
  deck.count_in = speed > 0 ? request.count_in.value_or(is_due ? default_count_in : 0) : 0;
  const Flicks time = std::min(deck.start, reader_->end());
  deck.beat =
      to_flicks(60 / reader_->frames_around(time, time).front().lanes[param_id("tempo.bpm")]);

  deck_ = std::make_unique<Deck>(std::move(deck));
  Transport& transport = deck_->transport();
  transport.set_speed(speed);
  transport.mark_loop_start(loop.from);
  transport.mark_loop_end(loop.to);
  transport.set_looping(request.loop.has_value());
  page_loader_ = std::make_unique<PageLoader>(sound_, setup.playback_rate_hz);
  if (speed > 0) load_preroll();
}

// It starts where the rig comes on, and only plays.
void TapeMachine::load_preroll() {
  DeckSetup deck = deck_->setup();
  const Flicks start = std::exchange(deck.start, deck.tape.from);
  for (const TapeReader::Reel& reel : reader_->reels()) {
    const std::optional<TapeLabel>& label = reel.source.label;
    if (follows_reels_ && label && label->begin <= start) deck.start = label->begin;
  }
  if (deck.start >= deck_->transport().position()) return;
  deck.live = deck.blends_in = false;
  deck.count_in = 0;
  preroll_ = std::make_unique<Deck>(std::move(deck));
  preroll_pager_ = std::make_unique<PageLoader>(sound_, std::nullopt);
}

void TapeMachine::set_up_recording(const TapeRequest& request, const Program& program,
                                   const Setup& setup, bool overdubs) {
  const bool starts = request.record && !request.standby;
  RecordController::Setup recording{.deck = deck_ ? &deck_->setup() : nullptr, .live = setup.live};
  recording.feed = {.lanes = lane_count(program.rig.params()),
                    .on = starts,
                    .overdubs = overdubs,
                    .sound_tracks = sound_ || overdubs ? 0 : setup.sound_inputs,
                    .sound_rate_hz = static_cast<double>(setup.input_rate_hz)};
  recording.take.path = request.record.value_or(default_take);
  recording.take.overwrite = request.overwrite && request.record;
  // Off line, the same command gives the same bytes.
  recording.take.take = setup.live ? static_cast<int>(std::random_device()() % 1'000'000'000) : 0;
  if (starts) recording.take.begin = to_flicks(start_s_);
  if (sound_) recording.take.sound = deterministically_resampled(sound_, tape_rate_hz);
  recording_ =
      std::make_unique<RecordController>(std::move(recording), program, reader_.get(),
                                         deck_ ? &deck_->page_cache() : nullptr, messages_);
}

EnginePorts TapeMachine::add_ports(EnginePorts engine_ports) {
  engine_ports.deck = deck_.get();
  engine_ports.record = recording_ ? &recording_->feed() : nullptr;
  engine_ports.preroll = preroll_.get();
  engine_ports.while_seeking = [this] {
    throw_if_stopped();
    if (preroll_)
      preroll_->page_cache().serve([this](Page& page) { preroll_pager_->fill(page, *reader_); });
  };
  return engine_ports;
}

double TapeMachine::count_in_s() const noexcept {
  return deck_ ? to_seconds(deck_->setup().count_in * deck_->setup().beat) : 0;
}

std::optional<double> TapeMachine::length_s() const noexcept {
  if (!reader_) return std::nullopt;
  const Transport& transport = deck_->transport();
  const Flicks start = deck_->setup().start;
  const Flicks left = (transport.speed() > 0 ? transport.loop().to : transport.loop().from) - start;
  return std::max(to_seconds(left) / transport.speed(), 0.0);
}

void TapeMachine::set_latency(double latency_s) noexcept {
  if (measures_latency_) deck_->set_latency(latency_s);
}

void TapeMachine::feed_deck() {
  if (tape_input_) tape_input_->service();
  if (!reader_) return;
  deck_->page_cache().serve([this](Page& page) {
    OverdubWriter* overdub = recording_ ? recording_->overdub() : nullptr;
    TapeReader* overdub_reader =
        overdub != nullptr
            ? overdub->reader_reaching(page.number * Page::length - flicks_per_s / 12)
            : nullptr;
    page_loader_->fill(page, overdub_reader != nullptr ? *overdub_reader : *reader_);
    if (leaving_) leaving_->add_to(page.frames);
    if (overdub_reader == nullptr) return;
    for (TapeFrame& frame : page.frames) overdub->expand_lanes(frame);
  });
  for (const Diagnostic& warning : reader_->take_warnings()) messages_.warn(to_string(warning));
}

std::vector<TapeMachine::ReelRigs> TapeMachine::reel_rigs() const {
  std::vector<ReelRigs> rigs;
  if (!follows_reels_) return rigs;
  for (const TapeReader::Reel& reel : reader_->reels()) {
    const ReelFiles* leaving = leaving_->files_for(rigs.size());
    ReelRigs& own = rigs.emplace_back();
    if (const std::optional<TapeLabel>& label = reel.source.label) {
      own.begin_s = to_seconds(label->begin);
      own.piece_begin_s = to_seconds(label->piece_begin);
    }
    if (leaving == nullptr || !leaving->label) continue;
    own.leaving_file = leaving->files.front().string();
    own.leaving_name = leaving->label->name;
    own.leaving_begin_s = to_seconds(leaving->label->piece_begin);
  }
  return rigs;
}

}  // namespace animac
