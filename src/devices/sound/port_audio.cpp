#include "devices/sound/card_driver.hpp"

#include <fmt/format.h>
#include <portaudio.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#ifdef __APPLE__
#include <CoreAudio/CoreAudio.h>
#include <pa_mac_core.h>
#endif

#include "core/base/diagnostic.hpp"
#include "platform/realtime.hpp"

namespace animac {
namespace {

AudioDevice describe_device(PaDeviceIndex index) {
  const PaDeviceInfo& info = *Pa_GetDeviceInfo(index);
  const PaHostApiInfo& api = *Pa_GetHostApiInfo(info.hostApi);
  const std::string name = info.name;
  const std::size_t at = api.type == paALSA ? name.rfind("(hw:") : std::string::npos;
  const bool is_hardware = at != std::string::npos;
  return {.name = name,
          .driver = api.type == paJACK ? "JACK" : api.name,
          .outputs = info.maxOutputChannels,
          .inputs = info.maxInputChannels,
          .default_rate_hz = static_cast<int>(std::lround(info.defaultSampleRate)),
          .resamples = api.type == paALSA && !is_hardware,
          .index = index,
          .hardware = is_hardware ? name.substr(at + 1, name.size() - at - 2) : ""};
}

PaStreamParameters stream_parameters(const AudioDevice& device, bool is_input, int channels) {
  const PaDeviceInfo& info = *Pa_GetDeviceInfo(device.index);
  return {
      .device = device.index,
      .channelCount = channels,
      .sampleFormat = paFloat32,
      .suggestedLatency = is_input ? info.defaultLowInputLatency : info.defaultLowOutputLatency};
}

#ifdef __APPLE__
bool is_core_audio(const AudioDevice& device) {
  return Pa_GetHostApiInfo(Pa_GetDeviceInfo(device.index)->hostApi)->type == paCoreAudio;
}

// PortAudio can only try a rate by setting it, so Core Audio is asked for the list. A stream that
// never starts, at the card's present rate, tells which of its devices this is.
bool core_audio_has_rate(const AudioDevice& device, const PaStreamParameters* input,
                         const PaStreamParameters* output, int rate_hz) {
  PaStream* stream = nullptr;
  if (Pa_OpenStream(&stream, input, output, device.default_rate_hz, paFramesPerBufferUnspecified,
                    paNoFlag, nullptr, nullptr) != paNoError) {
    return false;
  }
  const AudioDeviceID id = input != nullptr ? PaMacCore_GetStreamInputDevice(stream)
                                            : PaMacCore_GetStreamOutputDevice(stream);
  Pa_CloseStream(stream);

  const AudioObjectPropertyAddress rates{kAudioDevicePropertyAvailableNominalSampleRates,
                                         kAudioObjectPropertyScopeGlobal, 0};
  std::array<AudioValueRange, 64> ranges{};
  UInt32 size = sizeof ranges;
  return AudioObjectGetPropertyData(id, &rates, 0, nullptr, &size, ranges.data()) == noErr &&
         std::ranges::any_of(ranges, [=](const AudioValueRange& range) {
           return range.mMinimum <= rate_hz && rate_hz <= range.mMaximum;
         });
}
#endif

class PortAudioStream final : public DriverStream {
 public:
  void start(const AudioDevice& device, const StreamRequest& request) override {
    request_ = request;
    const bool has_outputs = request.fill != nullptr;
    PaStreamParameters asked = stream_parameters(device, !has_outputs, request.channels);
    // A whole picture is computed in one callback, so the driver's lowest latency is too tight.
    constexpr double least_latency_s = 0.02;
    if (has_outputs) asked.suggestedLatency = std::max(asked.suggestedLatency, least_latency_s);
    if (request.buffer_frames > 0)
      asked.suggestedLatency = static_cast<double>(request.buffer_frames) / request.rate_hz;
#ifdef __APPLE__
    // By default, Core Audio keeps the device at its old rate and silently resamples.
    PaMacCoreStreamInfo exact_rate;
    PaMacCore_SetupStreamInfo(&exact_rate,
                              paMacCoreChangeDeviceParameters | paMacCoreFailIfConversionRequired);
    if (is_core_audio(device)) asked.hostApiSpecificStreamInfo = &exact_rate;
#endif

    // With the outputs' latency, since ALSA sizes both buffers by the lower of the two.
    PaStreamParameters inputs = asked;
    if (has_outputs) inputs.channelCount = request.duplex_inputs;

    PaStream* opened = nullptr;
    check(Pa_OpenStream(&opened, request.take != nullptr ? &inputs : nullptr,
                        has_outputs ? &asked : nullptr, request.rate_hz, request.buffer_frames,
                        paDitherOff, call, &request_),
          device);
    stream_ = opened;
    // ALSA settles for a rate that is merely near.
    if (std::abs(Pa_GetStreamInfo(stream_)->sampleRate / request.rate_hz - 1) > 1e-3) {
      check(paInvalidSampleRate, device);
    }
    latency_s_ = Pa_GetStreamInfo(stream_)->outputLatency;
    // The other drivers raise their own threads. PortAudio's option for ALSA gives only priority 1.
    PaError error = paNoError;
    const auto start_stream = [&] { error = Pa_StartStream(stream_); };
    device.driver == "ALSA" ? start_with_priority(start_stream) : start_stream();
    check(error, device);
  }

