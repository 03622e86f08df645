#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <thread>
#include <utility>

#include "core/base/diagnostic.hpp"
#include "devices/sound/pipewire_settings.hpp"
#include "devices/sound/server_connection.hpp"
#include "devices/sound/sound_server.hpp"

namespace animac {
namespace {

void free_stream(pa_stream* stream) {
  pa_stream_disconnect(stream);
  pa_stream_unref(stream);
}

using OwnedStream = std::unique_ptr<pa_stream, void (*)(pa_stream*)>;

// The spot killer and a profile's volts hold only at 100%, on every channel.
bool is_unity(const pa_cvolume& volume) {
  constexpr pa_volume_t rounding = PA_VOLUME_NORM / 200;
  return pa_cvolume_min(&volume) >= PA_VOLUME_NORM - rounding &&
         pa_cvolume_max(&volume) <= PA_VOLUME_NORM + rounding;
}

// The connection belongs to the driver thread while the stream opens and closes, and to a thread of
// its own in between, so the two share no lock.
class ServerStream final : public DriverStream {
 public:
  ~ServerStream() override { end_thread(); }

  void start(const AudioDevice& card, const StreamRequest& request) override {
    open(card, request);
    if (is_exact()) {
      const ServerRates rates = settle();
      if (!rates.are(request.rate_hz)) {
        throw Error(fmt::format("{} would resample \"{}\" from {} to {} Hz", card.driver, card.name,
                                request.rate_hz,
                                rates.card_hz != request.rate_hz ? rates.card_hz : rates.mixer_hz),
                    server_rate_remedy(card));
      }
      watch_sink();
    }
    if (request.fill != nullptr) measure_latency();
    is_running_ = true;
    thread_ = std::thread([this] { run(); });
  }

  // It plays silence, or drops what it hears, until it runs.
  void open(const AudioDevice& card, const StreamRequest& request) {
    card_ = card;
    request_ = request;
    server_ = std::make_unique<ServerConnection>();
    const bool is_input = request.take != nullptr;
    const ServerDevice device = look_up();
    if (device.channels.channels < request.channels ||
        (!is_input && device.channels.channels != request.channels)) {
      throw Error(fmt::format("\"{}\" has changed its channels", card.name), "start again");
    }
    if (is_exact() && device.volume_percent == 0)
      throw Error(fmt::format("\"{}\" is muted", card.name), "turn it up in the sound settings");
    // It is never turned up unasked, since it may lead to loudspeakers.
    if (is_exact() && !is_unity(device.volume)) {
      throw Error(fmt::format("\"{}\" is not at 100% volume on every output, so the tube would "
                              "not be protected",
                              card.name),
                  fmt::format("if it feeds a scope and no loudspeakers or headphones, run `pactl "
                              "set-sink-volume {} 100%`; or play with --virtual",
                              device.index));
    }
    layout_ = device.channels;
    layout_.channels = static_cast<std::uint8_t>(request.channels);

    stream_ = new_stream();
    const int period = request.buffer_frames > 0 ? request.buffer_frames : request.rate_hz / 100;
    const auto period_bytes = static_cast<std::uint32_t>(period * frame_bytes());
    constexpr std::uint32_t any = UINT32_MAX;
    // The server gives half of `tlength` to the card's buffer, and half to ours.
    const pa_buffer_attr buffer{.maxlength = any,
                                .tlength = 4 * period_bytes,
                                .prebuf = any,
                                .minreq = period_bytes,
                                .fragsize = period_bytes};
    if (is_input) {
      pa_stream_set_read_callback(stream_.get(), read, this);
      pa_stream_connect_record(stream_.get(), device.name.c_str(), &buffer,
                               flags(PA_STREAM_ADJUST_LATENCY));
    } else {
      pa_stream_set_write_callback(stream_.get(), write, this);
      pa_stream_set_underflow_callback(stream_.get(), note_dropout, this);
      // Not the volume that the server remembers for animac, and never more than the card's.
      pa_cvolume unity;
      pa_cvolume_reset(&unity, layout_.channels);
      const int level = is_exact() ? PA_STREAM_RELATIVE_VOLUME | PA_STREAM_START_UNMUTED : 0;
      pa_stream_connect_playback(stream_.get(), device.name.c_str(), &buffer,
                                 flags(PA_STREAM_ADJUST_LATENCY | level),
                                 is_exact() ? &unity : nullptr, nullptr);
    }
    server_->wait_until(
        [this] { return pa_stream_get_state(stream_.get()) != PA_STREAM_CREATING; });
    if (!is_ready()) throw_refusal();
  }

  // The card takes its new rate only as it starts to play.
  ServerRates settle() {
    const std::size_t goal = 2 * std::size_t{pa_stream_get_buffer_attr(stream_.get())->tlength};
    server_->wait_until([&] { return written_bytes_ >= goal || !is_ready(); });
    if (!is_ready()) throw_refusal();
    const auto forced_hz = card_.driver == "PipeWire" ? pipewire_forced_rate_hz() : std::nullopt;
    return {forced_hz.value_or(request_.rate_hz), look_up().rate_hz};
  }

