#include "app/film/still_writer.hpp"

#include <algorithm>

#include "media/png_file.hpp"

namespace animac {

bool StillWriter::commit(Screen& screen, const std::function<void(double)>& progress) {
  const Picture& picture = letterbox_.around(screen.picture());
  file_.write(encode_png(picture.width, picture.height, picture.rgb));
  progress(1);
  file_.commit();
  return std::ranges::max(screen.glow()) > 0 && std::ranges::max(picture.rgb) > 0;
}

}  // namespace animac
