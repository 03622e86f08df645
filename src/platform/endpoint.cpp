#include "platform/endpoint.hpp"

#include <fmt/format.h>

#include <charconv>

namespace animac {

std::optional<Endpoint> parse_endpoint(std::string_view text) {
  Endpoint where;
  if (const std::size_t colon = text.rfind(':'); colon != std::string_view::npos) {
    std::string_view host = text.substr(0, colon);
    const bool bracketed = host.starts_with('[') && host.ends_with(']');  // as IPv6 must be
    if (bracketed) host = host.substr(1, host.size() - 2);
    if (host.empty() || host.find_first_of(bracketed ? "[]/ " : "[]/ :") != std::string::npos) {
      return std::nullopt;
    }
    where.host = host;
    text.remove_prefix(colon + 1);
  }
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), where.port);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return where;
}

std::string format_address(const std::string& host, int port) {
  const bool is_ipv6 = host.find(':') != std::string::npos;
  return is_ipv6 ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

}  // namespace animac