  double latency_s() const noexcept override { return latency_s_; }

  bool is_active() const override {
    if (const char* change = change_) {
      throw Error(fmt::format("the sound card \"{}\" {}", card_.name, change),
                  "turn the scope's intensity down, then check the sound settings");
    }
    return is_running_;
  }

  void drain() override {
    end_thread();
    if (!stream_ || !is_ready()) return;
    pa_stream_set_write_callback(stream_.get(), nullptr, nullptr);
    server_->finish(pa_stream_drain(stream_.get(), nullptr, nullptr));
  }

  void close() override {
    end_thread();
    stream_.reset();
    server_.reset();
  }

 private:
  // A stream that was moved when its card went would come out of the loudspeakers.
  static pa_stream_flags_t flags(int more) {
    return static_cast<pa_stream_flags_t>(PA_STREAM_DONT_MOVE | PA_STREAM_NO_REMIX_CHANNELS | more);
  }

  bool is_exact() const noexcept { return request_.take == nullptr && !card_.is_for_listening; }
  bool is_ready() const { return pa_stream_get_state(stream_.get()) == PA_STREAM_READY; }
  std::size_t frame_bytes() const noexcept { return sizeof(float) * request_.channels; }

  ServerDevice look_up() {
    const bool is_input = request_.take != nullptr;
    for (ServerDevice& device : is_input ? server_->sources() : server_->sinks()) {
      if (device.name == (is_input ? card_.source : card_.sink)) return std::move(device);
    }
    throw Error(fmt::format("\"{}\" has gone", card_.name), "check its cable");
  }

  OwnedStream new_stream() {
    const std::unique_ptr<pa_proplist, void (*)(pa_proplist*)> properties(pa_proplist_new(),
                                                                          pa_proplist_free);
    // These are PipeWire's, and last only as long as the stream. PulseAudio follows a stream's rate
    // unasked, if it may.
    if (!card_.is_for_listening) {
      pa_proplist_setf(properties.get(), "node.force-rate", "%d", request_.rate_hz);
      pa_proplist_sets(properties.get(), "state.restore-props", "false");
    }
    pa_proplist_sets(properties.get(), "state.restore-target", "false");
    const pa_sample_spec format{PA_SAMPLE_FLOAT32NE, static_cast<std::uint32_t>(request_.rate_hz),
                                layout_.channels};
    pa_stream* stream = pa_stream_new_with_proplist(
        server_->context(), is_exact() ? "Scope" : "Sound", &format, &layout_, properties.get());
    if (stream == nullptr) throw_refusal();
    return {stream, free_stream};
  }

  [[noreturn]] void throw_refusal() const {
    throw Error(fmt::format("\"{}\" would not start ({})", card_.name,
                            pa_strerror(pa_context_errno(server_->context()))),
                card_.remedy);
  }

  void measure_latency() {
    server_->finish(pa_stream_update_timing_info(stream_.get(), nullptr, nullptr));
    const pa_timing_info* timing = pa_stream_get_timing_info(stream_.get());
    if (timing == nullptr) throw_refusal();
    const pa_usec_t ours = pa_bytes_to_usec(pa_stream_get_buffer_attr(stream_.get())->tlength,
                                            pa_stream_get_sample_spec(stream_.get()));
    latency_s_ = 1e-6 * static_cast<double>(ours + timing->sink_usec);
  }

  // A sink that is muted leaves the beam standing, and one at a new rate is resampled. Either ends
  // the stream, and the show then waits for the card as if it had gone. A volume above 100% is put
  // back. A lower one stays: raising it could hurt ears, and stopping would park the beam.
  void watch_sink() {
    const auto ask = [](pa_context* context, pa_subscription_event_type_t, std::uint32_t,
                        void* data) {
      const auto& self = *static_cast<ServerStream*>(data);
      forget(pa_context_get_sink_info_by_name(context, self.card_.sink.c_str(), check_sink, data));
      if (!self.is_ready()) return;
      forget(pa_context_get_sink_input_info(context, pa_stream_get_index(self.stream_.get()),
                                            check_stream, data));
    };
    pa_context_set_subscribe_callback(server_->context(), ask, this);
    const auto events = static_cast<pa_subscription_mask_t>(PA_SUBSCRIPTION_MASK_SINK |
                                                            PA_SUBSCRIPTION_MASK_SINK_INPUT);
    server_->finish(pa_context_subscribe(server_->context(), events, nullptr, nullptr));
  }

  static void forget(pa_operation* operation) {
    if (operation != nullptr) pa_operation_unref(operation);
  }

  template <class Info, class SetVolume>
  void check_volume(const Info& info, SetVolume set_volume) {
    if (info.mute != 0 || pa_cvolume_is_muted(&info.volume) != 0) {
      change_ = "has been muted";
    } else if (!is_unity(info.volume) && pa_cvolume_max(&info.volume) > PA_VOLUME_NORM) {
      pa_cvolume limited = info.volume;
      for (pa_volume_t& volume : limited.values) volume = std::min(volume, PA_VOLUME_NORM);
      forget(set_volume(server_->context(), info.index, &limited, nullptr, nullptr));
    }
  }

