#pragma once

#include <DistrhoPlugin.hpp>

#include "hosts/plugin/core/plugin_core.hpp"

namespace animac {

// A PluginCore, as DPF wants it. No exception gets past it into the host.
class DpfPlugin final : public DISTRHO_NAMESPACE::Plugin {
 public:
  DpfPlugin();

  // From DPF's instance pointer. Null while a host only lists it, or if there was no memory.
  static const std::shared_ptr<PluginCore>& core_of(void* plugin) noexcept {
    return static_cast<DpfPlugin*>(static_cast<Plugin*>(plugin))->core_;
  }

 private:
  const char* getLabel() const override { return "animac"; }
  const char* getDescription() const override { return "Draws moving figures on an oscilloscope"; }
  const char* getMaker() const override { return "The animac authors"; }
  const char* getLicense() const override { return "MIT"; }
  std::uint32_t getVersion() const override;
  std::int64_t getUniqueId() const override { return d_cconst('a', 'n', 'm', 'c'); }

  void initAudioPort(bool input, std::uint32_t index, DISTRHO_NAMESPACE::AudioPort& port) override;
  void initPortGroup(std::uint32_t id, DISTRHO_NAMESPACE::PortGroup& group) override;
  void initParameter(std::uint32_t index, DISTRHO_NAMESPACE::Parameter& parameter) override;
  using Plugin::initState;
  void initState(std::uint32_t index, DISTRHO_NAMESPACE::State& state) override;

  float getParameterValue(std::uint32_t index) const override;
  void setParameterValue(std::uint32_t index, float value) override;
  DISTRHO_NAMESPACE::String getState(const char* key) const override;
  void setState(const char* key, const char* value) override;

  void sampleRateChanged(double rate_hz) override;
  void activate() override;
  void run(const float** inputs, float** outputs, std::uint32_t samples,
           const DISTRHO_NAMESPACE::MidiEvent* events, std::uint32_t count) override;

  std::optional<HostTransport> transport() const noexcept;

  std::shared_ptr<PluginCore> core_;
  std::atomic<double> rate_hz_;
  std::array<HostMidi, 512> midi_{};  // as many as DPF passes on
};

// Runs `work`, and prints what it throws.
void without_throwing(const std::function<void()>& work) noexcept;

}  // namespace animac
