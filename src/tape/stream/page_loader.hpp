#pragma once

#include "core/deck/page_cache.hpp"
#include "tape/file/tape_reader.hpp"

namespace animac {

// Fills a deck's pages.
class PageLoader {
 public:
  // `sound` may be null, and may have any rate. With no `rate_hz`, no stereo is prepared for
  // playback.
  PageLoader(const std::shared_ptr<AudioReader>& sound, std::optional<int> rate_hz);

  void fill(Page& page, TapeReader& tape);

 private:
  std::shared_ptr<AudioReader> sound_;
  std::shared_ptr<AudioReader> stereo_;
  std::vector<float> last_;  // the end of the last page's stereo, which the next overlaps
  std::int64_t last_first_ = 0;
};

}  // namespace animac
