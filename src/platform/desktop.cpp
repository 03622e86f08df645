#include "platform/desktop.hpp"

#include <cstdio>
#include <cstdlib>
#include <thread>

#include "platform/executables.hpp"

#if !defined(_WIN32) && !defined(__APPLE__)
#define ANIMAC_MAY_HAVE_X11
#include <dlfcn.h>
#endif

namespace animac {
namespace {

bool is_in_environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0';
}

}  // namespace

bool is_remote() { return is_in_environment("SSH_CONNECTION"); }

#ifdef ANIMAC_MAY_HAVE_X11

bool has_desktop() { return is_in_environment("DISPLAY") || is_in_environment("WAYLAND_DISPLAY"); }

void survive_display_loss() {
  using Handler = int (*)(void*);
  void* xlib = dlopen("libX11.so.6", RTLD_LAZY | RTLD_NOLOAD);
  void* set_handler = xlib != nullptr ? dlsym(xlib, "XSetIOErrorHandler") : nullptr;
  if (set_handler == nullptr) return;
  reinterpret_cast<Handler (*)(Handler)>(set_handler)([](void* /*display*/) -> int {
    std::fputs("the display has gone, so playing on without a picture\n", stderr);
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  });
}

#else

bool has_desktop() { return true; }
void survive_display_loss() {}

#endif

std::filesystem::path interface_font() {
#ifdef _WIN32
  const std::filesystem::path shipped = module_path().replace_filename("Inter-Medium.otf");
  if (std::error_code unknown; is_regular_file(shipped, unknown)) return shipped;
#endif
  for (const char* path :
       {"/usr/share/fonts/opentype/inter/Inter-Medium.otf",
        "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf",
        "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf", "/System/Library/Fonts/Helvetica.ttc",
        "C:/Windows/Fonts/segoeui.ttf"}) {
    if (std::error_code unknown; std::filesystem::is_regular_file(path, unknown)) return path;
  }
  return {};
}

}  // namespace animac
