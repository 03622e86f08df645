#include "platform/stderr_silencer.hpp"

#include <cstdlib>
#include <iostream>

#ifndef _WIN32
#include <dlfcn.h>
#endif

namespace animac {
namespace {

bool wants_driver_log() { return std::getenv("ANIMAC_DRIVER_LOG") != nullptr; }

#ifndef _WIN32

void drop_line(const char* /*line*/) {}
void drop_alsa_line(const char* /*file*/, int /*line*/, const char* /*function*/, int /*error*/,
                    const char* /*format*/, ...) {}

// Found by name, since which libraries are present is up to whoever built PortAudio and RtMidi.
template <class Result, class Hook>
void set_hook(const char* setter, Hook* hook) {
  if (void* found = dlsym(RTLD_DEFAULT, setter)) reinterpret_cast<Result (*)(Hook*)>(found)(hook);
}

#endif

}  // namespace

void silence_audio_libraries() {
  if (wants_driver_log()) return;
#ifndef _WIN32
  set_hook<int>("snd_lib_error_set_handler", drop_alsa_line);
  set_hook<void>("jack_set_error_function", drop_line);
  set_hook<void>("jack_set_info_function", drop_line);
#endif
}

StderrSilencer::StderrSilencer() : cerr_(std::cerr.rdbuf()), stderr_(stderr) {
  if (wants_driver_log()) return;
  std::cerr.rdbuf(nullptr);
#ifdef __GLIBC__  // where `stderr` is a variable, and PortAudio's noisy ALSA code runs
  static std::FILE* const nowhere = std::fopen("/dev/null", "we");
  if (nowhere != nullptr) stderr = nowhere;
#endif
}

StderrSilencer::~StderrSilencer() {
  std::cerr.rdbuf(cerr_);
#ifdef __GLIBC__
  stderr = stderr_;
#endif
}

}  // namespace animac
