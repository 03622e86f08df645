#pragma once

#include <array>

#include "app/session/session.hpp"

namespace animac {

// What the user asks to export, in a view.
struct ExportChoice {
  enum class Subject { set, piece, take };

  struct Format {
    const char* name;
    const char* ending;
  };
  static constexpr auto formats =
      std::to_array<Format>({{"MP4", ".mp4"}, {"WebM", ".webm"}, {"GIF", ".gif"}, {"WAV", ".wav"}});

  struct Size {
    const char* name;
    const char* pixels;
  };
  static constexpr auto sizes = std::to_array<Size>({{"Square, 1080", "1080"},
                                                     {"Small square, 480", "480"},
                                                     {"Wide, 1920 × 1080", "1920x1080"},
                                                     {"Tall, 1080 × 1920", "1080x1920"},
                                                     {"Wide, 1280 × 720", "1280x720"},
                                                     {"4K, 3840 × 2160", "3840x2160"}});

  struct Signal {
    const char* name;
    int rate_hz;           // 0 for the set-up that is playing
    const char* channels;  // null for the default
  };
  static constexpr auto signals = std::to_array<Signal>({{"192 kHz, with Z", 192000, nullptr},
                                                         {"192 kHz, X and Y", 192000, "x,y"},
                                                         {"96 kHz, X and Y", 96000, "x,y"},
                                                         {"48 kHz, X and Y", 48000, "x,y"},
                                                         {"As it plays now", 0, nullptr}});

  static constexpr double usual_piece_s = 10;

  Subject subject = Subject::piece;
  std::size_t format = 0, size = 0, signal = 0;  // in those lists
  std::optional<double> seconds;  // of the whole, but for a set of each piece that has no end
  ScreenLook look;
  std::vector<std::string> settings;  // for the piece, as PATH=VALUE

  bool is_film() const noexcept { return std::string_view(formats[format].ending) != ".wav"; }
  // With the size and the signal that suit it.
  void set_format(std::size_t index);
};

// A name that is free, in the session's folder.
std::filesystem::path suggested_export_path(const ExportChoice& choice, LiveApp& app,
                                            Session& session);

// It has the unsaved edits, the learned knobs and the scenes. Throws Error.
RenderRequest export_request(const ExportChoice& choice, const std::filesystem::path& path,
                             LiveApp& app, Session& session);

}  // namespace animac
