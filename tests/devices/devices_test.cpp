#include <catch2/catch.hpp>
#include <cmath>
#include <future>
#include <limits>

#include "core/base/diagnostic.hpp"
#include "devices/device_names.hpp"
#include "devices/sound/audio_system.hpp"
#include "devices/sound/driver_thread.hpp"
#include "devices/sound/output_callback.hpp"
#include "devices/sound/sample_encoding.hpp"

using namespace animac;
using Catch::Contains;

namespace {

// Gives these samples over and over.
class Loop final : public AudioSource {
 public:
  Loop(int channels, std::vector<float> samples)
      : channels_(channels), samples_(std::move(samples)) {}

  int channels() const noexcept override { return channels_; }
  void process(std::span<float> out) noexcept ANIMAC_NONBLOCKING override {
    for (float& sample : out) sample = samples_[given_++ % samples_.size()];
  }

 private:
  int channels_;
  std::vector<float> samples_;
  std::size_t given_ = 0;
};

std::vector<float> fill(OutputCallback& feed, std::size_t frames, std::size_t channels,
                        bool after_dropout = false) {
  std::vector<float> buffer(frames * channels, 9);
  feed.fill(buffer.data(), frames, after_dropout);
  return buffer;
}

}  // namespace

TEST_CASE("A device gets every sample in order, and zero on a spare channel, at any buffer size") {
  const std::vector<float> samples{0.1F, 0.2F, 0.3F, 0.4F, 0.5F, 0.6F, 0.7F};
  Loop source(3, samples);
  OutputCallback feed(source, 4);
  std::size_t given = 0;
  for (const std::size_t frames : {1, 0, 1024, 5000}) {
    std::vector<float> expected(frames * 4);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      if (i % 4 < 3) expected[i] = samples[given++ % samples.size()];
    }
    CHECK(fill(feed, frames, 4) == expected);
  }
  CHECK(feed.counts().frames == 6025);
}

TEST_CASE("Nothing beyond full scale, and no NaN, reaches a device") {
  using Limits = std::numeric_limits<float>;
  Loop source(2, {Limits::quiet_NaN(), Limits::infinity(), 1.5F, -1e30F});
  OutputCallback feed(source, 2);
  CHECK(fill(feed, 2, 2) == std::vector<float>{0, 0, 1, -1});
}

TEST_CASE("Dropouts are counted from the second buffer on") {
  Loop source(2, {0.5F});
  OutputCallback feed(source, 2);
  for (const bool dropped : {true, false, true, true}) fill(feed, 16, 2, dropped);
  CHECK(feed.counts().dropouts == 2);
}

TEST_CASE("A driver that keeps calling after the source is destroyed gets silence") {
  auto source = std::make_unique<Loop>(2, std::vector{0.5F});
  OutputCallback feed(*source, 2);
  auto driver = std::async(std::launch::async, [&] {
    while (fill(feed, 64, 2) != std::vector<float>(128)) std::this_thread::yield();
  });
  while (feed.counts().frames == 0) std::this_thread::yield();
  feed.disconnect();
  source.reset();
  driver.get();
  CHECK(fill(feed, 1, 2) == std::vector<float>{0, 0});
}

TEST_CASE("A driver call that never returns throws an error instead of hanging") {
  using namespace std::chrono_literals;
  CHECK(call_driver([] { return 7; }) == 7);
  CHECK_THROWS_WITH(call_driver([] { throw Error("busy", ""); }), "busy");

  std::promise<void> wake;
  CHECK_THROWS_WITH(call_driver([asleep = wake.get_future().share()] { asleep.wait(); }, 50ms),
                    Contains("stopped answering"));
  CHECK_FALSE(try_driver([] {}));
  wake.set_value();
  while (!try_driver([] {})) std::this_thread::yield();
}

