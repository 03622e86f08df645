#pragma once

#include <filesystem>
#include <string>

#include "app/film/film_sink.hpp"
#include "media/output_folder.hpp"

namespace animac {

// Whether the last part of a path has a place for a number: %d, or such as %04d. A %d that begins a
// word, as in 50%done, is none.
bool is_numbered(const std::string& path);

// A film as a PNG file for each picture, counted from 0.
class PngSequence final : public FilmSink {
 public:
  PngSequence(const std::filesystem::path& pattern, std::int64_t pictures, Replace replace);

  void encode(const Picture& picture, std::string& bytes) const override;
  void add_picture(std::string_view bytes) override;
  void commit() override { folder_.commit(); }

 private:
  OutputFolder folder_;
  std::int64_t count_ = 0;
};

}  // namespace animac
