#include "app/video/video_file_reader.hpp"

#include <algorithm>
#include <utility>

namespace animac {

std::int64_t VideoFileReader::pictures_in(int seconds) const noexcept {
  return std::int64_t{seconds} * file_.pictures / file_.seconds + 1;
}

const VideoPicture* VideoFileReader::picture(std::int64_t number,
                                             const VideoDecoder::WaitCallback& on_wait) {
  const std::int64_t step = number - std::exchange(last_, number);
  const bool goes_back = step < 0 && -step < pictures_in(1);
  if (number >= end_) return nullptr;
  if (!cache_.contains(number))
    seek(goes_back ? std::max<std::int64_t>(number - pictures_in(2), 0) : number);

  while (decoder_ && !cache_.contains(number)) {
    const std::int64_t next = decoder_->next();
    if (VideoPicture read; decoder_->read(read, on_wait)) {
      make_room(number);
      cache_.insert_or_assign(next, std::move(read));
      continue;
    }
    const auto error =
        decoder_->has_failed(on_wait) ? std::optional(decoder_->error(on_wait)) : std::nullopt;
    decoder_.reset();
    if (error) throw Error(std::vector{*error});
    end_ = next;
    return nullptr;
  }

  // ffmpeg is slow to start, so it is started while there are still cached pictures ahead.
  for (std::int64_t ahead = number; !goes_back && ahead < std::min(number + pictures_in(1), end_);
       ++ahead) {
    if (cache_.contains(ahead)) continue;
    seek(ahead);
    break;
  }
  return &cache_.at(number);
}

// Over a short distance, decoding forward is quicker than seeking.
void VideoFileReader::seek(std::int64_t number) {
  if (decoder_ && decoder_->next() <= number && number < decoder_->next() + pictures_in(4)) return;
  decoder_.emplace(file_, number);
}

// Keeps the first second, for looping. Of the rest, evicts the farthest picture.
void VideoFileReader::make_room(std::int64_t number) {
  constexpr std::size_t max_cached = 400;  // 50 MB at worst
  if (cache_.size() < max_cached) return;
  const auto first = cache_.lower_bound(pictures_in(1));
  const auto last = std::prev(cache_.end());
  cache_.erase(number - first->first > last->first - number ? first : last);
}

}  // namespace animac
