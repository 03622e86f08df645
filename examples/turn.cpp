// Turns a figure once round in four seconds, and writes X, Y and Z to standard output as floats.
//   turn dancer | ffmpeg -f f32le -ar 48000 -ac 3 -i - turn.wav

#include <animac/animac.hpp>
#include <cstdio>
#include <exception>
#include <vector>

int main(int argc, char** argv) try {
  animac::Instrument figure(argc > 1 ? argv[1] : "dancer", {.rate_hz = 48000, .channels = "x,y,z"});
  figure.set("beam.hide", "back");

  constexpr int blocks = 400;
  constexpr std::size_t block_frames = 480;
  std::vector<float> block(block_frames * figure.channels());
  for (int i = 0; i < blocks; ++i) {
    figure.set("camera.yaw", 360.0 * i / blocks);
    figure.process(block);  // on a sound card, this goes in the callback
    if (std::fwrite(block.data(), sizeof(float), block.size(), stdout) != block.size()) return 1;
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
