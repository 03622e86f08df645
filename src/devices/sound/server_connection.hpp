#pragma once

#include <pulse/pulseaudio.h>

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace animac {

// A sink or a source.
struct ServerDevice {
  std::string name;
  std::string description;
  std::uint32_t index = PA_INVALID_INDEX;
  std::uint32_t card = PA_INVALID_INDEX;
  int rate_hz = 0;
  pa_channel_map channels{};
  pa_cvolume volume{};
  int volume_percent = 0;  // 0 if muted
  bool is_suspended = false;
  bool is_monitor = false;
  std::string hardware;       // "hw:2,0", or empty
  std::string hardware_name;  // as PortAudio would list that
};

struct ServerInfo {
  bool is_pipewire = false;
  std::string default_sink;
  std::string default_source;
};

// A connection to the user's sound server, for one thread at a time. It starts no server. Whatever
// waits throws Error if the server goes, or is silent for some seconds.
class ServerConnection {
 public:
  ServerConnection();

  pa_context* context() const noexcept { return context_.get(); }
  pa_mainloop* loop() const noexcept { return loop_.get(); }

  void wait_until(const std::function<bool()>& done);
  void finish(pa_operation* operation);  // and frees it

  ServerInfo info();
  std::vector<ServerDevice> sinks();
  std::vector<ServerDevice> sources();
  std::string card_name(std::uint32_t index);  // or empty

 private:
  std::unique_ptr<pa_mainloop, void (*)(pa_mainloop*)> loop_;
  std::unique_ptr<pa_context, void (*)(pa_context*)> context_;
};

}  // namespace animac
