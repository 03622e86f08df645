#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

struct SDL_Renderer;
struct SDL_Texture;
struct SDL_Window;

namespace animac {

struct PixelSize {
  int width = 0;
  int height = 0;
};

// One of SDL's windows, with a square texture for the scope's picture. For the main thread.
class Window {
 public:
  // With a display, counted from 0, it fills that. Throws Error.
  Window(const char* title, PixelSize size, std::optional<int> display = {});
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  SDL_Window* handle() const noexcept { return window_; }
  SDL_Renderer* renderer() const noexcept { return renderer_; }
  std::uint32_t id() const noexcept;
  PixelSize pixels() const noexcept;
  // Physical pixels per pointer unit, and per logical pixel.
  float pointer_scale() const noexcept;
  float density() const noexcept;

  SDL_Texture* upload(std::span<const std::uint32_t> picture, int size);
  void clear_frame();
  void present();
  // Shows only that picture, on black.
  void show_picture_only(std::span<const std::uint32_t> picture, int size);

 private:
  SDL_Window* window_ = nullptr;
  SDL_Renderer* renderer_ = nullptr;
  SDL_Texture* texture_ = nullptr;
  int texture_size_ = 0;
};

// Call only while a window is open.
std::vector<std::string> display_names();

}  // namespace animac
