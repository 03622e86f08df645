#include "app/video/video_file_reader.hpp"

#include <algorithm>
#include <utility>

namespace animac {

std::int64_t Projector::pictures_in(int seconds) const noexcept {
  return std::int64_t{seconds} * file_.pictures / file_.seconds + 1;
}

const VideoPicture* Projector::picture(std::int64_t number, const Decoder::Waiting& waiting) {
  const std::int64_t step = number - std::exchange(last_, number);
  const bool goes_back = step < 0 && -step < pictures_in(1);
  if (number >= end_) return nullptr;
  if (!kept_.contains(number))
    cue(goes_back ? std::max<std::int64_t>(number - pictures_in(2), 0) : number);

  while (decoder_ && !kept_.contains(number)) {
    const std::int64_t next = decoder_->next();
    if (VideoPicture read; decoder_->read(read, waiting)) {
      make_room(number);
      kept_.insert_or_assign(next, std::move(read));
      continue;
    }
    const auto fault =
        decoder_->has_failed(waiting) ? std::optional(decoder_->fault(waiting)) : std::nullopt;
    decoder_.reset();
    if (fault) throw Error(std::vector{*fault});
    end_ = next;
    return nullptr;
  }

  // ffmpeg is slow to start, so it is started while there are still pictures in hand.
  for (std::int64_t ahead = number; !goes_back && ahead < std::min(number + pictures_in(1), end_);
       ++ahead) {
    if (kept_.contains(ahead)) continue;
    cue(ahead);
    break;
  }
  return &kept_.at(number);
}

// Reading on is quicker than seeking, for a short way.
void Projector::cue(std::int64_t number) {
  if (decoder_ && decoder_->next() <= number && number < decoder_->next() + pictures_in(4)) return;
  decoder_.emplace(file_, number);
}

// The opening stays, for when the video goes round. Of the rest, the farthest goes.
void Projector::make_room(std::int64_t number) {
  constexpr std::size_t most_kept = 400;  // 50 MB at worst
  if (kept_.size() < most_kept) return;
  const auto first = kept_.lower_bound(pictures_in(1));
  const auto last = std::prev(kept_.end());
  kept_.erase(number - first->first > last->first - number ? first : last);
}

}  // namespace animac
