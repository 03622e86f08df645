#include "app/files/librsvg.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

#include "core/base/diagnostic.hpp"
#include "core/base/text.hpp"
#include "platform/shared_library.hpp"

namespace animac::svg {
namespace {

#if defined(_WIN32)
constexpr std::array rsvg_names{"librsvg-2-2.dll", "rsvg-2-2.dll"};
constexpr std::array cairo_names{"libcairo-2.dll", "cairo-2.dll", "cairo.dll"};
constexpr std::array gobject_names{"libgobject-2.0-0.dll", "gobject-2.0-0.dll"};
constexpr std::array glib_names{"libglib-2.0-0.dll", "glib-2.0-0.dll"};
constexpr const char* how_to_get_rsvg =
    "put the bin folder of MSYS2's or conda's librsvg on the PATH, or export the drawing as OBJ or "
    "PNG";
#else
#ifdef __APPLE__
constexpr std::array rsvg_names{
    "@loader_path/../Frameworks/librsvg-2.2.dylib", "@loader_path/Frameworks/librsvg-2.2.dylib",
    "/opt/homebrew/lib/librsvg-2.2.dylib", "/usr/local/lib/librsvg-2.2.dylib"};
#else
constexpr std::array rsvg_names{"librsvg-2.so.2"};
#endif
// Looking in librsvg finds what it depends on too.
constexpr auto cairo_names = rsvg_names;
constexpr auto gobject_names = rsvg_names;
constexpr auto glib_names = rsvg_names;
constexpr const char* how_to_get_rsvg = "install it, as scripts/setup does";
#endif

struct GlibError {
  std::uint32_t domain;
  int code;
  char* message;
};
using Owned = std::unique_ptr<void, void (*)(void*)>;
using CairoWriter = int (*)(void* closure, const unsigned char* data, unsigned size);

// The few functions that are needed. They are loaded lazily, since loading these libraries and
// their dependencies takes longer than most whole runs of animac.
struct Rsvg {
  bool complete = true;

  template <class Function>
  Function* bind(const SharedLibrary& library, const char* name) {
    void* const found = library.find(name);
    complete = complete && found != nullptr;
    return reinterpret_cast<Function*>(found);
  }

  SharedLibrary rsvg{rsvg_names}, cairo{cairo_names}, gobject{gobject_names}, glib{glib_names};

#define ANIMAC_BIND(library, name, ...) \
  std::add_pointer_t<__VA_ARGS__> name = bind<__VA_ARGS__>(library, #name)
  ANIMAC_BIND(rsvg, rsvg_handle_new_with_flags, void*(int));
  ANIMAC_BIND(rsvg, rsvg_handle_write, int(void*, const char*, std::size_t, GlibError**));
  ANIMAC_BIND(rsvg, rsvg_handle_close, int(void*, GlibError**));
  ANIMAC_BIND(rsvg, rsvg_handle_set_dpi, void(void*, double));
  ANIMAC_BIND(rsvg, rsvg_handle_set_stylesheet, int(void*, const char*, std::size_t, GlibError**));
  ANIMAC_BIND(rsvg, rsvg_handle_render_document, int(void*, void*, const SvgBox*, GlibError**));
  ANIMAC_BIND(rsvg, rsvg_handle_get_geometry_for_layer,
              int(void*, const char*, const SvgBox*, SvgBox*, SvgBox*, GlibError**));
  ANIMAC_BIND(cairo, cairo_svg_surface_create_for_stream,
              void*(CairoWriter, void*, double, double));
  ANIMAC_BIND(cairo, cairo_surface_finish, void(void*));
  ANIMAC_BIND(cairo, cairo_surface_destroy, void(void*));
  ANIMAC_BIND(cairo, cairo_create, void*(void*));
  ANIMAC_BIND(cairo, cairo_destroy, void(void*));
  ANIMAC_BIND(gobject, g_object_unref, void(void*));
  ANIMAC_BIND(glib, g_error_free, void(GlibError*));
#undef ANIMAC_BIND
};

const Rsvg& loaded_rsvg(const std::string& file) {
  static const Rsvg api;
  if (!api.complete) {
    throw Error({file}, "reading SVG needs librsvg 2.50 or later", how_to_get_rsvg);
  }
  return api;
}

// Makes a call whose last argument is for its error.
template <class Function, class... Arguments>
void call(const std::string& file, Function* function, Arguments... arguments) {
  GlibError* error = nullptr;
  if (function(arguments..., &error) != 0) return;
  const std::string why(error != nullptr ? trimmed(error->message) : "no reason given");
  if (error != nullptr) loaded_rsvg(file).g_error_free(error);
  throw Error({file}, fmt::format("cannot draw it ({:.200})", why), "save it again as plain SVG");
}

// The handle has no base address, and so librsvg refuses to open any file for it.
Owned handle_of(const std::string& document, const std::string& file) {
  constexpr int long_paths_allowed = 1;  // RSVG_HANDLE_FLAG_UNLIMITED: limits are already checked
  // Either would make cairo rasterize instead of writing paths.
  constexpr std::string_view sheet =
      "* { filter: none !important; mix-blend-mode: normal !important }";
  const Rsvg& api = loaded_rsvg(file);
  Owned handle(api.rsvg_handle_new_with_flags(long_paths_allowed), api.g_object_unref);
  call(file, api.rsvg_handle_write, handle.get(), document.data(), document.size());
  call(file, api.rsvg_handle_close, handle.get());
  call(file, api.rsvg_handle_set_stylesheet, handle.get(), sheet.data(), sheet.size());
  api.rsvg_handle_set_dpi(handle.get(), 96);
  return handle;
}

}  // namespace

std::string flatten_svg(const std::string& document, double width, double height,
                        const std::string& file) {
  const Rsvg& api = loaded_rsvg(file);
  const Owned handle = handle_of(document, file);
  const CairoWriter append = [](void* text, const unsigned char* data, unsigned size) {
    static_cast<std::string*>(text)->append(reinterpret_cast<const char*>(data), size);
    return 0;
  };
  std::string text;
  const Owned surface(api.cairo_svg_surface_create_for_stream(append, &text, width, height),
                      api.cairo_surface_destroy);
  const Owned context(api.cairo_create(surface.get()), api.cairo_destroy);
  const SvgBox page{0, 0, width, height};
  call(file, api.rsvg_handle_render_document, handle.get(), context.get(), &page);
  api.cairo_surface_finish(surface.get());
  return text;
}

SvgBox ink_bounds(const std::string& document, const std::string& file) {
  const SvgBox window{0, 0, 300, 150};  // as in a browser
  SvgBox ink;
  SvgBox logical;
  const Owned handle = handle_of(document, file);
  call(file, loaded_rsvg(file).rsvg_handle_get_geometry_for_layer, handle.get(), nullptr, &window,
       &ink, &logical);
  return ink;
}

}  // namespace animac::svg
