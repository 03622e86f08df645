#include "devices/sound/wasapi/endpoints.hpp"
// This needs windows.h first.
#include <avrt.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <set>
#include <thread>
#include <utility>

#include "core/base/diagnostic.hpp"
#include "devices/sound/card_driver.hpp"

namespace animac {
namespace wasapi {
namespace {

constexpr double ticks_per_s = 1e7;  // of a REFERENCE_TIME

// [driver] Windows would mix two shared streams, and so the loudspeakers' sound into the picture.
std::set<int> endpoints_in_use;

// It tops up the card's buffer on a timer. With the card's own events there would be only one
// period in hand, and a whole picture is computed in one block.
class Stream final : public DriverStream {
 public:
  void start(const AudioDevice& device, const StreamRequest& request) override {
    request_ = request;
    const bool is_input = request.fill == nullptr;
    const auto format = find_format(device, is_input, request.channels, request.rate_hz);
    client_ = open_client(device);
    if (!client_ || !format || !endpoints_in_use.insert(device.index).second)
      check(AUDCLNT_E_DEVICE_IN_USE, device);
    endpoint_ = device.index;
    card_ = format->frames;
    if (format->mode == AUDCLNT_SHAREMODE_SHARED && !device.is_for_listening) ask_for_no_effects();

    REFERENCE_TIME usual_period = 0, least_period = 0;
    check(client_->GetDevicePeriod(&usual_period, &least_period), device);
    const bool is_exclusive = format->mode == AUDCLNT_SHAREMODE_EXCLUSIVE;
    block_frames_ = request.buffer_frames > 0 ? request.buffer_frames : request.rate_hz / 100;
    const auto block = static_cast<REFERENCE_TIME>(ticks_per_s * block_frames_ / request.rate_hz);
    const REFERENCE_TIME period =
        is_exclusive ? std::max(std::min(block, usual_period), least_period) : usual_period;
    const WAVEFORMATEXTENSIBLE wave = format->wave();
    check(client_->Initialize(format->mode, 0, 2 * std::max(block, period) + 2 * period,
                              is_exclusive ? period : 0, &wave.Format, nullptr),
          device);
    check(client_->GetBufferSize(&buffer_frames_), device);
    check(is_input ? client_->GetService(IID_PPV_ARGS(&inputs_))
                   : client_->GetService(IID_PPV_ARGS(&outputs_)),
          device);
    block_frames_ = std::min(block_frames_, buffer_frames_ / 2);
    samples_.resize(std::size_t{buffer_frames_} * request.channels);
    is_active_ = true;
    thread_ = std::thread([this] { run(); });
  }

  double latency_s() const noexcept override { return seconds_of(buffer_frames_); }
  bool is_active() const override { return is_active_; }

  void drain() override {
    stop_thread();
    if (UINT32 waiting = 0; outputs_ && SUCCEEDED(client_->GetCurrentPadding(&waiting)))
      std::this_thread::sleep_for(std::chrono::duration<double>(seconds_of(waiting)));
  }

  void close() override {
    stop_thread();
    if (client_) client_->Stop();
    inputs_.Reset();
    outputs_.Reset();
    client_.Reset();
    endpoints_in_use.erase(std::exchange(endpoint_, -1));
  }

 private:
  double seconds_of(UINT32 frames) const noexcept {
    return static_cast<double>(frames) / request_.rate_hz;
  }

  // Not every driver lets its "enhancements" be passed by.
  void ask_for_no_effects() {
    const AudioClientProperties raw{sizeof raw, FALSE, AudioCategory_Other,
                                    AUDCLNT_STREAMOPTIONS_RAW};
    if (ComPtr<IAudioClient2> newer; SUCCEEDED(client_.As(&newer)))
      newer->SetClientProperties(&raw);
  }

  void stop_thread() {
    is_active_ = false;
    if (thread_.joinable()) thread_.join();
  }

