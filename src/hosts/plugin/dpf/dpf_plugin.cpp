#include "hosts/plugin/dpf/dpf_plugin.hpp"

#include <cstdio>
#include <functional>

#include "hosts/plugin/dpf/wrapper_hooks.hpp"
#include "load/text/percent_encoding.hpp"
#include "platform/executables.hpp"

namespace animac {
namespace {

namespace dpf = DISTRHO_NAMESPACE;

static_assert(DISTRHO_PLUGIN_NUM_INPUTS == plugin_inputs &&
              DISTRHO_PLUGIN_NUM_OUTPUTS == plugin_outputs);

struct PortName {
  const char* name;
  const char* symbol;
  std::uint32_t group = dpf::kPortGroupNone;
};

constexpr std::array input_names{PortName{"Side-chain left", "side_left"},
                                 PortName{"Side-chain right", "side_right"}};
constexpr std::array output_names{
    PortName{"X", "x", 0}, PortName{"Y", "y", 0}, PortName{"Z", "z", 1},
    PortName{"Loudspeaker left", "audio_left", 2}, PortName{"Loudspeaker right", "audio_right", 2}};
constexpr std::array bus_names{PortName{"X and Y", "xy"}, PortName{"Z", "intensity"},
                               PortName{"Loudspeakers", "audio"}};

const char* unit_name(Unit unit) {
  return unit == Unit::degrees   ? "deg"
         : unit == Unit::hertz   ? "Hz"
         : unit == Unit::seconds ? "s"
                                 : "";
}

void list_choices(const HostParameter& ours, dpf::ParameterEnumerationValues& choices) {
  choices.count = static_cast<std::uint8_t>(ours.high + 1);
  choices.restrictedMode = true;
  choices.values = new dpf::ParameterEnumerationValue[choices.count];  // DPF frees them
  for (std::size_t i = 0; i < choices.count; ++i) {
    choices.values[i].value = static_cast<float>(i);
    choices.values[i].label =
        i == 0 ? "as in the rig" : std::string(ours.row->words[i - 1]).c_str();
  }
}

}  // namespace

void without_throwing(const std::function<void()>& work) noexcept {
  try {
    work();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "animac: %s\n", error.what());
  } catch (...) {
    std::fputs("animac: something failed\n", stderr);
  }
}

void schedule_parameter(void* plugin, std::uint32_t index, std::uint32_t offset, double value,
                        bool ramps) noexcept {
  constexpr double vast = spec::vast;
  if (const auto& core = DpfPlugin::core_of(plugin))
    core->values().schedule(index, offset, static_cast<float>(std::clamp(value, -vast, vast)),
                            ramps);
}

std::uint32_t latency_of(void* plugin) noexcept {
  const auto& core = DpfPlugin::core_of(plugin);
  return core ? static_cast<std::uint32_t>(core->latency()) : 0;
}

DpfPlugin::DpfPlugin()
    : Plugin(static_cast<std::uint32_t>(host_parameters().size()), 0, 1),
      rate_hz_(getSampleRate()) {
  keep_module_loaded();
  if (!isDummyInstance()) without_throwing([&] { core_ = std::make_shared<PluginCore>(rate_hz_); });
}

std::uint32_t DpfPlugin::getVersion() const { return d_version(ANIMAC_VERSION_NUMBERS); }

void DpfPlugin::initAudioPort(bool input, std::uint32_t index, dpf::AudioPort& port) {
  const PortName& named = input ? input_names[index] : output_names[index];
  port.hints = input ? dpf::kAudioPortIsSidechain : 0;
  port.name = named.name;
  port.symbol = named.symbol;
  port.groupId = named.group;
}

void DpfPlugin::initPortGroup(std::uint32_t id, dpf::PortGroup& group) {
  group.name = bus_names[id].name;
  group.symbol = bus_names[id].symbol;
}

void DpfPlugin::initParameter(std::uint32_t index, dpf::Parameter& parameter) {
  if (index == bypass_parameter) return parameter.initDesignation(dpf::kParameterDesignationBypass);
  const HostParameter& ours = host_parameters()[index];
  parameter.name = parameter.shortName = ours.name.c_str();
  parameter.symbol = ours.symbol.c_str();
  parameter.ranges = {0, ours.low, ours.high};
  parameter.hints = ours.row == nullptr || ours.is_choice() ? dpf::kParameterIsInteger : 0;
  parameter.hints |= dpf::kParameterIsAutomatable;  // even the edits, or Ardour would not see them
  if (ours.row == nullptr) return;
  parameter.unit = unit_name(ours.row->unit);
  if (ours.is_choice()) list_choices(ours, parameter.enumValues);
}

