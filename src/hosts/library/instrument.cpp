#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "animac/animac.hpp"
#include "app/files/guarded_resources.hpp"
#include "app/files/load_program.hpp"
#include "app/files/shipped_files.hpp"
#include "app/video/live_videos.hpp"
#include "core/base/message_format.hpp"
#include "core/engine/delayed_processor.hpp"
#include "load/formats/rig/param_reader.hpp"
#include "load/program/state_file.hpp"
#include "platform/steady_time.hpp"

namespace animac {
namespace {

[[noreturn]] void throw_invalid(const std::string& what, const std::string& remedy) {
  throw std::invalid_argument(Error(what, remedy).what());
}

}  // namespace

bool detail::note_rigs(const char* folder) noexcept {
  set_library_rigs(folder);
  return true;
}

struct Instrument::Parts {
  Parts(LoadedProgram loaded, const OutputSetup& setup, const InstrumentOptions& options)
      : warnings(std::move(loaded.warnings)),
        processor(videos.opened(std::move(loaded.program)), setup, options.start_s,
                  {.host_inputs = options.inputs}) {
    if (options.spreads_load) spread_load();
  }

  void spread_load() {
    delayed.emplace(processor, lead_for(program->rig, processor.setup()), steady_time_s);
  }

  // Calls `use` with whichever of the two the host's blocks go to.
  auto play(auto&& use) noexcept { return delayed ? use(*delayed) : use(processor); }
  std::int64_t now() const noexcept { return delayed ? delayed->now() : processor.now(); }

  const ParamTable& params() const noexcept { return program->rig.params(); }

  std::vector<ParamId> match(std::string_view target) const {
    std::vector<ParamId> ids = params().match(target);
    if (ids.empty()) throw std::invalid_argument(to_string(no_match_error(params(), target)));
    return ids;
  }

  // Sends an action for each parameter that the target matches, all or none.
  bool send(std::string_view target, auto&& action_for) {
    const std::int64_t sample = now();
    std::vector<animac::Event> events;
    for (const ParamId id : match(target)) events.push_back({sample, action_for(id)});
    return control.push(events);
  }