TEST_CASE("A device is found by part of its name, whatever order things were plugged in") {
  using Found = std::vector<std::size_t>;
  const std::vector<std::string> ports{"nanoKONTROL2:MIDI 1 24:0", "nanoKONTROL2:MIDI 1 b 28:0",
                                       "Through 14:0"};
  CHECK(match_name("NANOkontrol", ports) == Found{0, 1});
  CHECK(match_name("nanoKONTROL2:MIDI 1 32:0", ports) == Found{0});
  CHECK(match_name("MIDImix", ports).empty());
  CHECK(match_name(" ", ports).empty());

  const std::vector<std::string> devices{"ES-9: USB Audio (hw:2,0)", "ES-9: USB Audio (hw:2,1)"};
  CHECK(match_name(stable_name("ES-9: USB Audio (hw:0,1)"), devices) == Found{1});
}

TEST_CASE("A name that matches several devices opens none of them") {
  const std::vector<AudioDevice> devices{{.name = "MOTU 828", .driver = "WASAPI", .index = 0},
                                         {.name = "MOTU 828", .driver = "ASIO", .index = 1},
                                         {.name = "USB", .driver = "ALSA", .index = 2},
                                         {.name = "USB speakers", .driver = "ALSA", .index = 3}};
  CHECK_THROWS_WITH(find_device(devices, "motu"),
                    Contains(R"(choose "MOTU 828 [WASAPI]" or "MOTU 828 [ASIO]")"));
  CHECK(find_device(devices, "828 [asio").index == 1);
  CHECK(find_device(devices, "usb").index == 2);
  CHECK_THROWS_WITH(find_device(devices, ""), Contains("no sound card"));
}

TEST_CASE("A card is preferred to its server alias, and is reported busy by its usual name") {
  std::vector<AudioDevice> devices{
      {.name = "sysdefault", .driver = "ALSA"},
      {.name = "USB Audio CODEC: USB Audio (hw:2,0)", .driver = "ALSA", .hardware = "hw:2,0"},
      {.name = "CODEC Stereo",
       .driver = "PipeWire",
       .hardware = "hw:2,0",
       .sink = "usb-codec",
       .aliases = {"default"}}};
  CHECK(&find_device(devices, "codec") == &devices[1]);
  for (const char* name : {"codec stereo", "usb-codec", "default", "default [ALSA]"})
    CHECK(&find_device(devices, name) == &devices[2]);

  devices[1].error = "busy";
  for (const char* name : {"codec", "USB Audio CODEC: - (hw:,0)"})
    CHECK_THROWS_WITH(find_device(devices, name), Contains("is busy"));
}

TEST_CASE("A card of any encoding gets the nearest step, and silence on its other channels") {
  using Bytes = std::vector<unsigned char>;
  const std::vector<float> samples{1, -1, -0.5F, 0.75F / 32768};
  const auto [encoding, wanted] = GENERATE(table<SampleEncoding, std::vector<Bytes>>({
      {{2, 16}, {{0xff, 0x7f}, {0, 0x80}, {0, 0xc0}, {1, 0}}},
      {{3, 24}, {{0xff, 0xff, 0x7f}, {0, 0, 0x80}, {0, 0, 0xc0}, {0xc0, 0, 0}}},
      {{4, 24}, {{0, 0xff, 0xff, 0x7f}, {0, 0, 0, 0x80}, {0, 0, 0, 0xc0}, {0, 0xc0, 0, 0}}},
      {{4, 32}, {{0xff, 0xff, 0xff, 0x7f}, {0, 0, 0, 0x80}, {0, 0, 0, 0xc0}, {0, 0xc0, 0, 0}}},
      {{4, 32, true},
       {{0, 0, 0x80, 0x3f}, {0, 0, 0x80, 0xbf}, {0, 0, 0, 0xbf}, {0, 0, 0xc0, 0x37}}},
  }));
  const Bytes silence(encoding.bytes);
  Bytes frames;
  for (const Bytes& sample : {wanted[0], wanted[1], silence, wanted[2], wanted[3], silence})
    frames.insert(frames.end(), sample.begin(), sample.end());

  const CardFrames card{encoding, 3};
  Bytes written(frames.size(), 0x55);
  card.write(samples, 2, written.data());
  CHECK(written == frames);

  std::vector<float> read(samples.size());
  card.read(frames.data(), 2, read);
  CHECK_THAT(read, Catch::Matchers::Approx(samples).margin(std::ldexp(1.0, 1 - encoding.bits)));
}