  static void check_sink(pa_context* /*context*/, const pa_sink_info* info, int /*end*/,
                         void* data) {
    if (info == nullptr) return;
    auto& self = *static_cast<ServerStream*>(data);
    if (static_cast<int>(info->sample_spec.rate) != self.request_.rate_hz)
      self.change_ = "has changed its rate";
    self.check_volume(*info, pa_context_set_sink_volume_by_index);
  }

  static void check_stream(pa_context* /*context*/, const pa_sink_input_info* info, int /*end*/,
                           void* data) {
    if (info != nullptr && info->has_volume != 0)
      static_cast<ServerStream*>(data)->check_volume(*info, pa_context_set_sink_input_volume);
  }

  void run() {
    has_dropped_ = false;
    while (is_running_ && change_ == nullptr && is_ready() &&
           pa_mainloop_iterate(server_->loop(), 1, nullptr) >= 0) {
    }
    is_running_ = false;
  }

  void end_thread() {
    if (!thread_.joinable()) return;
    is_running_ = false;
    pa_mainloop_wakeup(server_->loop());
    thread_.join();
  }

  static void note_dropout(pa_stream* /*stream*/, void* data) {
    static_cast<ServerStream*>(data)->has_dropped_ = true;
  }

  static void write(pa_stream* stream, std::size_t wanted_bytes, void* data) {
    auto& self = *static_cast<ServerStream*>(data);
    while (wanted_bytes >= self.frame_bytes()) {
      void* samples = nullptr;
      std::size_t bytes = wanted_bytes;
      if (pa_stream_begin_write(stream, &samples, &bytes) < 0) return;
      const std::size_t frames = std::min(bytes, wanted_bytes) / self.frame_bytes();
      bytes = frames * self.frame_bytes();
      if (self.is_running_) {
        self.request_.fill(self.request_.data, static_cast<float*>(samples), frames,
                           std::exchange(self.has_dropped_, false));
      } else {
        std::memset(samples, 0, bytes);
      }
      if (pa_stream_write(stream, samples, bytes, nullptr, 0, PA_SEEK_RELATIVE) < 0) return;
      self.written_bytes_ += bytes;
      wanted_bytes -= bytes;
    }
  }

  static void read(pa_stream* stream, std::size_t /*bytes*/, void* data) {
    const auto& self = *static_cast<ServerStream*>(data);
    const void* samples = nullptr;
    for (std::size_t bytes = 0; pa_stream_peek(stream, &samples, &bytes) == 0 && bytes > 0;) {
      if (samples != nullptr && self.is_running_) {
        self.request_.take(self.request_.data, static_cast<const float*>(samples),
                           bytes / self.frame_bytes());
      }
      pa_stream_drop(stream);
    }
  }

  AudioDevice card_;
  StreamRequest request_;
  pa_channel_map layout_{};
  double latency_s_ = 0;
  std::unique_ptr<ServerConnection> server_;
  OwnedStream stream_{nullptr, free_stream};
  std::size_t written_bytes_ = 0;
  bool has_dropped_ = false;
  std::atomic<const char*> change_{nullptr};
  std::atomic<bool> is_running_{false};
  std::thread thread_;
};

}  // namespace

ServerRates try_server_rate(const AudioDevice& card, int rate_hz) {
  ServerStream stream;
  stream.open(card, {.channels = card.outputs, .rate_hz = rate_hz});
  return stream.settle();
}

std::vector<std::string> other_programs_on(const AudioDevice& card) {
  struct Search {
    std::uint32_t sink = PA_INVALID_INDEX;
    std::vector<std::string> programs;
  } search;
  const auto note = [](pa_context*, const pa_sink_input_info* info, int /*end*/, void* data) {
    auto& [sink, programs] = *static_cast<Search*>(data);
    if (info == nullptr || info->sink != sink || info->corked != 0 || info->mute != 0) return;
    const char* name = pa_proplist_gets(info->proplist, PA_PROP_APPLICATION_NAME);
    const char* process = pa_proplist_gets(info->proplist, PA_PROP_APPLICATION_PROCESS_ID);
    if (process == nullptr || process != std::to_string(getpid()))
      programs.emplace_back(name != nullptr ? name : "another program");
  };
  try {
    ServerConnection server;
    for (const ServerDevice& sink : server.sinks()) {
      if (sink.name == card.sink) search.sink = sink.index;
    }
    server.finish(pa_context_get_sink_input_info_list(server.context(), note, &search));
  } catch (const Error&) {
    return {};  // opening the card will say what is wrong
  }
  return search.programs;
}

std::string server_rate_remedy(const AudioDevice& card) {
  return card.driver == "PipeWire"
             ? "let PipeWire follow the card with `pw-metadata -n settings 0 clock.force-rate 0`"
             : "stop other programs' sound on it, and set `avoid-resampling = yes` in PulseAudio's "
               "daemon.conf";
}

std::unique_ptr<DriverStream> make_server_stream() { return std::make_unique<ServerStream>(); }

}  // namespace animac