  double latency_s() const noexcept override { return latency_s_; }

  bool is_active() const override { return stream_ != nullptr && Pa_IsStreamActive(stream_) == 1; }

  void drain() override {
    if (stream_ != nullptr) Pa_StopStream(stream_);
  }

  void close() override {
    if (stream_ != nullptr) Pa_CloseStream(std::exchange(stream_, nullptr));
  }

 private:
  static int call(const void* input, void* output, unsigned long frames,
                  const PaStreamCallbackTimeInfo* /*time*/, PaStreamCallbackFlags flags,
                  void* data) noexcept ANIMAC_NONBLOCKING {
    const auto& request = *static_cast<const StreamRequest*>(data);
    if (input != nullptr) request.take(request.data, static_cast<const float*>(input), frames);
    if (output != nullptr) {
      request.fill(request.data, static_cast<float*>(output), frames,
                   (flags & paOutputUnderflow) != 0);
    }
    return paContinue;
  }

  static void check(PaError error, const AudioDevice& device) {
    if (error == paNoError) return;
    if (error == paDeviceUnavailable)
      throw Error(fmt::format("\"{}\" is busy, or has gone", device.name), device.remedy);
    const char* reason = error == paUnanticipatedHostError ? Pa_GetLastHostErrorInfo()->errorText
                                                           : Pa_GetErrorText(error);
    throw Error(fmt::format("\"{}\" would not start ({})", device.name, reason),
                "try another --rate or --buffer, or " + device.remedy);
  }

  StreamRequest request_;
  PaStream* stream_ = nullptr;
  double latency_s_ = 0;
};

}  // namespace

std::vector<AudioDevice> start_card_driver() {
  if (const PaError error = Pa_Initialize(); error != paNoError) {
    throw Error(fmt::format("the sound system did not start ({})", Pa_GetErrorText(error)),
                "set ANIMAC_DRIVER_LOG=1 to see why");
  }
  std::vector<AudioDevice> devices(std::max(Pa_GetDeviceCount(), 0));
  for (PaDeviceIndex index = 0; AudioDevice& device : devices) device = describe_device(index++);
  return devices;
}

void stop_card_driver() { Pa_Terminate(); }

bool card_accepts(const AudioDevice& device, bool is_input, int channels, int rate_hz) {
  const PaStreamParameters asked = stream_parameters(device, is_input, channels);
  const PaStreamParameters* input = is_input ? &asked : nullptr;
  const PaStreamParameters* output = is_input ? nullptr : &asked;
#ifdef __APPLE__
  if (is_core_audio(device)) return core_audio_has_rate(device, input, output, rate_hz);
#endif
  return Pa_IsFormatSupported(input, output, rate_hz) == paFormatIsSupported;
}

std::unique_ptr<DriverStream> make_card_stream() { return std::make_unique<PortAudioStream>(); }

}  // namespace animac
