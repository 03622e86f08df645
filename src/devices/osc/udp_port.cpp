#include "devices/osc/udp_port.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "core/base/diagnostic.hpp"
#include "platform/endpoint.hpp"
#include "platform/event_loop.hpp"

namespace animac {
namespace {

constexpr std::size_t largest_packet = 65536;
constexpr int backlog_bytes = 1 << 22;  // for a burst; the system may grant less

// The host and port that a socket was given, as numbers.
std::pair<std::string, int> local_address(const uv_udp_t& socket) {
  sockaddr_in6 address{};  // IPv4's is shorter, and has its port in the same place
  int size = sizeof address;
  uv_udp_getsockname(&socket, reinterpret_cast<sockaddr*>(&address), &size);
  std::array<char, INET6_ADDRSTRLEN> host{};
  uv_ip_name(reinterpret_cast<sockaddr*>(&address), host.data(), host.size());
  return {host.data(), ntohs(address.sin6_port)};
}

}  // namespace

struct UdpPort::State {
  int listen(uv_udp_t& socket, const sockaddr* address) {
    uv_udp_init(loop.get(), &socket);
    socket.data = this;
    if (const int status = uv_udp_bind(&socket, address, 0); status != 0) return status;
    int backlog = backlog_bytes;
    uv_recv_buffer_size(reinterpret_cast<uv_handle_t*>(&socket), &backlog);
    return uv_udp_recv_start(&socket, lend, received);
  }

  static void lend(uv_handle_t* socket, std::size_t /*suggested*/, uv_buf_t* buffer) {
    *buffer = uv_buf_init(static_cast<State*>(socket->data)->packet.data(), largest_packet);
  }

  static void received(uv_udp_t* socket, ssize_t size, const uv_buf_t* buffer,
                       const sockaddr* sender, unsigned /*flags*/) {
    if (size < 0 || sender == nullptr) return;
    (*static_cast<State*>(socket->data)->take)({buffer->base, static_cast<std::size_t>(size)});
  }

  uv_udp_t ipv4{}, ipv6{};
  std::array<char, largest_packet> packet{};
  const std::function<void(std::span<char>)>* take = nullptr;
  EventLoop loop;
};

UdpPort::UdpPort(const std::string& host, int port) : state_(std::make_unique<State>()) {
  // IPv4 comes first. If the host has IPv4, IPv6 is optional.
  std::string error = "no such host";
  for (const auto& [family, loopback] : {std::pair{AF_INET, "127.0.0.1"}, {AF_INET6, "::1"}}) {
    addrinfo hints{};
    hints.ai_family = family;
    hints.ai_socktype = SOCK_DGRAM;
    uv_getaddrinfo_t found{};
    if (uv_getaddrinfo(state_->loop.get(), &found, nullptr, host.empty() ? loopback : host.c_str(),
                       std::to_string(port).c_str(), &hints) != 0) {
      continue;
    }
    uv_udp_t& socket = family == AF_INET ? state_->ipv4 : state_->ipv6;
    const int status = state_->listen(socket, found.addrinfo->ai_addr);
    uv_freeaddrinfo(found.addrinfo);
    if (status != 0) {
      error = uv_strerror(status);
      break;
    }
    const auto [bound_host, bound_port] = local_address(socket);
    port = bound_port;
    if (address_.empty()) address_ = format_address(bound_host, port);
  }
  if (address_.empty()) {
    throw Error(fmt::format("cannot listen on {} ({})",
                            format_address(host.empty() ? "127.0.0.1" : host, port), error),
                "choose a port that no other program has, at an address of this machine");
  }
}

UdpPort::~UdpPort() = default;

void UdpPort::receive(std::chrono::milliseconds timeout,
                      const std::function<void(std::span<char>)>& take) {
  state_->take = &take;
  state_->loop.run_once(timeout);
}

}  // namespace animac