void DpfPlugin::initState(std::uint32_t /*index*/, dpf::State& state) {
  state.key = state.label = "project";
  state.hints = dpf::kStateIsOnlyForDSP;
}

float DpfPlugin::getParameterValue(std::uint32_t index) const {
  return core_ ? core_->values().get(index) : 0;
}

void DpfPlugin::setParameterValue(std::uint32_t index, float value) {
  if (core_) core_->values().set(index, value);
}

// LV2's hosts keep this in Turtle, and the library that they use garbles a quote before a
// backslash.
dpf::String DpfPlugin::getState(const char* /*key*/) const {
  dpf::String text;
  if (core_) without_throwing([&] { text = percent_encoded(core_->save()).c_str(); });
  return text;
}

// The window says what is wrong too, but it may be shut.
void DpfPlugin::setState(const char* /*key*/, const char* value) {
  if (!core_ || *value == '\0') return;
  without_throwing([&] {
    core_->restore(percent_decoded(value));
    if (const std::string trouble = core_->view().trouble; !trouble.empty())
      std::fprintf(stderr, "animac: %s\n", trouble.c_str());
  });
}

void DpfPlugin::sampleRateChanged(double rate_hz) {
  rate_hz_ = rate_hz;
  if (core_) without_throwing([&] { core_->set_rate(rate_hz); });
}

// VST3 may call this on the audio thread, but only LV2 changes the rate without saying so.
void DpfPlugin::activate() {
  if (getSampleRate() != rate_hz_) sampleRateChanged(getSampleRate());
  if (core_) core_->resume();
}

std::optional<HostTransport> DpfPlugin::transport() const noexcept {
  const dpf::TimePosition& position = getTimePosition();
  const dpf::TimePosition::BarBeatTick& bar = position.bbt;
  if (!bar.valid && !position.playing) return std::nullopt;
  const double time_s = static_cast<double>(static_cast<std::int64_t>(position.frame)) / rate_hz_;
  if (!bar.valid)
    return HostTransport{true, bar.beatsPerMinute, time_s * bar.beatsPerMinute / 60, time_s};
  const double quarters = 4.0 / bar.beatType;
  const double beats =
      (bar.bar - 1.0) * bar.beatsPerBar + (bar.beat - 1.0) + bar.tick / bar.ticksPerBeat;
  return HostTransport{position.playing, bar.beatsPerMinute * quarters, beats * quarters, time_s};
}

// Clocks and time code are left out, since the host's transport says the same.
void DpfPlugin::run(const float** inputs, float** outputs, std::uint32_t samples,
                    const dpf::MidiEvent* events, std::uint32_t count) {
  std::size_t taken = 0;
  for (const dpf::MidiEvent& event :
       std::span(events, std::min<std::size_t>(count, midi_.size()))) {
    if (event.size < 2 || event.size > 3 || event.data[0] < 0x80 || event.data[0] >= 0xf0) continue;
    const auto data = [&](std::size_t i) -> std::uint8_t {
      return i < event.size ? event.data[i] & 0x7fU : 0;
    };
    // VST3 gives the notes and each controller apart.
    std::size_t at = taken++;
    for (; at > 0 && midi_[at - 1].offset > event.frame; --at) midi_[at] = midi_[at - 1];
    midi_[at] = {event.frame, {event.data[0], data(1), data(2)}};
  }
  HostBlock block{
      .samples = samples, .midi = std::span(midi_).first(taken), .transport = transport()};
  std::copy_n(inputs, plugin_inputs, block.in.begin());
  std::copy_n(outputs, plugin_outputs, block.out.begin());
  if (core_) return core_->process(block);
  for (float* out : block.out) std::fill_n(out, out != nullptr ? samples : 0, 0.0F);
}

}  // namespace animac

DISTRHO_NAMESPACE::Plugin* DISTRHO_NAMESPACE::createPlugin() { return new animac::DpfPlugin; }