  std::vector<Diagnostic> warnings;
  MessageQueue discarded;
  LiveVideos videos{discarded};
  Processor processor;
  const std::shared_ptr<const Program> program = processor.instance()->shared_program();
  EventQueue& control = processor.add_sender();
  EventQueue& midi = processor.add_sender();
  std::optional<DelayedProcessor> delayed;
};

Instrument::Instrument(const std::string& rig, const InstrumentOptions& options) {
  if (options.inputs < 0 || options.inputs > max_inputs)
    throw_invalid(fmt::format("there cannot be {} inputs", options.inputs),
                  fmt::format("give 0 to {}", max_inputs));
  try {
    // A program may have been shipped without one.
    const Decoder decoder = find_decoder(ANIMAC_BUILT_DECODER);
    GuardedResources guarded(decoder);
    Resources& resources = decoder.program.empty() ? disk() : guarded;
    LoadedProgram loaded = load_program(
        resources,
        {.rig = rig, .settings = options.settings, .maps = options.maps, .script = options.script});
    const OutputSetup setup = load_output({options.rate_hz, options.channels, options.scope});
    parts_ = std::make_unique<Parts>(std::move(loaded), setup, options);
  } catch (const UsageError& error) {
    throw std::invalid_argument(error.what());
  }
}

Instrument::Instrument(Instrument&&) noexcept = default;
Instrument& Instrument::operator=(Instrument&&) noexcept = default;
Instrument::~Instrument() = default;

void Instrument::set_rate(int rate_hz) {
  OutputSetup setup = parts_->processor.setup();
  setup.rate_hz = rate_hz;
  if (parts_->delayed) parts_->delayed->settle();
  try {
    parts_->processor.prepare(setup);
  } catch (const UsageError& error) {
    throw std::invalid_argument(error.what());
  }
  if (parts_->delayed) parts_->spread_load();
}

int Instrument::rate_hz() const noexcept {
  return static_cast<int>(parts_->processor.setup().rate_hz);
}

int Instrument::channels() const noexcept { return parts_->processor.channels(); }

std::size_t Instrument::latency() const noexcept {
  return parts_->delayed ? parts_->delayed->latency() : 0;
}

std::vector<std::string> Instrument::paths() const {
  std::vector<std::string> all(parts_->params().size());
  for (ParamId id = 0; id < all.size(); ++id) all[id] = parts_->params().path(id);
  return all;
}

std::vector<std::string> Instrument::warnings() const {
  std::vector<std::string> lines(parts_->warnings.size());
  for (std::size_t i = 0; i < lines.size(); ++i) lines[i] = to_string(parts_->warnings[i]);
  return lines;
}

void Instrument::process(std::span<float> out) noexcept {
  const std::size_t over = out.size() % static_cast<std::size_t>(channels());
  parts_->play([&](auto& player) { player.process(out.first(out.size() - over)); });
  std::ranges::fill(out.last(over), 0.0F);
}

bool Instrument::process_block(const Block& block) noexcept {
  const auto schedule = [this](const animac::Event& event) {
    return parts_->play([&](auto& player) { return player.schedule(event); });
  };
  const ParamTable& params = parts_->params();
  bool all_taken = true;
  for (const auto& [offset, action] : block.events) {
    const auto sample = static_cast<std::int64_t>(std::min(offset, block.samples));
    if (const auto* midi = std::get_if<Midi>(&action)) {
      all_taken &= schedule({sample, MidiMessage{midi->status, midi->data1, midi->data2}});
    } else if (const auto* set = std::get_if<Set>(&action);
               set->index < params.size() && std::isfinite(set->number)) {
      const auto id = static_cast<ParamId>(set->index);
      all_taken &= schedule({sample, SetValue{id, params.spec(id).constrain(set->number)}});
    } else {
      all_taken = false;
    }
  }
  const Transport host = block.transport != nullptr ? *block.transport : Transport{};
  const HostTransport transport{host.playing, host.bpm, host.beats, host.time_s};
  const ProcessContext context{
      block.in, block.out, block.samples, {}, block.transport != nullptr ? &transport : nullptr};
  parts_->play([&](auto& player) { player.process_planar(context); });
  return all_taken;
}

bool Instrument::send_midi(std::uint8_t status, std::uint8_t data1, std::uint8_t data2) noexcept {
  return parts_->midi.push({parts_->now(), MidiMessage{status, data1, data2}});
}

bool Instrument::set(std::string_view target, double number) {
  if (!std::isfinite(number)) {
    throw_invalid(fmt::format("{} cannot be {}", target, number), "give a finite number");
  }
  return parts_->send(target, [&](ParamId id) {
    return SetValue{id, parts_->params().spec(id).constrain(number)};
  });
}

bool Instrument::set(std::string_view target, std::string_view word) {
  return parts_->send(target, [&](ParamId id) {
    const ParamSpec& row = parts_->params().spec(id);
    const std::optional<float> value = row.value_of(word);
    if (!value) {
      throw_invalid(fmt::format("{} cannot be {}", parts_->params().path(id), in_quotes(word)),
                    row.words.empty() ? "give a number" : "use " + one_of(row.words));
    }
    return SetValue{id, *value};
  });
}

bool Instrument::release(std::string_view target) {
  return parts_->send(target, [](ParamId id) { return Release{id}; });
}

double Instrument::get(std::string_view path) {
  const std::vector<ParamId> ids = parts_->match(path);
  if (ids.size() > 1) {
    throw_invalid(fmt::format("{} names {} values", path, ids.size()), "ask for one at a time");
  }
  return parts_->processor.instance()->latest_frame().values[ids[0]];
}

std::string Instrument::save() {
  return fmt::format("format = {}\n{}", newest_format, state_tables(parts_->processor.save()));
}

void Instrument::restore(std::string_view saved) {
  TomlFile file(saved, "the saved state");
  const ProcessorState state = read_state(file.root());
  file.finish();
  parts_->processor.restore(state);
}

void Instrument::fade_out() noexcept { parts_->processor.fade_out(); }
bool Instrument::is_dark() const noexcept {
  return parts_->play([](const auto& player) { return player.is_dark(); });
}

}  // namespace animac
