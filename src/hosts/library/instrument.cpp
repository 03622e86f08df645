#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "animac/animac.hpp"
#include "app/video/live_videos.hpp"
#include "core/base/message_format.hpp"
#include "core/engine/engine.hpp"
#include "load/formats/rig/param_reader.hpp"
#include "load/program/load.hpp"
#include "load/program/shipped_files.hpp"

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
  Parts(LoadedProgram loaded, const OutputSetup& setup, double start_s)
      : warnings(std::move(loaded.warnings)),
        engine(videos.opened(std::move(loaded.program)), setup, start_s) {}

  const ParamTable& params() const noexcept { return instance->program().rig.params(); }

  std::vector<ParamId> match(std::string_view target) const {
    std::vector<ParamId> ids = params().match(target);
    if (ids.empty()) throw std::invalid_argument(to_string(no_match_error(params(), target)));
    return ids;
  }

  // Sends an action for each parameter that the target matches, all or none.
  bool send(std::string_view target, auto&& action_for) {
    const std::int64_t now = engine.now();
    std::vector<Event> events;
    for (const ParamId id : match(target)) events.push_back({now, action_for(id)});
    return control.push(events);
  }

  std::vector<Diagnostic> warnings;
  MessageQueue discarded;
  LiveVideos videos{discarded};
  Engine engine;
  std::shared_ptr<ProgramInstance> instance = engine.instance();
  EventQueue& control = engine.add_sender();
  EventQueue& midi = engine.add_sender();
};

Instrument::Instrument(const std::string& rig, const InstrumentOptions& options) {
  try {
    LoadedProgram loaded = load_program(
        {.rig = rig, .settings = options.settings, .maps = options.maps, .script = options.script});
    const OutputSetup setup = load_output({options.rate_hz, options.channels, options.scope});
    parts_ = std::make_unique<Parts>(std::move(loaded), setup, options.start_s);
  } catch (const UsageError& error) {
    throw std::invalid_argument(error.what());
  }
}

Instrument::Instrument(Instrument&&) noexcept = default;
Instrument& Instrument::operator=(Instrument&&) noexcept = default;
Instrument::~Instrument() = default;

int Instrument::rate_hz() const noexcept {
  return static_cast<int>(parts_->engine.setup().rate_hz);
}

int Instrument::channels() const noexcept { return parts_->engine.channels(); }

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
  parts_->engine.process(out.first(out.size() - over));
  std::ranges::fill(out.last(over), 0.0F);
}

bool Instrument::send_midi(std::uint8_t status, std::uint8_t data1, std::uint8_t data2) noexcept {
  return parts_->midi.push({parts_->engine.now(), MidiMessage{status, data1, data2}});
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
  return parts_->instance->latest_frame().values[ids[0]];
}

void Instrument::fade_out() noexcept { parts_->engine.fade_out(); }
bool Instrument::is_dark() const noexcept { return parts_->engine.is_dark(); }

}  // namespace animac
