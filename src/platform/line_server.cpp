#include "platform/line_server.hpp"

#include <algorithm>
#include <array>
#include <list>
#include <utility>

#include "core/base/diagnostic.hpp"
#include "platform/event_loop.hpp"

namespace animac {

class LineServer::State {
 public:
  State(const Endpoint& where, std::size_t max_line_bytes, Handler& handler)
      : max_line_bytes_(max_line_bytes), handler_(handler) {
    loop_.get()->data = this;
    addrinfo hints{};
    // A name such as localhost may have both kinds of address, and IPv4 is the one that all have.
    hints.ai_family = where.host.find(':') == std::string::npos ? AF_INET : AF_INET6;
    hints.ai_socktype = SOCK_STREAM;
    uv_getaddrinfo_t found{};
    int status = uv_getaddrinfo(loop_.get(), &found, nullptr,
                                where.host.empty() ? "127.0.0.1" : where.host.c_str(),
                                std::to_string(where.port).c_str(), &hints);
    if (status == 0) {
      uv_tcp_init(loop_.get(), &listener_);
      status = uv_tcp_bind(&listener_, found.addrinfo->ai_addr, 0);
      uv_freeaddrinfo(found.addrinfo);
    }
    if (status == 0) status = uv_listen(stream_of(listener_), SOMAXCONN, on_connection);
    if (status != 0) throw Error(uv_strerror(status), "");
  }

  std::string address() const {
    sockaddr_in6 address{};  // IPv4's is shorter, and has its port in the same place
    int size = sizeof address;
    uv_tcp_getsockname(&listener_, reinterpret_cast<sockaddr*>(&address), &size);
    std::array<char, INET6_ADDRSTRLEN> host{};
    uv_ip_name(reinterpret_cast<sockaddr*>(&address), host.data(), host.size());
    return format_address(host.data(), ntohs(address.sin6_port));
  }

  EventLoop& loop() noexcept { return loop_; }

 private:
  struct Client {
    uv_tcp_t socket{};
    std::string line;  // so far
    bool is_skipping = false;
    std::uint64_t last_line = 0;  // of all the lines that have come, counted from 1
  };

  static uv_stream_t* stream_of(uv_tcp_t& socket) {
    return reinterpret_cast<uv_stream_t*>(&socket);
  }
  static State& state_of(uv_loop_t* loop) { return *static_cast<State*>(loop->data); }

  static void on_connection(uv_stream_t* listener, int status) noexcept {
    if (status == 0) state_of(listener->loop).accept();
  }

  static void lend(uv_handle_t* socket, std::size_t /*suggested*/, uv_buf_t* buffer) noexcept {
    *buffer = uv_buf_init(state_of(socket->loop).block_.data(), block_bytes);
  }

  static void on_read(uv_stream_t* socket, ssize_t size, const uv_buf_t* buffer) noexcept {
    State& state = state_of(socket->loop);
    Client& client = *static_cast<Client*>(socket->data);
    if (size >= 0 && state.take(client, {buffer->base, static_cast<std::size_t>(size)})) return;
    if (size < 0 && !client.line.empty()) state.take(client, "\n");
    state.close(client);
  }

  static void on_closed(uv_handle_t* socket) noexcept {
    state_of(socket->loop).closing_.remove_if([&](const Client& c) { return &c == socket->data; });
  }

  void accept() {
    if (clients_.size() == max_clients)
      close(*std::ranges::min_element(clients_, {}, &Client::last_line));
    if (clients_.empty()) handler_.on_first_connection();
    Client& client = clients_.emplace_back();
    uv_tcp_init(loop_.get(), &client.socket);
    client.socket.data = &client;
    if (uv_accept(stream_of(listener_), stream_of(client.socket)) != 0 ||
        uv_read_start(stream_of(client.socket), lend, on_read) != 0)
      close(client);
  }

  // Returns whether to go on reading.
  bool take(Client& client, std::string_view bytes) {
    for (;;) {
      const std::size_t end = bytes.find('\n');
      const std::string_view part = bytes.substr(0, end);
      if (!client.is_skipping && client.line.size() + part.size() > max_line_bytes_) {
        client.is_skipping = true;
        client.line.clear();
        handler_.on_long_line();
      }
      if (!client.is_skipping) client.line += part;
      if (end == std::string_view::npos) return true;
      client.last_line = ++lines_;
      if (!std::exchange(client.is_skipping, false) && !handler_.on_line(client.line)) return false;
      client.line.clear();
      bytes.remove_prefix(end + 1);
    }
  }

  // libuv needs the socket's memory until it calls back.
  void close(Client& client) {
    closing_.splice(closing_.end(), clients_,
                    std::ranges::find_if(clients_, [&](const Client& c) { return &c == &client; }));
    uv_close(reinterpret_cast<uv_handle_t*>(&client.socket), on_closed);
    if (clients_.empty()) handler_.on_last_disconnection();
  }

  static constexpr unsigned block_bytes = 65536;

  const std::size_t max_line_bytes_;
  Handler& handler_;
  uv_tcp_t listener_{};
  std::list<Client> clients_, closing_;
  std::uint64_t lines_ = 0;
  std::array<char, block_bytes> block_{};
  EventLoop loop_;
};

LineServer::LineServer(const Endpoint& where, std::size_t max_line_bytes, Handler& handler)
    : state_(std::make_unique<State>(where, max_line_bytes, handler)) {}

LineServer::~LineServer() = default;

std::string LineServer::address() const { return state_->address(); }

void LineServer::receive(std::chrono::milliseconds timeout) noexcept {
  state_->loop().run_once(timeout);
}

}  // namespace animac