  // [audio]
  void run() noexcept {
    constexpr DWORD high_resolution = 2;  // which holds though the window is hidden
    const LARGE_INTEGER pause{.QuadPart = -static_cast<LONGLONG>(0.002 * ticks_per_s)};
    const OwnedHandle timer(
        CreateWaitableTimerExW(nullptr, nullptr, high_resolution, TIMER_ALL_ACCESS));
    CoInitializeEx(nullptr, COINIT_MULTITHREADED);
    DWORD task = 0;
    const HANDLE priority = AvSetMmThreadCharacteristicsW(L"Pro Audio", &task);

    bool is_well = (inputs_ || SUCCEEDED(play())) && SUCCEEDED(client_->Start());
    while (is_well && is_active_) {
      is_well = SUCCEEDED(inputs_ ? record() : play()) &&
                SetWaitableTimer(timer.get(), &pause, 0, nullptr, nullptr, FALSE) &&
                WaitForSingleObject(timer.get(), INFINITE) == WAIT_OBJECT_0;
    }
    is_active_ = false;
    AvRevertMmThreadCharacteristics(priority);
    CoUninitialize();
  }

  // [audio]
  HRESULT play() noexcept {
    const auto block = std::span(samples_).first(std::size_t{block_frames_} * request_.channels);
    UINT32 waiting = 0;
    HRESULT result = client_->GetCurrentPadding(&waiting);
    for (; SUCCEEDED(result) && waiting + block_frames_ <= buffer_frames_;
         waiting += block_frames_) {
      request_.fill(request_.data, block.data(), block_frames_, has_run_dry_);
      UINT32 left = 0;
      BYTE* bytes = nullptr;
      if (FAILED(result = client_->GetCurrentPadding(&left)) ||
          FAILED(result = outputs_->GetBuffer(block_frames_, &bytes)))
        break;
      has_run_dry_ = std::exchange(has_begun_, true) && left == 0;
      card_.write(block, request_.channels, bytes);
      result = outputs_->ReleaseBuffer(block_frames_, 0);
    }
    return result;
  }

  // [audio]
  HRESULT record() noexcept {
    while (is_active_) {
      BYTE* bytes = nullptr;
      UINT32 frames = 0;
      DWORD flags = 0;
      const HRESULT result = inputs_->GetBuffer(&bytes, &frames, &flags, nullptr, nullptr);
      if (result == AUDCLNT_E_BUFFER_ERROR) break;  // an exclusive stream's way to say "not yet"
      if (result != S_OK || frames == 0) return result;
      const std::size_t kept = std::min(frames, buffer_frames_);
      const auto packet = std::span(samples_).first(kept * request_.channels);
      card_.read(bytes, request_.channels, packet);
      if ((flags & AUDCLNT_BUFFERFLAGS_SILENT) != 0) std::ranges::fill(packet, 0.0F);
      inputs_->ReleaseBuffer(frames);
      request_.take(request_.data, packet.data(), kept);
    }
    return S_OK;
  }

  static void check(HRESULT result, const AudioDevice& device) {
    if (SUCCEEDED(result)) return;
    if (result == AUDCLNT_E_DEVICE_IN_USE || result == AUDCLNT_E_DEVICE_INVALIDATED) {
      throw Error(fmt::format("\"{}\" is busy, or has gone", device.name),
                  "check that no other program has it");
    }
    if (result == E_ACCESSDENIED) {
      throw Error(fmt::format("Windows does not let animac listen to \"{}\"", device.name),
                  "allow desktop apps the microphone in its privacy settings");
    }
    throw Error(fmt::format("\"{}\" would not start (WASAPI's error {:#x})", device.name,
                            static_cast<std::uint32_t>(result)),
                "try another --rate or --buffer, or " + device.remedy);
  }

  StreamRequest request_;
  int endpoint_ = -1;
  ComPtr<IAudioClient> client_;
  ComPtr<IAudioRenderClient> outputs_;
  ComPtr<IAudioCaptureClient> inputs_;
  CardFrames card_;
  UINT32 buffer_frames_ = 0, block_frames_ = 0;
  std::vector<float> samples_;
  bool has_begun_ = false, has_run_dry_ = false;
  std::atomic<bool> is_active_{false};
  std::thread thread_;
};

}  // namespace
}  // namespace wasapi

std::unique_ptr<DriverStream> make_card_stream() { return std::make_unique<wasapi::Stream>(); }

}  // namespace animac
