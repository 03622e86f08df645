#include "app/files/model_process.hpp"

#include <fmt/format.h>

#include <atomic>
#include <chrono>
#include <cstdio>

#include "app/files/disk.hpp"
#include "load/import/model/scene_file.hpp"
#include "platform/child_process.hpp"
#include "platform/restart.hpp"
#include "platform/self_limit.hpp"
#include "platform/standard_streams.hpp"

namespace animac {
namespace {

constinit std::atomic<bool> has_model_process = false;

Error model_failure(const std::filesystem::path& file, std::string_view how) {
  return {SourceLocation{file.string()}, fmt::format("reading this model {}", how),
          "so it is damaged or too large; export it again, or decimate it"};
}

}  // namespace

void enable_model_process() noexcept { has_model_process = true; }

// The limits grow with the file, so that a small damaged one is refused soon. The size of a .gltf
// says nothing of its buffers.
int model_process_main(const char* file) {
  const bool has_buffers = model_format_of(file) == "gltf";
  const std::size_t megabytes =
      has_buffers ? max_model_megabytes : static_cast<std::size_t>(disk().info(file).bytes >> 20U);
  limit_this_process(std::min(768 + 24 * megabytes, max_model_memory_megabytes) << 20U,
                     std::min(4 + static_cast<double>(megabytes) / 2, max_model_cpu_s));
  const std::string bytes = encode_model_file(disk(), file);
  const std::uint64_t size = bytes.size();
  make_stdout_raw();
  const bool is_written = std::fwrite(&size, sizeof size, 1, stdout) == 1 &&
                          std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size();
  return is_written ? 0 : 1;
}

std::optional<std::string> run_model_process(const std::filesystem::path& file) {
  if (!has_model_process) return std::nullopt;
  const auto deadline =
      std::chrono::steady_clock::now() + std::chrono::duration<double>(4 * max_model_cpu_s);
  const auto on_wait = [&] {
    if (std::chrono::steady_clock::now() > deadline) throw model_failure(file, "took too long");
  };
  try {
    ChildProcess child(
        {restart_executable().string(), std::string(model_process_flag), file.string()},
        ChildProcess::Output::read);
    std::uint64_t size = 0;
    std::string bytes;
    if (child.read({reinterpret_cast<char*>(&size), sizeof size}, on_wait) &&
        size <= max_model_memory_megabytes << 20U) {
      bytes.resize(size);
      if (child.read(bytes, on_wait)) return bytes;
    }
    const int status = child.finish(on_wait);
    throw model_failure(file, status == out_of_memory_status ? "took too much memory"
                              : status == out_of_time_status ? "took too long"
                                                             : "failed");
  } catch (const std::system_error& error) {
    throw Error({file.string()},
                fmt::format("cannot start a process to read it ({})", error.code().message()),
                "close other programs and try again");
  }
}

}  // namespace animac
