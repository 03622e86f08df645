#include "app/film/ffmpeg_args.hpp"

#include <fmt/format.h>

#include "load/text/words.hpp"
#include "screen/colour_table.hpp"

namespace animac {
namespace {

// A 6 by 6 by 6 colour cube, with greys in the remaining entries.
std::vector<std::uint32_t> monitor_swatches() {
  std::vector<std::uint32_t> colours(256);
  for (std::uint32_t i = 0; i < colours.size(); ++i) {
    colours[i] = i < 216 ? 51 * (i / 36 << 16U | i / 6 % 6 << 8U | i % 6) : 0x060606 * (i - 215);
  }
  return colours;
}

// The screen's own colours, as a picture of 16 by 16 inside a URI. To choose colours itself,
// ffmpeg would hold the whole film in memory.
std::string gif_palette_uri(const PicturePlan& plan) {
  constexpr std::string_view base64 =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::vector<std::uint32_t> colours =
      plan.in_colour ? monitor_swatches() : ColourTable(plan.look.phosphor_type).swatches();
  colours.resize(256, colours.back());
  std::string uri = "data:application/octet-stream;base64,";
  for (const std::uint32_t colour : colours) {
    for (const unsigned shift : {18U, 12U, 6U, 0U}) uri += base64[(colour >> shift) % 64];
  }
  return uri;
}

}  // namespace

std::vector<std::string_view> encoder_choices(PictureFormat form, Stream stream) {
  if (form == PictureFormat::mp4) {
    if (stream == Stream::audio) return {"-c:a aac -b:a 256k"};
    return {"-c:v libx264 -preset fast -crf 16 -aq-mode 3",
            "-c:v libopenh264 -b:v 50M -qmin 16 -qmax 20 -slices 1", "-c:v mpeg4 -q:v 2"};
  }
  if (stream == Stream::video) return {"-c:v libvpx-vp9 -crf 22 -b:v 0 -cpu-used 4 -row-mt 1"};
  return {"-c:a libopus -b:a 192k", "-c:a libvorbis -q:a 6",
          "-c:a opus -strict experimental -b:a 192k"};
}

std::vector<std::string> encoder_test_args(std::string_view encoder, Stream stream) {
  return words_in(fmt::format("ffmpeg -nostdin -v error {} -i pipe:0 {} -f null -",
                              stream == Stream::video
                                  ? "-f rawvideo -pixel_format yuv420p -video_size 64x64"
                                  : "-f s16le -ar 48000 -ac 2",
                              encoder));
}

std::vector<std::string> ffmpeg_args(const PicturePlan& plan, const Encoders& encoders,
                                     const std::filesystem::path& file) {
  std::vector<std::string> args{"ffmpeg"};
  const auto add = [&](std::string_view line) { append_words(args, line); };
  // The header describes the stream fully, and probing would only buffer pictures.
  add("-nostdin -v error -xerror -y -probesize 32 -f matroska -i pipe:0");

  if (plan.form == PictureFormat::gif) {
    add("-f rawvideo -pixel_format rgb24 -video_size 16x16 -i");
    args.push_back(gif_palette_uri(plan));
    add(fmt::format("-filter_complex [0:v][1:v]paletteuse=dither={} -gifflags -transdiff -f gif",
                    plan.in_colour ? "bayer:bayer_scale=2" : "none"));
  } else {
    // Chroma has half the resolution, and averaging it keeps a thin line's hue even.
    // The colour tags go on the frames, since from 7.1 ffmpeg ignores them as output options.
    add("-vf scale=out_color_matrix=bt709:out_range=tv:flags=area+accurate_rnd+full_chroma_inp,"
        "format=yuv420p,setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv");
    add(encoders.video);
    add(encoders.audio);
    add("-ar 48000");
    add(plan.form == PictureFormat::mp4 ? "-movflags +faststart -f mp4" : "-f webm");
    // The encoders' output depends on their thread count, so it must not vary with the machine.
    add("-threads 12 -fflags +bitexact");
  }
  add(fmt::format("-r {}/{}", plan.rate.pictures, plan.rate.seconds));
  args.push_back("file:" + file.string());  // so that a dash or colon is not interpreted
  return args;
}

}  // namespace animac
