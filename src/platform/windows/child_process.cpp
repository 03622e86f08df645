#include "platform/child_process.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <optional>

#include "platform/child_log.hpp"
#include "platform/event_loop.hpp"
#include "platform/executables.hpp"

namespace animac {
namespace {

constexpr std::chrono::milliseconds child_poll{10};

uv_stream_t* stream_of(uv_pipe_t& pipe) { return reinterpret_cast<uv_stream_t*>(&pipe); }

}  // namespace

struct ChildProcess::State {
  template <class Handle>
  static State& of(Handle* handle) {
    return *static_cast<State*>(handle->data);
  }

  ChildLog log;
  uv_process_t process{};
  uv_pipe_t input{};
  uv_pipe_t output{};
  uv_write_t request{};
  std::optional<int> write_status;
  std::span<char> unread;
  bool output_ended = false;
  std::optional<int> exit_status;
  EventLoop loop;
};

ChildProcess::ChildProcess(const std::vector<std::string>& args, Output output)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  uv_pipe_init(state.loop.get(), &state.input, 0);
  uv_pipe_init(state.loop.get(), &state.output, 0);
  state.process.data = state.output.data = state.request.data = &state;

  const auto piped = [](uv_pipe_t& pipe, int direction) {
    return uv_stdio_container_t{static_cast<uv_stdio_flags>(UV_CREATE_PIPE | direction),
                                {.stream = stream_of(pipe)}};
  };
  const uv_stdio_container_t log{UV_INHERIT_FD, {.fd = fileno(state.log.file())}};
  std::array streams{piped(state.input, UV_READABLE_PIPE),
                     output == Output::read ? piped(state.output, UV_WRITABLE_PIPE) : log, log};
  std::vector<std::string> copies = args;
  // libuv would look in the working folder first, and a show's folder may come from anyone.
  const std::vector<std::filesystem::path> found = find_executables(args.front());
  if (found.empty()) check_uv(UV_ENOENT);
  copies.front() = found.front().string();
  std::vector<char*> arguments(copies.size() + 1);
  std::ranges::transform(copies, arguments.begin(), [](std::string& word) { return word.data(); });

  uv_process_options_t options{};
  options.file = arguments[0];
  options.args = arguments.data();
  options.flags = UV_PROCESS_DETACHED;  // avoids terminal signals
  options.stdio = streams.data();
  options.stdio_count = static_cast<int>(streams.size());
  options.exit_cb = [](uv_process_t* process, std::int64_t status, int signal) {
    State::of(process).exit_status = signal != 0 ? 128 + signal : static_cast<int>(status);
  };
  check_uv(uv_spawn(state.loop.get(), &state.process, &options));
}

ChildProcess::~ChildProcess() {
  if (state_->exit_status) return;
  uv_process_kill(&state_->process, SIGKILL);
  while (!state_->exit_status) state_->loop.run_once(child_poll);
}

bool ChildProcess::write(std::string_view bytes, const WaitCallback& on_wait) {
  State& state = *state_;
  // libuv only reads the bytes.
  const uv_buf_t buffer =
      uv_buf_init(const_cast<char*>(bytes.data()), static_cast<unsigned>(bytes.size()));
  state.write_status.reset();
  const auto written = [](uv_write_t* request, int status) {
    State::of(request).write_status = status;
  };
  if (uv_write(&state.request, stream_of(state.input), &buffer, 1, written) != 0) return false;
  try {
    for (state.loop.run_once(child_poll); !state.write_status; state.loop.run_once(child_poll))
      on_wait();
  } catch (...) {
    EventLoop::close(state.input);  // which is the only way to withdraw the bytes
    throw;
  }
  return state.write_status == 0;
}

bool ChildProcess::read(std::span<char> bytes, const WaitCallback& on_wait) {
  State& state = *state_;
  const auto lend = [](uv_handle_t* pipe, std::size_t /*suggested*/, uv_buf_t* buffer) {
    const std::span<char> room = State::of(pipe).unread;
    *buffer = uv_buf_init(room.data(), static_cast<unsigned>(room.size()));
  };
  const auto received = [](uv_stream_t* pipe, ssize_t size, const uv_buf_t* /*buffer*/) {
    State& reader = State::of(pipe);
    if (size < 0) reader.output_ended = true;
    if (size > 0) reader.unread = reader.unread.subspan(static_cast<std::size_t>(size));
    if (reader.unread.empty()) uv_read_stop(pipe);
  };
  for (state.unread = bytes; !state.unread.empty();) {
    if (state.output_ended || uv_read_start(stream_of(state.output), lend, received) != 0)
      return false;
    state.loop.run_once(child_poll);
    uv_read_stop(stream_of(state.output));
    if (!state.unread.empty() && !state.output_ended) on_wait();
  }
  return true;
}

int ChildProcess::finish(const WaitCallback& on_wait) {
  EventLoop::close(state_->input);
  EventLoop::close(state_->output);
  while (!state_->exit_status) {
    state_->loop.run_once(child_poll);
    if (!state_->exit_status) on_wait();
  }
  return *state_->exit_status;
}

std::string ChildProcess::output_tail(std::size_t most_bytes) {
  return state_->log.tail(most_bytes);
}

}  // namespace animac
