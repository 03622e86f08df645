#pragma once

#include <filesystem>
#include <string>

#include "formats/output_folder.hpp"
#include "show/film/sink.hpp"

namespace animac {

// Whether the last part of a path has a place for a number: %d, or such as %04d.
bool is_numbered(const std::string& path);

// A film as a PNG file for each picture, counted from 0.
class NumberedPngs final : public FilmSink {
 public:
  explicit NumberedPngs(std::filesystem::path pattern);

  void encode(const Picture& picture, std::string& bytes) const override;
  void add_picture(std::string_view bytes) override;
  void commit() override { folder_.commit(); }

 private:
  std::filesystem::path pattern_;
  OutputFolder folder_;
  std::int64_t count_ = 0;
};

}  // namespace animac
