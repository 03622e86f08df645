#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace animac {

// One request to another process, and its reply.

struct HelperLimits {
  std::chrono::duration<double> time;
  std::size_t reply_bytes;
};

struct HelperResult {
  std::optional<std::string> reply;
  int status = 0;  // with no reply: its exit status if that is known, or `out_of_time_status`
};

// The first argument is a path. Throws system_error if it cannot be started.
HelperResult ask_helper(const std::vector<std::string>& args, std::string_view request,
                        const HelperLimits& limits);

// The helper's side.
std::string read_helper_request();
bool write_helper_reply(std::string_view reply);

}  // namespace animac
