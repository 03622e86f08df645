#include "app/files/model_process.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cstring>
#include <numeric>

#include "app/files/disk.hpp"
#include "load/import/font/lettering.hpp"
#include "load/import/model/scene_file.hpp"
#include "load/import/picture_file.hpp"
#include "platform/helper_process.hpp"
#include "platform/restart.hpp"
#include "platform/self_limit.hpp"

namespace animac {
namespace {

constinit std::atomic<bool> has_model_process = false;

// A request is one of these, a page, and any document.
enum class DecoderJob : char { model = 'm', flatten_svg = 'f', svg_bounds = 'b', trial = 't' };
constexpr std::size_t request_head_bytes = 1 + sizeof(SvgBox);

// A reply is one of these, and then the result or the message.
constexpr char reply_succeeded = '+';
constexpr char reply_failed = '-';

std::string bytes_of_box(const SvgBox& box) {
  return {reinterpret_cast<const char*>(&box), sizeof box};
}

SvgBox box_of_bytes(std::string bytes) {
  SvgBox box;
  bytes.resize(sizeof box);
  std::memcpy(&box, bytes.data(), sizeof box);
  return box;
}

// A model's limits grow with its file, so that a small damaged one is refused soon. The size of a
// .gltf says nothing of its buffers, nor that of a picture or a drawing of its work.
void limit_decoder(DecoderJob job, const char* file) {
  const bool goes_by_size = job == DecoderJob::model && model_format_of(file) != "gltf";
  const std::size_t megabytes =
      goes_by_size ? static_cast<std::size_t>(disk().info(file).bytes >> 20U) : max_model_megabytes;
  limit_this_process(std::min(768 + 24 * megabytes, max_model_memory_megabytes) << 20U,
                     std::min(4 + static_cast<double>(megabytes) / 2, max_model_cpu_s));
}

void read_on_trial(const char* file) {
  std::string letters('~' - ' ', '\0');
  std::iota(letters.begin(), letters.end(), '!');
  std::vector<Diagnostic> ignored;
  is_font_file(file) ? void(text_to_line_art(disk(), {letters}, {file}, ignored))
                     : void(read_picture(disk(), file));
}

std::string do_decoder_job(const std::string& request, const char* file) {
  const SvgBox page = box_of_bytes(request.substr(1, sizeof page));
  const std::string document = request.substr(request_head_bytes);
  switch (static_cast<DecoderJob>(request[0])) {
    case DecoderJob::model:
      return encode_model_file(disk(), file);
    case DecoderJob::flatten_svg:
      return disk().flatten_svg(document, page.width, page.height, file);
    case DecoderJob::svg_bounds:
      return bytes_of_box(disk().svg_ink_bounds(document, file));
    default:
      read_on_trial(file);
      return {};
  }
}

std::string ask_decoder(const Decoder& decoder, DecoderJob job, const std::string& file,
                        const std::string& document = {}, const SvgBox& page = {}) {
  if (decoder.program.empty()) {
    throw Error({file}, "reading this needs the program animac-decode",
                "put that beside the plug-in");
  }
  HelperResult result;
  try {
    result = ask_helper(
        {decoder.program.string(), std::string(model_process_flag), file},
        static_cast<char>(job) + bytes_of_box(page) + document,
        {std::chrono::duration<double>(4 * max_model_cpu_s), max_model_memory_megabytes << 20U});
  } catch (const std::system_error& error) {
    throw Error({file},
                fmt::format("cannot start a process to read it ({})", error.code().message()),
                "close other programs and try again");
  }
  if (!result.reply || result.reply->empty()) {
    const bool is_model = job == DecoderJob::model;
    throw Error({file},
                fmt::format("reading this {} {}", is_model ? "model" : "file",
                            result.status == out_of_memory_status ? "took too much memory"
                            : result.status == out_of_time_status ? "took too long"
                                                                  : "failed"),
                is_model ? "so it is damaged or too large; export it again, or decimate it"
                         : "so it is damaged or too large; save it again");
  }
  if (result.reply->front() != reply_succeeded && job != DecoderJob::trial)
    throw Error(result.reply->substr(1), "");
  return std::move(result.reply->erase(0, 1));
}

}  // namespace

void enable_model_process() noexcept { has_model_process = true; }

int model_process_main(const char* file) {
  const std::string request = read_helper_request();
  if (request.size() < request_head_bytes) return 2;
  limit_decoder(static_cast<DecoderJob>(request[0]), file);
  std::string reply;
  try {
    reply = reply_succeeded + do_decoder_job(request, file);
  } catch (const Error& error) {
    reply = reply_failed + std::string(error.what());
  }
  return write_helper_reply(reply) ? 0 : 1;
}

std::optional<std::string> run_model_process(const std::filesystem::path& file) {
  if (!has_model_process) return std::nullopt;
  return Decoder{restart_executable()}.decode_model(file);
}

std::string Decoder::decode_model(const std::filesystem::path& file) const {
  return ask_decoder(*this, DecoderJob::model, file.string());
}

std::string Decoder::flatten_svg(const std::string& document, double width, double height,
                                 const std::string& file) const {
  return ask_decoder(*this, DecoderJob::flatten_svg, file, document, {0, 0, width, height});
}

SvgBox Decoder::svg_ink_bounds(const std::string& document, const std::string& file) const {
  return box_of_bytes(ask_decoder(*this, DecoderJob::svg_bounds, file, document));
}

void Decoder::try_reading(const std::filesystem::path& file) const {
  ask_decoder(*this, DecoderJob::trial, file.string());
}

}  // namespace animac
