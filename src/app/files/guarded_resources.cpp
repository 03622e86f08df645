#include "app/files/guarded_resources.hpp"

#include "core/base/diagnostic.hpp"
#include "load/import/picture_file.hpp"

namespace animac {

// A file that hangs the decoder must not do so again at every edit of its rig.
template <class Read>
auto GuardedResources::unless_refused(const Path& path, const Read& read) {
  std::exception_ptr& refusal = verdicts_[info(path).stamp()];
  if (refusal) std::rethrow_exception(refusal);
  try {
    return read();
  } catch (const Error&) {
    refusal = std::current_exception();
    throw;
  }
}

// With no decoder these go untried, since the loader checks their structure itself.
ByteStream GuardedResources::open(const Path& path, std::uintmax_t offset) {
  Resources& source = source_of(path);
  if (&source == &disk() && !decoder_.program.empty() && is_file(path) &&
      (is_font_file(path.string()) || is_still(source, path))) {
    const bool is_tried = verdicts_.contains(info(path).stamp());
    unless_refused(path, [&] { is_tried ? void() : decoder_.try_reading(path); });
  }
  return source.open(path, offset);
}

std::string GuardedResources::flatten_svg(const std::string& document, double width, double height,
                                          const std::string& file) {
  return unless_refused(file, [&] { return decoder_.flatten_svg(document, width, height, file); });
}

SvgBox GuardedResources::svg_ink_bounds(const std::string& document, const std::string& file) {
  return unless_refused(file, [&] { return decoder_.svg_ink_bounds(document, file); });
}

std::optional<std::string> GuardedResources::decode_model_apart(const Path& path) {
  if (&source_of(path) != &disk()) return std::nullopt;
  return unless_refused(path, [&] { return decoder_.decode_model(path); });
}

}  // namespace animac
