#pragma once

#include <filesystem>
#include <string>

#include "show/film/sink.hpp"

namespace animac {

// Whether the last part of a path has a place for a number: %d, or such as %04d.
bool is_numbered(const std::string& path);

// A film as a PNG file for each picture, counted from 0. They gather in a hidden folder, and take
// their names together.
class NumberedPngs final : public FilmSink {
 public:
  explicit NumberedPngs(std::filesystem::path pattern);
  NumberedPngs(const NumberedPngs&) = delete;
  NumberedPngs& operator=(const NumberedPngs&) = delete;
  ~NumberedPngs() override;

  void add_picture(const Picture& picture) override;
  void commit() override;

 private:
  std::string name_of(std::int64_t number) const;

  std::filesystem::path pattern_;
  std::filesystem::path drafts_;
  std::int64_t count_ = 0;
};

}  // namespace animac
