#include "devices/osc/udp_port.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <memory>
#include <system_error>
#include <utility>

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

#include "core/base/diagnostic.hpp"

namespace animac {
namespace {

#ifdef _WIN32

using Handle = SOCKET;
constexpr Handle no_handle = INVALID_SOCKET;
void start_network() {
  WSADATA unused;
  WSAStartup(MAKEWORD(2, 2), &unused);
}
int last_error() { return WSAGetLastError(); }
void release(Handle handle) { closesocket(handle); }
void prepare(Handle handle) {
  u_long never_wait = 1;
  ioctlsocket(handle, FIONBIO, &never_wait);
}
int poll(pollfd* handles, ULONG count, int wait_ms) { return WSAPoll(handles, count, wait_ms); }

#else

using Handle = int;
constexpr Handle no_handle = -1;
void start_network() {}
int last_error() { return errno; }
void release(Handle handle) { close(handle); }
void prepare(Handle handle) {
  fcntl(handle, F_SETFL, O_NONBLOCK);
  fcntl(handle, F_SETFD, FD_CLOEXEC);
}

#endif

constexpr std::size_t largest_packet = 65536;
constexpr int backlog_bytes = 1 << 22;  // for a burst; the system may grant less

std::string format_address(const std::string& host, int port) {
  const bool is_ipv6 = host.find(':') != std::string::npos;
  return is_ipv6 ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

}  // namespace

class UdpPort::Socket {
 public:
  // On the host's first address in that family. If it has none, or that fails, `error` says why.
  Socket(const std::string& host, int port, int family) {
    addrinfo hints{};
    hints.ai_family = family;
    hints.ai_socktype = SOCK_DGRAM;
    addrinfo* found = nullptr;
    if (getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found) != 0) return;
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
    known = true;
    handle = socket(family, SOCK_DGRAM, 0);
    if (handle == no_handle ||
        bind(handle, found->ai_addr, static_cast<socklen_t>(found->ai_addrlen)) != 0) {
      error = std::system_category().message(last_error());
      return;
    }
    error.clear();
    prepare(handle);
    setsockopt(handle, SOL_SOCKET, SO_RCVBUF, reinterpret_cast<const char*>(&backlog_bytes),
               sizeof backlog_bytes);
  }
  Socket(Socket&& other) noexcept : handle(std::exchange(other.handle, no_handle)) {}
  ~Socket() {
    if (handle != no_handle) release(handle);
  }

  // The host and port that it was given, as numbers.
  std::pair<std::string, int> local_address() const {
    sockaddr_storage storage{};
    auto* const address = reinterpret_cast<sockaddr*>(&storage);
    socklen_t size = sizeof storage;
    std::array<char, NI_MAXHOST> host{};
    std::array<char, NI_MAXSERV> port{'0'};
    getsockname(handle, address, &size);
    getnameinfo(address, size, host.data(), host.size(), port.data(), port.size(),
                NI_NUMERICHOST | NI_NUMERICSERV);
    return {host.data(), std::stoi(port.data())};
  }

  Handle handle = no_handle;
  bool known = false;
  std::string error = "no such host";
};

UdpPort::UdpPort(const std::string& host, int port) : packet_(largest_packet) {
  start_network();
  // IPv4 comes first. If the host has IPv4, IPv6 is optional.
  std::string error;
  for (const auto& [family, loopback] : {std::pair{AF_INET, "127.0.0.1"}, {AF_INET6, "::1"}}) {
    Socket socket(host.empty() ? loopback : host, port, family);
    error = socket.error;
    if (!socket.known) continue;
    if (!error.empty()) break;
    const auto [bound_host, bound_port] = socket.local_address();
    port = bound_port;
    if (sockets_.empty()) address_ = format_address(bound_host, port);
    sockets_.push_back(std::move(socket));
  }
  if (sockets_.empty()) {
    throw Error(fmt::format("cannot listen on {} ({})",
                            format_address(host.empty() ? "127.0.0.1" : host, port), error),
                "choose a port that no other program has, at an address of this machine");
  }
}

UdpPort::~UdpPort() = default;

void UdpPort::receive(std::chrono::milliseconds timeout,
                      const std::function<void(std::span<char>)>& take) {
  std::array<pollfd, 2> waiting{};
  const auto count = static_cast<unsigned>(sockets_.size());
  for (unsigned i = 0; i < count; ++i) waiting[i] = {sockets_[i].handle, POLLIN, 0};
  if (poll(waiting.data(), count, static_cast<int>(timeout.count())) <= 0) return;
  for (const pollfd& each : waiting) {
    if (each.revents == 0) continue;
    const auto size = recv(each.fd, packet_.data(), largest_packet, 0);
    if (size >= 0) take(std::span(packet_).first(size));
  }
}

}  // namespace animac
