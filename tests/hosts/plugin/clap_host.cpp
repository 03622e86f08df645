#include "hosts/plugin/clap_host.hpp"

#include <clap/entry.h>
#include <clap/ext/latency.h>
#include <clap/ext/state.h>
#include <clap/ext/timer-support.h>
#include <clap/plugin-factory.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "hosts/plugin/core/project.hpp"
#include "load/text/percent_encoding.hpp"
#include "platform/shared_library.hpp"

namespace animac::test {
namespace {

using namespace std::string_literals;

constexpr std::size_t max_block = 2048;

void expect(bool is_so, const char* what) {
  if (!is_so) throw std::runtime_error("the plug-in failed to "s + what);
}

union AnyEvent {
  clap_event_header header;
  clap_event_midi midi;
  clap_event_param_value change;
};

}  // namespace

const TempDir& plugin_settings() {
  static const TempDir folder;
  [[maybe_unused]] static const int done = setenv("XDG_CONFIG_HOME", folder.path().c_str(), 1);
  return folder;
}

const void* ClapHost::host_extension(const clap_host* /*host*/, const char* id) {
  static constexpr clap_host_gui gui{
      [](const clap_host*) {}, [](const clap_host*, std::uint32_t, std::uint32_t) { return true; }};
  static constexpr clap_host_timer_support timer{
      [](const clap_host*, std::uint32_t, clap_id* timer_id) { return (*timer_id = 1) != 0; },
      [](const clap_host*, clap_id) { return true; }};
  static constexpr clap_host_latency latency{[](const clap_host* host) {
    auto& self = *static_cast<ClapHost*>(host->host_data);
    expect(!self.is_active_, "keep its latency while active");
    self.latency_ = self.extension<clap_plugin_latency>(CLAP_EXT_LATENCY).get(self.plugin_);
  }};
  if (std::strcmp(id, CLAP_EXT_LATENCY) == 0) return &latency;
  if (std::strcmp(id, CLAP_EXT_GUI) == 0) return &gui;
  return std::strcmp(id, CLAP_EXT_TIMER_SUPPORT) == 0 ? &timer : nullptr;
}

ClapHost::ClapHost(double rate_hz, const std::string& file)
    : host_{CLAP_VERSION, this, "test", "", "", "1", host_extension} {
  host_.request_restart = [](const clap_host* host) {
    static_cast<ClapHost*>(host->host_data)->wants_restart_ = true;
  };
  host_.request_callback = [](const clap_host*) {};
  static unsigned hosts = 0;
  random_.seed(++hosts);
  plugin_settings();
  const char* const path = file.empty() ? ANIMAC_CLAP : file.c_str();
  const auto* entry =
      static_cast<const clap_plugin_entry*>(SharedLibrary({&path, 1}).find("clap_entry"));
  expect(entry != nullptr && entry->init(path), "load");
  const auto* factory =
      static_cast<const clap_plugin_factory*>(entry->get_factory(CLAP_PLUGIN_FACTORY_ID));
  plugin_ = factory->create_plugin(factory, &host_, "animac.instrument");
  expect(plugin_ != nullptr && plugin_->init(plugin_), "start");
  activate(rate_hz);
}

ClapHost::~ClapHost() {
  if (has_window_) extension<clap_plugin_gui>(CLAP_EXT_GUI).destroy(plugin_);
  is_active_ = false;
  plugin_->deactivate(plugin_);
  plugin_->destroy(plugin_);
}

void ClapHost::activate(double rate_hz) {
  wants_restart_ = false;
  if (std::exchange(is_active_, false)) plugin_->deactivate(plugin_);
  rate_hz_ = rate_hz;
  expect(plugin_->activate(plugin_, rate_hz, 1, max_block), "activate");
  is_active_ = true;
}

std::size_t ClapHost::random_size(std::size_t most) {
  return 1 + random_() % (random_() % 4 == 0 ? 4 : most);
}

Channels ClapHost::play(std::optional<std::int64_t> from, std::size_t samples, const Song& song) {
  if (wants_restart_) {
    ++restarts_;
    activate(rate_hz_);
  }
  Channels out;
  out.fill(std::vector<float>(samples, NAN));
  std::vector<AnyEvent> events;
  const clap_input_events in_events{
      &events,
      [](const clap_input_events* list) {
        return static_cast<std::uint32_t>(static_cast<std::vector<AnyEvent>*>(list->ctx)->size());
      },
      [](const clap_input_events* list, std::uint32_t i) -> const clap_event_header* {
        return &static_cast<std::vector<AnyEvent>*>(list->ctx)->at(i).header;
      }};
  const clap_output_events out_events{
      this, [](const clap_output_events* list, const clap_event_header* event) {
        auto& host = *static_cast<ClapHost*>(list->ctx);
        const clap_id id = reinterpret_cast<const clap_event_param_gesture*>(event)->param_id;
        const std::string edit = (event->type == CLAP_EVENT_PARAM_GESTURE_BEGIN ? "begin "s
                                  : event->type == CLAP_EVENT_PARAM_GESTURE_END ? "end "s
                                                                                : "set "s) +
                                 host.parameters().at(id).name;
        if (host.edits.empty() || host.edits.back() != edit) host.edits.push_back(edit);
        return true;
      }};

  for (std::size_t done = 0; done < samples;) {
    const auto size = static_cast<std::uint32_t>(std::min(random_size(max_block), samples - done));
    const std::int64_t now = from.value_or(0) + static_cast<std::int64_t>(done);
    const auto header = [&](std::int64_t at, std::uint32_t bytes, std::uint16_t type) {
      return clap_event_header{bytes, static_cast<std::uint32_t>(at - now), 0, type, 0};
    };
    events.clear();
    for (const auto& [at, bytes] : song.midi) {
      if (at < now || at >= now + size) continue;
      events.push_back({.midi = {header(at, sizeof(clap_event_midi), CLAP_EVENT_MIDI),
                                 0,
                                 {bytes[0], bytes[1], bytes[2]}}});
    }
    for (const auto& [at, name, value] : song.changes) {
      if (at < now || at >= now + size) continue;
      events.push_back(
          {.change = {header(at, sizeof(clap_event_param_value), CLAP_EVENT_PARAM_VALUE),
                      id_of(name), nullptr, -1, -1, -1, -1, value}});
    }
    std::ranges::sort(events, {}, [](const AnyEvent& event) { return event.header.time; });

    const double time_s = from ? static_cast<double>(now) / rate_hz_ : 0;
    constexpr double ticks_per_beat = 1920;  // Ardour gives only whole ones
    const double ticks = std::floor(time_s * song.bpm / 60 * ticks_per_beat);
    const clap_event_transport transport{
        .flags = CLAP_TRANSPORT_HAS_TEMPO | CLAP_TRANSPORT_HAS_BEATS_TIMELINE |
                 CLAP_TRANSPORT_HAS_SECONDS_TIMELINE |
                 (from ? unsigned{CLAP_TRANSPORT_IS_PLAYING} : 0U),
        .song_pos_beats = std::llround(ticks / ticks_per_beat * CLAP_BEATTIME_FACTOR),
        .song_pos_seconds = std::llround(time_s * CLAP_SECTIME_FACTOR),
        .tempo = song.bpm};

    // The side-chain comes in the memory of X and Y.
    std::array<float*, 5> channels{};
    for (std::size_t i = 0; i < channels.size(); ++i) channels[i] = &out[i][done];
    for (std::size_t i = 0; i < size; ++i) {
      const std::size_t at = static_cast<std::size_t>(now) + i;
      channels[0][i] = channels[1][i] = at < song.side_chain.size() ? song.side_chain[at] : 0;
    }
    std::array<clap_audio_buffer, 3> buses{
        {{channels.data(), nullptr, 2}, {&channels[2], nullptr, 1}, {&channels[3], nullptr, 2}}};
    const clap_process block{steady_, size, &transport, buses.data(), buses.data(),
                             1,       3,    &in_events, &out_events};
    expect(plugin_->process(plugin_, &block) == CLAP_PROCESS_CONTINUE, "process");
    steady_ += size;
    done += size;
  }
  for (std::vector<float>& channel : out)
    channel.erase(channel.begin(),
                  channel.begin() + static_cast<std::ptrdiff_t>(std::min(latency_, samples)));
  return out;
}

std::vector<clap_param_info> ClapHost::parameters() const {
  const auto& params = extension<clap_plugin_params>(CLAP_EXT_PARAMS);
  std::vector<clap_param_info> all(params.count(plugin_));
  for (std::uint32_t i = 0; i < all.size(); ++i) params.get_info(plugin_, i, &all[i]);
  return all;
}

// A number is itself, so that a test can give a wrong one.
clap_id ClapHost::id_of(const std::string& name) const {
  for (const clap_param_info& info : parameters()) {
    if (info.name == name) return info.id;
  }
  return std::stoi(name);
}

double ClapHost::value(const std::string& name) const {
  double value = NAN;
  extension<clap_plugin_params>(CLAP_EXT_PARAMS).get_value(plugin_, id_of(name), &value);
  return value;
}

std::string ClapHost::save() {
  std::string state;
  const clap_ostream stream{
      &state, [](const clap_ostream* self, const void* bytes, std::uint64_t size) -> std::int64_t {
        size = std::min<std::uint64_t>(size, 1000);
        static_cast<std::string*>(self->ctx)->append(static_cast<const char*>(bytes), size);
        return static_cast<std::int64_t>(size);
      }};
  expect(extension<clap_plugin_state>(CLAP_EXT_STATE).save(plugin_, &stream), "save");
  return state;
}

bool ClapHost::load(const std::string& state) {
  std::string_view left = state;
  const clap_istream stream{
      &left, [](const clap_istream* self, void* bytes, std::uint64_t size) -> std::int64_t {
        auto& rest = *static_cast<std::string_view*>(self->ctx);
        size = rest.copy(static_cast<char*>(bytes),
                         std::min<std::uint64_t>(size, 1 + rest.size() % 97));
        rest.remove_prefix(size);
        return static_cast<std::int64_t>(size);
      }};
  return extension<clap_plugin_state>(CLAP_EXT_STATE).load(plugin_, &stream);
}

std::string ClapHost::save_project() {
  const std::string state = save();
  const std::size_t start = state.find("project\0"s) + 8;
  return percent_decoded(state.substr(start, state.find('\0', start) - start));
}

void ClapHost::load_project(const std::string& text) {
  expect(load("__dpf_state_begin__\0project\0"s + percent_encoded(text) +
              "\0__dpf_state_end__\0\xfe\0"s),
         "load");
}

void ClapHost::open_window(const char* title) {
  const auto& gui = extension<clap_plugin_gui>(CLAP_EXT_GUI);
  has_window_ = gui.create(plugin_, CLAP_WINDOW_API_X11, true);
  expect(has_window_, "make a window");
  gui.suggest_title(plugin_, title);
  expect(gui.show(plugin_), "show its window");
}

void ClapHost::idle() {
  extension<clap_plugin_timer_support>(CLAP_EXT_TIMER_SUPPORT).on_timer(plugin_, 1);
}

}  // namespace animac::test
