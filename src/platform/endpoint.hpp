#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace animac {

// A place to listen.
struct Endpoint {
  std::string host;        // empty for this machine alone
  std::uint16_t port = 0;  // 0 for any that is free
};

// From [HOST:]PORT.
std::optional<Endpoint> parse_endpoint(std::string_view text);

// "127.0.0.1:9000", or "[::1]:9000"
std::string format_address(const std::string& host, int port);

}  // namespace animac
