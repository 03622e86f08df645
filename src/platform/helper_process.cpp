#include "platform/helper_process.hpp"

#include <cstdint>
#include <cstdio>
#include <system_error>

#include "platform/child_process.hpp"
#include "platform/self_limit.hpp"
#include "platform/standard_streams.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

namespace animac {
namespace {

using MessageSize = std::uint64_t;  // comes before each message

struct HelperTimedOut {};

}  // namespace

HelperResult ask_helper(const std::vector<std::string>& args, std::string_view request,
                        const HelperLimits& limits) {
  const auto deadline = std::chrono::steady_clock::now() + limits.time;
  const auto on_wait = [&] {
    if (std::chrono::steady_clock::now() > deadline) throw HelperTimedOut{};
  };
  try {
    ChildProcess helper(args, ChildProcess::Output::read);
    MessageSize size = request.size();
    if (helper.write({reinterpret_cast<const char*>(&size), sizeof size}, on_wait))
      helper.write(request, on_wait);
    if (helper.read({reinterpret_cast<char*>(&size), sizeof size}, on_wait)) {
      if (size > limits.reply_bytes) return {.status = out_of_memory_status};
      if (std::string reply(size, '\0'); helper.read(reply, on_wait)) return {std::move(reply)};
    }
    return {.status = helper.finish(on_wait)};
  } catch (const HelperTimedOut&) {
    return {.status = out_of_time_status};
  }
}

std::string read_helper_request() {
  constexpr MessageSize most_bytes = MessageSize{1} << 30U;
#ifdef _WIN32
  _setmode(_fileno(stdin), _O_BINARY);
#endif
  MessageSize size = 0;
  if (std::fread(&size, sizeof size, 1, stdin) != 1 || size > most_bytes) return {};
  std::string request(size, '\0');
  request.resize(std::fread(request.data(), 1, request.size(), stdin));
  return request;
}

bool write_helper_reply(std::string_view reply) {
  make_stdout_raw();
  const MessageSize size = reply.size();
  return std::fwrite(&size, sizeof size, 1, stdout) == 1 &&
         std::fwrite(reply.data(), 1, reply.size(), stdout) == reply.size();
}

}  // namespace animac
