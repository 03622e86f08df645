#include "ui/panel/window.hpp"

#include <SDL.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "core/base/diagnostic.hpp"
#include "devices/joysticks.hpp"
#include "platform/app_bundle.hpp"
#include "platform/desktop.hpp"
#include "platform/environment.hpp"

namespace animac {
namespace {

Error no_window() {
  return {fmt::format("no window can be opened ({})", SDL_GetError()),
          "check the display, or add --terminal"};
}

void start_video() {
  const std::scoped_lock lock(sdl_mutex());
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_VIDEO_MINIMIZE_ON_FOCUS_LOSS, "0");
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  SDL_SetHint(SDL_HINT_QUIT_ON_LAST_WINDOW_CLOSE, "0");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
  hide_arguments_from_cocoa();
  if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) throw no_window();
  if (std::string_view(SDL_GetCurrentVideoDriver()) == "offscreen") {
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    SDL_SetError("no display answers");
    throw no_window();
  }
  survive_display_loss();
}

void stop_video() {
  const std::scoped_lock lock(sdl_mutex());
  SDL_QuitSubSystem(SDL_INIT_VIDEO);
}

// macOS and Wayland scale a window themselves. Elsewhere the desktop only reports a preferred
// scale.
float desktop_scale() {
  if (const std::string scale = environment_variable("GDK_SCALE"); !scale.empty())
    return std::clamp(std::strtof(scale.c_str(), nullptr), 1.0F, 4.0F);
  float dpi = 0;
  const bool scales_itself = std::string_view(SDL_GetCurrentVideoDriver()) == "cocoa" ||
                             std::string_view(SDL_GetCurrentVideoDriver()) == "wayland";
  if (scales_itself || SDL_GetDisplayDPI(0, nullptr, &dpi, nullptr) != 0) return 1;
  return std::clamp(std::floor(dpi / 48) / 2, 1.0F, 3.0F);
}

}  // namespace

Window::Window(const char* title, PixelSize size, std::optional<int> display) {
  start_video();
  SDL_Rect place{SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED};
  SDL_Rect room{0, 0, size.width, size.height};
  SDL_GetDisplayUsableBounds(0, &room);
  place.w = std::min(static_cast<int>(desktop_scale() * static_cast<float>(size.width)), room.w);
  place.h = std::min(static_cast<int>(desktop_scale() * static_cast<float>(size.height)), room.h);
  if (!display || SDL_GetDisplayBounds(*display, &place) == 0) {
    const Uint32 kind =
        display ? SDL_WINDOW_FULLSCREEN_DESKTOP | SDL_WINDOW_BORDERLESS : SDL_WINDOW_RESIZABLE;
    window_ = SDL_CreateWindow(title, place.x, place.y, place.w, place.h,
                               kind | SDL_WINDOW_ALLOW_HIGHDPI);
  }
  // Two windows that both waited for vsync would halve the rate, so only the projector does.
  if (window_ != nullptr)
    renderer_ = SDL_CreateRenderer(window_, -1, display ? SDL_RENDERER_PRESENTVSYNC : 0);
  if (renderer_ == nullptr) {
    const std::string cause = SDL_GetError();
    if (window_ != nullptr) SDL_DestroyWindow(window_);
    stop_video();
    SDL_SetError("%s", cause.c_str());
    throw no_window();
  }
  if (!display) SDL_SetWindowMinimumSize(window_, place.w * 15 / 16, place.h * 3 / 4);
}

Window::~Window() {
  SDL_DestroyRenderer(renderer_);
  SDL_DestroyWindow(window_);
  stop_video();
}

std::uint32_t Window::id() const noexcept { return SDL_GetWindowID(window_); }

PixelSize Window::pixels() const noexcept {
  PixelSize size;
  SDL_GetRendererOutputSize(renderer_, &size.width, &size.height);
  return size;
}

float Window::pointer_scale() const noexcept {
  int width = 0;
  SDL_GetWindowSize(window_, &width, nullptr);
  return std::max(static_cast<float>(pixels().width) / static_cast<float>(std::max(width, 1)),
                  1.0F);
}

float Window::density() const noexcept {
  return std::round(4 * pointer_scale()) / 4 * desktop_scale();
}

SDL_Texture* Window::upload(std::span<const std::uint32_t> picture, int size) {
  if (size != texture_size_) {
    if (texture_ != nullptr) SDL_DestroyTexture(texture_);
    texture_ = SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STREAMING,
                                 size, size);
    texture_size_ = size;
  }
  SDL_UpdateTexture(texture_, nullptr, picture.data(),
                    size * static_cast<int>(sizeof(std::uint32_t)));
  return texture_;
}

void Window::clear_frame() {
  SDL_RenderSetClipRect(renderer_, nullptr);
  SDL_SetRenderDrawColor(renderer_, 0, 0, 0, 255);
  SDL_RenderClear(renderer_);
}

void Window::present() { SDL_RenderPresent(renderer_); }

void Window::show_picture_only(std::span<const std::uint32_t> picture, int size) {
  clear_frame();
  const auto [width, height] = pixels();
  const int side = std::min(width, height);
  const SDL_Rect place{(width - side) / 2, (height - side) / 2, side, side};
  if (!picture.empty()) SDL_RenderCopy(renderer_, upload(picture, size), nullptr, &place);
  present();
}

std::vector<std::string> display_names() {
  std::vector<std::string> names;
  for (int display = 0; display < SDL_GetNumVideoDisplays(); ++display) {
    const char* name = SDL_GetDisplayName(display);
    names.push_back(fmt::format("Display {}: {}", display + 1, name != nullptr ? name : ""));
  }
  return names;
}

}  // namespace animac
