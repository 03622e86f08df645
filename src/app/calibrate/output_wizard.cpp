#include "app/calibrate/output_wizard.hpp"

#include <fmt/format.h>

#include "devices/device_names.hpp"

namespace animac {
namespace {

constexpr std::array xyz_signals{Signal::x, Signal::y, Signal::z};
constexpr int virtual_outputs = 16;

std::optional<std::size_t> index_of(std::span<const AudioDevice> devices, const std::string& name) {
  try {
    return static_cast<std::size_t>(&find_device(devices, name) - devices.data());
  } catch (const Error&) {
    return std::nullopt;
  }
}

int output_number(const Routing& routing, Signal signal) {
  const auto found = std::ranges::find(routing.outputs, signal);
  return found == routing.outputs.end() ? 0 : static_cast<int>(found - routing.outputs.begin()) + 1;
}

// Moves X, Y and Z to these outputs. Other signals stay unless they are in the way.
Routing rerouted(Routing routing, const std::array<int, 3>& output_numbers) {
  std::vector<Signal>& outputs = routing.outputs;
  for (const Signal signal : xyz_signals) std::ranges::replace(outputs, signal, Signal::silence);
  outputs.resize(std::max<std::size_t>(outputs.size(), std::ranges::max(output_numbers)),
                 Signal::silence);
  for (std::size_t i = 0; i < xyz_signals.size(); ++i) {
    if (output_numbers[i] > 0)
      outputs[static_cast<std::size_t>(output_numbers[i] - 1)] = xyz_signals[i];
  }
  return trimmed(routing);
}

}  // namespace

OutputWizard::OutputWizard(std::vector<AudioDevice> devices, Rates rates, PlayRequest given,
                           SavedSetup saved)
    : devices_(std::move(devices)),
      rates_of_(std::move(rates)),
      given_(std::move(given)),
      saved_(std::move(saved)) {
  if (given_.device) {
    device_index_ =
        static_cast<std::size_t>(&find_device(devices_, *given_.device) - devices_.data());
  } else if (saved_.device) {
    device_index_ = index_of(devices_, *saved_.device).value_or(0);
  }
  if (!asks(step_)) advance();
}

bool OutputWizard::asks(Step step) const noexcept {
  if (step == Step::device) return !given_.device && !devices_.empty();
  if (step == Step::outputs) return !given_.signal.channels;
  if (step == Step::rate) return rates_hz_.size() > 1;
  return true;
}

void OutputWizard::press(CalibrationKey press) {
  warning_.clear();
  if (press == CalibrationKey::back) return go_back();
  if (press == CalibrationKey::accept) {
    const Step asked = step_;
    try {
      advance();
    } catch (const Error& error) {
      step_ = asked;
      warning_ = error.what();
    }
  } else if (step_ == Step::device) {
    device_index_ = moved(device_index_, devices_.size() + 1, press);
  } else if (step_ == Step::rate) {
    rate_ = moved(rate_, rates_hz_.size(), press);
  } else if (step_ == Step::outputs) {
    selected_signal_ = moved(selected_signal_, outputs_.size(), press);
    const int change = (press == CalibrationKey::right || press == CalibrationKey::more ? 1 : 0) -
                       (press == CalibrationKey::left || press == CalibrationKey::less ? 1 : 0);
    const int lowest = xyz_signals[selected_signal_] == Signal::z ? 0 : 1;
    outputs_[selected_signal_] =
        std::clamp(outputs_[selected_signal_] + change, lowest, output_count());
  }
}

void OutputWizard::advance() {
  while (step_ != Step::done) {
    if (step_ == Step::device) apply_device();
    if (step_ == Step::outputs) apply_outputs();
    if (step_ == Step::rate) output_.rate_hz = output_target_.rate_hz = rates_hz_[rate_];
    step_ = static_cast<Step>(static_cast<int>(step_) + 1);
    if (asks(step_)) return;
  }
}

void OutputWizard::go_back() noexcept {
  for (int i = static_cast<int>(step_) - 1; i >= 0; --i) {
    if (!asks(static_cast<Step>(i))) continue;
    step_ = static_cast<Step>(i);
    return;
  }
}

int OutputWizard::output_count() const noexcept {
  if (output_target_.device) return std::min(output_target_.device->outputs, max_channels);
  return std::max(virtual_outputs, output_.routing.channels());
}

void OutputWizard::apply_device() {
  output_target_.device =
      device_index_ < devices_.size() ? std::optional(devices_[device_index_]) : std::nullopt;
  if (output_target_.device) output_target_.device->check_usable();
  if (output_count() < 2) {
    throw Error(fmt::format("\"{}\" has only one output", output_target_.name()),
                "choose a card with two or more");
  }
  const bool is_saved =
      saved_.device ? index_of(devices_, *saved_.device) == device_index_ : !output_target_.device;
  const PlayPlan plan = plan_play({.signal = given_.signal, .buffer_frames = given_.buffer_frames},
                                  is_saved ? saved_ : SavedSetup{});
  output_target_.rate_hz = plan.rate_hz.value_or(0);
  output_target_.buffer_frames = plan.buffer_frames;
  output_.profile = plan.profile;
  output_.routing = plan.routing.value_or(Routing{});
  if (asks(Step::outputs) && output_.routing.channels() > output_count()) {
    output_.routing = default_routing(output_count());
  }
  for (std::size_t i = 0; i < xyz_signals.size(); ++i)
    outputs_[i] = output_number(output_.routing, xyz_signals[i]);
}

void OutputWizard::apply_outputs() {
  const auto [x, y, z] = outputs_;
  if (x == 0 || y == 0) throw UsageError("the patterns need both x and y", "give each an output");
  if (x == y || x == z || y == z) {
    throw UsageError("two signals share an output", "give each its own");
  }
  if (asks(Step::outputs)) output_.routing = rerouted(output_.routing, outputs_);
  const int channels = output_.routing.channels();
  if (channels > output_count()) {
    throw Error(fmt::format("\"{}\" has {} outputs and the routing needs {}", output_target_.name(),
                            output_count(), channels),
                "choose others with --channels, or another card");
  }

  const std::optional<int> wanted_hz = given_.signal.rate_hz;
  rates_hz_ = output_target_.device ? rates_of_(*output_target_.device, channels)
              : wanted_hz           ? std::vector{*wanted_hz}
                                    : std::vector{44100, 48000, 96000, 192000};
  if (wanted_hz) std::erase_if(rates_hz_, [&](int rate_hz) { return rate_hz != *wanted_hz; });
  if (rates_hz_.empty()) {
    throw Error(
        fmt::format("\"{}\" does not run at {} Hz", output_target_.name(),
                    wanted_hz ? std::to_string(*wanted_hz) : "any rate from 44100 to 192000"),
        wanted_hz ? "leave out --rate to see its rates"
                  : "check its settings, and that no other program has it");
  }
  std::ranges::reverse(rates_hz_);
  const auto usual = std::ranges::find(rates_hz_, output_target_.rate_hz);
  rate_ = usual == rates_hz_.end() ? 0 : static_cast<std::size_t>(usual - rates_hz_.begin());
}

std::optional<std::string> OutputWizard::stable_device_name() const {
  if (!output_target_.device) return std::nullopt;
  const AudioDevice& device = *output_target_.device;
  for (const std::string& name : {stable_name(device.name), stable_name(device.full_name())}) {
    if (index_of(devices_, name) == device_index_) return name;
  }
  return device.full_name();  // another device has the same stable name
}

CalibrationPage OutputWizard::page() const {
  CalibrationPage page{.keys = {{"up down", "choose"}}, .notice = warning_};
  if (step_ == Step::device) {
    page.title = "Sound card";
    page.paragraphs = {"Which card is cabled to the scope?"};
    for (const AudioDevice& device : devices_) {
      page.choices.push_back(
          device.full_name() + ", " +
          (device.error.empty() ? fmt::format("{} outputs", device.outputs) : device.error));
    }
    page.choices.emplace_back("None: practise on the virtual scope");
    page.chosen = device_index_;
  } else if (step_ == Step::outputs) {
    page.title = "Outputs of " + output_target_.name();
    page.paragraphs = {
        "Which output goes to each of the scope's inputs? Z sets the brightness. It "
        "is often at the back, and many scopes have none."};
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      page.choices.push_back(fmt::format(
          "{}: {}", "XYZ"[i], outputs_[i] > 0 ? fmt::format("output {}", outputs_[i]) : "none"));
    }
    page.chosen = selected_signal_;
    page.keys.push_back({"left right", "change its output"});
  } else if (step_ == Step::rate) {
    page.title = "Sample rate";
    page.paragraphs = {"The higher the rate, the finer the picture."};
    for (const int rate_hz : rates_hz_) page.choices.push_back(fmt::format("{} Hz", rate_hz));
    page.chosen = rate_;
  } else {
    page.title = "Before the signal starts";
    page.keys.clear();
    page.paragraphs = {fmt::format("Test patterns will play on {}: {} at {} Hz.",
                                   output_target_.name(), to_string(output_.routing),
                                   output_target_.rate_hz)};
    if (!output_target_.device) return page;
    page.paragraphs.insert(page.paragraphs.end(),
                           {"1. Unplug any loudspeakers and headphones from this card.",
                            "2. Set the scope to XY, both inputs to DC, and its intensity low.",
                            "3. Check that its inputs take the card's full scale, which may be 10 "
                            "V either way. If they "
                            "do not, quit, and give --scope a profile that has its volts."});
  }
  return page;
}

}  // namespace animac
