#include "devices/sound/server_connection.hpp"

#include <fmt/format.h>

#include <cmath>
#include <type_traits>

#include "core/base/diagnostic.hpp"

namespace animac {
namespace {

std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }

template <class Info>
ServerDevice read_device(const Info& info) {
  const auto property = [&](const char* key) {
    return text_or_empty(pa_proplist_gets(info.proplist, key));
  };
  const double volume = 100.0 * pa_cvolume_max(&info.volume) / PA_VOLUME_NORM;
  ServerDevice device{.name = info.name,
                      .description = info.description != nullptr ? info.description : info.name,
                      .index = info.index,
                      .card = info.card,
                      .rate_hz = static_cast<int>(info.sample_spec.rate),
                      .channels = info.channel_map,
                      .volume = info.volume,
                      .volume_percent = info.mute != 0 ? 0 : static_cast<int>(std::lround(volume))};
  if constexpr (std::is_same_v<Info, pa_sink_info>) {
    device.is_suspended = info.state == PA_SINK_SUSPENDED;
  } else {
    device.is_suspended = info.state == PA_SOURCE_SUSPENDED;
    device.is_monitor = info.monitor_of_sink != PA_INVALID_INDEX;
  }
  if (!device.is_monitor && !property("alsa.card").empty() && !property("alsa.device").empty()) {
    device.hardware = fmt::format("hw:{},{}", property("alsa.card"), property("alsa.device"));
    device.hardware_name = fmt::format("{}: {} ({})", property("alsa.card_name"),
                                       property("alsa.name"), device.hardware);
  }
  return device;
}

template <class Info>
void collect_device(pa_context* /*context*/, const Info* info, int /*end*/, void* devices) {
  if (info != nullptr)
    static_cast<std::vector<ServerDevice>*>(devices)->push_back(read_device(*info));
}

void free_context(pa_context* context) {
  pa_context_disconnect(context);
  pa_context_unref(context);
}

[[noreturn]] void throw_server_error(std::string_view reason) {
  throw Error(fmt::format("the sound server does not answer ({})", reason),
              "check that PipeWire or PulseAudio is running, and that the card plays");
}

}  // namespace

ServerConnection::ServerConnection()
    : loop_(pa_mainloop_new(), pa_mainloop_free), context_(nullptr, free_context) {
  if (loop_) context_.reset(pa_context_new(pa_mainloop_get_api(loop()), "animac"));
  if (!context_) throw_server_error("libpulse did not start");
  if (pa_context_connect(context(), nullptr, PA_CONTEXT_NOAUTOSPAWN, nullptr) < 0)
    throw_server_error(pa_strerror(pa_context_errno(context())));
  wait_until([this] { return pa_context_get_state(context()) == PA_CONTEXT_READY; });
}

void ServerConnection::wait_until(const std::function<bool()>& done) {
  // Well within the driver thread's patience, so that a frozen server does not cost that thread.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(4);
  constexpr int poll_us = 50'000;
  while (!done()) {
    if (!PA_CONTEXT_IS_GOOD(pa_context_get_state(context())))
      throw_server_error(pa_strerror(pa_context_errno(context())));
    if (std::chrono::steady_clock::now() > deadline || pa_mainloop_prepare(loop(), poll_us) < 0 ||
        pa_mainloop_poll(loop()) < 0 || pa_mainloop_dispatch(loop()) < 0) {
      throw_server_error(pa_strerror(PA_ERR_TIMEOUT));
    }
  }
}

void ServerConnection::finish(pa_operation* operation) {
  if (operation == nullptr) throw_server_error(pa_strerror(pa_context_errno(context())));
  const auto release = [](pa_operation* ended) {
    pa_operation_cancel(ended);  // or a late answer would be written to a dead stack
    pa_operation_unref(ended);
  };
  const std::unique_ptr<pa_operation, decltype(release)> owner(operation, release);
  wait_until([=] { return pa_operation_get_state(operation) != PA_OPERATION_RUNNING; });
}

ServerInfo ServerConnection::info() {
  const auto keep = [](pa_context*, const pa_server_info* info, void* kept) {
    if (info == nullptr) return;
    *static_cast<ServerInfo*>(kept) = {
        text_or_empty(info->server_name).find("PipeWire") != std::string::npos,
        text_or_empty(info->default_sink_name), text_or_empty(info->default_source_name)};
  };
  ServerInfo info;
  finish(pa_context_get_server_info(context(), keep, &info));
  return info;
}

std::vector<ServerDevice> ServerConnection::sinks() {
  std::vector<ServerDevice> devices;
  finish(pa_context_get_sink_info_list(context(), collect_device<pa_sink_info>, &devices));
  return devices;
}

std::vector<ServerDevice> ServerConnection::sources() {
  std::vector<ServerDevice> devices;
  finish(pa_context_get_source_info_list(context(), collect_device<pa_source_info>, &devices));
  return devices;
}

std::string ServerConnection::card_name(std::uint32_t index) {
  const auto keep = [](pa_context*, const pa_card_info* info, int /*end*/, void* name) {
    if (info != nullptr) *static_cast<std::string*>(name) = info->name;
  };
  std::string name;
  if (index != PA_INVALID_INDEX)
    finish(pa_context_get_card_info_by_index(context(), index, keep, &name));
  return name;
}

}  // namespace animac
