#include "devices/sound/wasapi/endpoints.hpp"

#include <mmdeviceapi.h>

#include <algorithm>
#include <set>

#include "core/base/diagnostic.hpp"
#include "devices/sound/card_driver.hpp"

namespace animac {
namespace wasapi {
namespace {

// A device's index is its place here, so it stays good as others come and go.
std::vector<std::wstring> endpoint_ids;

ComPtr<IMMDeviceEnumerator> open_enumerator() {
  ComPtr<IMMDeviceEnumerator> enumerator;
  CoCreateInstance(__uuidof(MMDeviceEnumerator), nullptr, CLSCTX_ALL, IID_PPV_ARGS(&enumerator));
  return enumerator;
}

// What Windows's mixer runs at, which is what the user chose in the card's settings.
std::optional<Format> mixer_format(IAudioClient& client) {
  WAVEFORMATEX* wave = nullptr;
  if (FAILED(client.GetMixFormat(&wave))) return std::nullopt;
  const Format format{{encodings_best_first[0], wave->nChannels},
                      static_cast<int>(wave->nSamplesPerSec),
                      wave->wFormatTag == WAVE_FORMAT_EXTENSIBLE
                          ? reinterpret_cast<WAVEFORMATEXTENSIBLE*>(wave)->dwChannelMask
                          : 0,
                      AUDCLNT_SHAREMODE_SHARED};
  CoTaskMemFree(wave);
  return format;
}

// A driver takes only the masks that it knows, though they change no channel's order.
std::vector<DWORD> speaker_masks(int channels, const Format& mixer) {
  std::vector<DWORD> masks;
  if (channels == mixer.frames.channels) masks.push_back(mixer.speakers);
  constexpr std::array<std::pair<int, DWORD>, 8> usual{
      {{1, 0x4}, {2, 0x3}, {4, 0x33}, {4, 0xf}, {6, 0x3f}, {6, 0x60f}, {8, 0x63f}, {8, 0xff}}};
  for (const auto& [count, mask] : usual) {
    if (count == channels && mask != mixer.speakers) masks.push_back(mask);
  }
  masks.push_back(0);
  return masks;
}

struct ExclusiveTrial {
  std::optional<Format> format;
  bool is_busy = false;
};

ExclusiveTrial try_exclusive(IAudioClient& client, const Format& mixer, int channels, int rate_hz) {
  for (const SampleEncoding encoding : encodings_best_first) {
    for (const DWORD speakers : speaker_masks(channels, mixer)) {
      const Format format{{encoding, channels}, rate_hz, speakers};
      const WAVEFORMATEXTENSIBLE wave = format.wave();
      const HRESULT answer = client.IsFormatSupported(format.mode, &wave.Format, nullptr);
      if (answer == S_OK) return {format};
      if (answer == AUDCLNT_E_DEVICE_IN_USE) return {.is_busy = true};
      if (answer == AUDCLNT_E_EXCLUSIVE_MODE_NOT_ALLOWED) return {};
    }
  }
  return {};
}

// A card may have more than the mixer was set up to use.
std::set<int> channel_counts(const Format& mixer) { return {2, 4, 6, 8, mixer.frames.channels}; }

std::string name_of(IMMDevice& endpoint) {
  constexpr PROPERTYKEY friendly_name{
      {0xa45c254e, 0xdf1c, 0x4efd, {0x80, 0x20, 0x67, 0xd1, 0x46, 0xa8, 0x50, 0xe0}}, 14};
  ComPtr<IPropertyStore> properties;
  PROPVARIANT value{};
  if (SUCCEEDED(endpoint.OpenPropertyStore(STGM_READ, &properties)))
    properties->GetValue(friendly_name, &value);
  std::string name = value.vt == VT_LPWSTR ? to_utf8(value.pwszVal) : "unnamed";
  PropVariantClear(&value);
  return name;
}

int index_of(IMMDevice& endpoint) {
  wchar_t* text = nullptr;
  const std::wstring id = SUCCEEDED(endpoint.GetId(&text)) ? text : L"";
  CoTaskMemFree(text);
  if (std::ranges::count(endpoint_ids, id) == 0) endpoint_ids.push_back(id);
  return static_cast<int>(std::ranges::find(endpoint_ids, id) - endpoint_ids.begin());
}

AudioDevice describe_endpoint(IMMDevice& endpoint, bool is_input) {
  AudioDevice device{.name = name_of(endpoint), .driver = "WASAPI", .index = index_of(endpoint)};
  const ComPtr<IAudioClient> client = open_client(device);
  const std::optional<Format> mixer = client ? mixer_format(*client.Get()) : std::nullopt;
  int& channels = is_input ? device.inputs : device.outputs;
  bool is_busy = !mixer;
  if (mixer) {
    device.default_rate_hz = mixer->rate_hz;
    for (const int count : channel_counts(*mixer)) {
      const ExclusiveTrial trial = try_exclusive(*client.Get(), *mixer, count, mixer->rate_hz);
      if (trial.format) channels = count;
      is_busy = is_busy || trial.is_busy;
    }
  }
  if (is_busy) {
    device.error = "busy";
  } else if (channels == 0) {
    device.resamples = true;
    device.remedy = "allow exclusive control of it in Windows's sound settings";
  }
  if (channels == 0) channels = mixer ? mixer->frames.channels : 2;
  return device;
}

}  // namespace

WAVEFORMATEXTENSIBLE Format::wave() const {
  const auto frame_bytes = static_cast<WORD>(frames.channels * frames.encoding.bytes);
  const DWORD kind = frames.encoding.is_float ? WAVE_FORMAT_IEEE_FLOAT : WAVE_FORMAT_PCM;
  return {.Format = {.wFormatTag = WAVE_FORMAT_EXTENSIBLE,
                     .nChannels = static_cast<WORD>(frames.channels),
                     .nSamplesPerSec = static_cast<DWORD>(rate_hz),
                     .nAvgBytesPerSec = static_cast<DWORD>(rate_hz) * frame_bytes,
                     .nBlockAlign = frame_bytes,
                     .wBitsPerSample = static_cast<WORD>(8 * frames.encoding.bytes),
                     .cbSize = sizeof(WAVEFORMATEXTENSIBLE) - sizeof(WAVEFORMATEX)},
          .Samples = {static_cast<WORD>(frames.encoding.bits)},
          .dwChannelMask = speakers,
          .SubFormat = {kind, 0, 0x10, {0x80, 0, 0, 0xaa, 0, 0x38, 0x9b, 0x71}}};
}

ComPtr<IAudioClient> open_client(const AudioDevice& device) {
  const ComPtr<IMMDeviceEnumerator> enumerator = open_enumerator();
  ComPtr<IMMDevice> endpoint;
  ComPtr<IAudioClient> client;
  if (enumerator &&
      SUCCEEDED(enumerator->GetDevice(endpoint_ids.at(device.index).c_str(), &endpoint)))
    endpoint->Activate(__uuidof(IAudioClient), CLSCTX_ALL, nullptr, &client);
  return client;
}

std::optional<Format> find_format(const AudioDevice& device, bool is_input, int channels,
                                  int rate_hz) {
  const ComPtr<IAudioClient> client = open_client(device);
  const std::optional<Format> mixer = client ? mixer_format(*client.Get()) : std::nullopt;
  if (!mixer) return std::nullopt;
  const bool is_shared = device.is_for_listening || device.resamples;
  for (const int count : channel_counts(*mixer)) {
    if (is_shared || count < channels) continue;
    if (auto format = try_exclusive(*client.Get(), *mixer, count, rate_hz).format) return format;
  }
  const bool fits_mixer = rate_hz == mixer->rate_hz && channels <= mixer->frames.channels;
  return (is_shared || is_input) && fits_mixer ? mixer : std::nullopt;
}

}  // namespace wasapi

std::vector<AudioDevice> start_card_driver() {
  [[maybe_unused]] static const HRESULT com = CoInitializeEx(nullptr, COINIT_MULTITHREADED);
  const auto enumerator = wasapi::open_enumerator();
  if (!enumerator)
    throw Error("the sound system did not start", "check that the Windows Audio service runs");
  std::vector<AudioDevice> devices;
  for (const EDataFlow flow : {eRender, eCapture}) {
    wasapi::ComPtr<IMMDeviceCollection> endpoints;
    UINT count = 0;
    if (SUCCEEDED(enumerator->EnumAudioEndpoints(flow, DEVICE_STATE_ACTIVE, &endpoints)))
      endpoints->GetCount(&count);
    for (UINT i = 0; i < count; ++i) {
      wasapi::ComPtr<IMMDevice> endpoint;
      if (SUCCEEDED(endpoints->Item(i, &endpoint)))
        devices.push_back(wasapi::describe_endpoint(*endpoint.Get(), flow == eCapture));
    }
  }
  return devices;
}

void stop_card_driver() {}

bool card_accepts(const AudioDevice& device, bool is_input, int channels, int rate_hz) {
  return wasapi::find_format(device, is_input, channels, rate_hz).has_value();
}

}  // namespace animac
