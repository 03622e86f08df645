// vmc RIG TRACKER BONE... < PACKETS
//
// Plays RIG with `--vmc TRACKER` on a clock of its own, so that no load can make a packet late.
// Each goes over loopback before the first buffer that starts after its time. PACKETS holds a
// double of seconds, a 32-bit size and the bytes, for each. For every frame this prints when a card
// with two buffers would begin to play it, and which way each BONE points.

#include <arpa/inet.h>
#include <fmt/format.h>

#include <iostream>
#include <thread>

#include "app/files/load_program.hpp"
#include "app/live/trackers.hpp"
#include "core/engine/render_ahead.hpp"
#include "platform/endpoint.hpp"

namespace {

using namespace animac;

constexpr int rate_hz = 48000;
constexpr std::size_t buffer_samples = 256;

class Loopback {
 public:
  explicit Loopback(const Trackers& trackers) : trackers_(trackers) {
    const Endpoint to = parse_endpoint(trackers.status().at(0).address).value_or(Endpoint{});
    address_.sin_family = AF_INET;
    address_.sin_port = htons(to.port);
    address_.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  }

  // Returns once it has been read.
  void send(const std::string& packet) {
    sendto(socket_, packet.data(), packet.size(), 0, reinterpret_cast<sockaddr*>(&address_),
           sizeof address_);
    ++sent_;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
    while (received() < sent_) {
      if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("a packet is lost");
      std::this_thread::sleep_for(std::chrono::microseconds(20));
    }
  }

 private:
  std::int64_t received() const {
    const Trackers::Status status = trackers_.status().at(0);
    return status.good + status.malformed;
  }

  const Trackers& trackers_;
  int socket_ = socket(AF_INET, SOCK_DGRAM, 0);
  sockaddr_in address_{};
  std::int64_t sent_ = 0;
};

template <class T>
bool read_number(T& number) {
  return static_cast<bool>(std::cin.read(reinterpret_cast<char*>(&number), sizeof number));
}

void print_frame(const Rig& rig, const Frame& frame, std::span<const std::string> bones) {
  fmt::print("{}", frame.start_s + static_cast<double>(buffer_samples) / rate_hz);
  const auto posed = pose(rig, frame.values);
  for (const std::string& name : bones) {
    const auto bone = std::ranges::find(rig.bone_names(), name) - rig.bone_names().begin();
    const glm::dvec3 way = posed.at(bone).start.axes[1];
    fmt::print(" {:.6f} {:.6f} {:.6f}", way.x, way.y, way.z);
  }
  fmt::print("\n");
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 3) throw std::runtime_error("usage: bench_vmc RIG TRACKER BONE... < PACKETS");
  Trackers trackers;
  trackers.configure({&words[1], 1});
  Loopback loopback(trackers);
  Processor processor(load_program({words[0]}).program, {rate_hz}, 0,
                      {.bodies = &trackers.bodies()});
  RenderAhead ahead(processor, [] { return 0.0; });
  const auto instance = processor.instance();
  std::vector<float> buffer(buffer_samples * processor.channels());

  double time_s = 0, printed_s = 0;
  for (std::uint32_t size = 0; read_number(time_s) && read_number(size);) {
    while (static_cast<double>(ahead.now()) < time_s * rate_hz) {
      ahead.process(buffer);
      const Frame& frame = instance->latest_frame();
      if (std::exchange(printed_s, frame.start_s) != frame.start_s)
        print_frame(instance->program().rig, frame, std::span(words).subspan(2));
    }
    std::string packet(size, 0);
    std::cin.read(packet.data(), size);
    loopback.send(packet);
  }
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
