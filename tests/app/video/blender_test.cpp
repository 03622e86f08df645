// Blender's live stream, from a sender on this machine to the beam.

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <catch2/catch.hpp>

#include "app/files/load_program.hpp"
#include "app/video/blender_feed.hpp"
#include "app/video/gpla_writer.hpp"
#include "app/video/live_videos.hpp"
#include "support/process.hpp"

using namespace animac;
using namespace animac::test;
using Catch::Contains;

namespace {

constexpr std::string_view listening = "listening for Blender on 127.0.0.1:";

int port_in(const std::string& log) {
  return std::stoi(log.substr(log.find(listening) + listening.size()));
}

class Sender {
 public:
  explicit Sender(int port) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(static_cast<std::uint16_t>(port));
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    REQUIRE(connect(socket_, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0);
  }
  Sender(const Sender&) = delete;
  Sender& operator=(const Sender&) = delete;
  ~Sender() { close(socket_); }

  void send(std::string_view bytes) const {
    REQUIRE(::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes));
  }
  bool is_cut_off() const {
    char byte = 0;
    return eventually(
        [&] { return recv(socket_, &byte, 1, MSG_DONTWAIT) == 0 || errno == ECONNRESET; });
  }

 private:
  int socket_;
};

std::string json_line(double x) { return json_frame(square_at(x)) + '\n'; }

std::string base64_line(std::string bytes) {
  const std::size_t padding = (3 - bytes.size() % 3) % 3;
  bytes.resize(bytes.size() + padding);
  std::string text;
  for (std::size_t bit = 0; bit < 8 * bytes.size(); bit += 6) {
    const auto byte = [&](std::size_t i) { return unsigned{static_cast<unsigned char>(bytes[i])}; };
    const unsigned pair = byte(bit / 8) << 8U | byte(bit / 8 + 1);
    text +=
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"[pair >> (10 - bit % 8) &
                                                                           63U];
  }
  return text.replace(text.size() - padding, padding, padding, '=') + '\n';
}

// The shipped rig, playing.
struct BlenderShow {
  explicit BlenderShow(int port = 0) : videos(messages, std::to_string(port)) {}

  Program open(const std::string& rig) { return videos.opened(load_program({rig}).program); }
  bool shows(double x) {
    return eventually([&] { return is_square_at(next_light(processor), x); });
  }
  bool says(std::string_view words) {
    log.clear();
    return eventually([&] {
      while (const auto item = messages.take()) {
        log = item->text;
        if (log.find(words) != std::string::npos) return true;
      }
      return false;
    });
  }
  int port() {
    REQUIRE(says(listening));
    return port_in(log);
  }

  MessageQueue messages;
  LiveVideos videos;
  Processor processor{open("blender"), {48000}};
  std::string log;  // the last message taken
};

}  // namespace

TEST_CASE("Blender's newest whole frame shows, however its lines arrive", "[blender]") {
  BlenderShow show;
  const Sender sender(show.port());
  CHECK(show.says("Blender has connected"));
  next_light(show.processor);
  CHECK(next_light(show.processor).greatest() == Approx(1.8).margin(0.01));  // the page's corners

  const std::string binary = base64_line(binary_gpla({square_at(0.2)}, 24, 250));
  sender.send(json_line(0.1) + binary.substr(0, 101));
  CHECK(show.shows(0.1));
  sender.send(binary.substr(101));
  CHECK(show.shows(0.2));

  std::string flood;
  for (int i = 0; i < 2000; ++i) flood += json_line(-i / 4000.0);
  sender.send(flood + json_frame(square_at(0.3)) + "\r\n\n{\"objects\":[}\n");
  CHECK(show.shows(0.3));
  CHECK(show.says("Blender sent something broken ("));
  sender.send(json_frame({}) + '\n');
  CHECK(eventually([&] { return next_light(show.processor).greatest() == 0; }));
}

TEST_CASE("The last good picture plays on through garbage, CLOSE and reconnection", "[blender]") {
  BlenderShow show;
  const int port = show.port();
  const std::vector<std::pair<std::string, std::string>> faults{
      {std::string("\x1b\xff\0 hello\n", 10), "not a Grease Pencil frame"},
      {"R1BMQSAg*\n", "not base64"},
      {base64_line(binary_gpla({square_at(0)}).substr(0, 300)), "cut short"},
      {"{}\n", "no frames"},
      {std::string((max_blender_line_megabytes << 20U) + 1, '{'), "over the limit of 16 MB"}};
  for (double x = 0.1; const auto& [bytes, fault] : faults) {
    const Sender sender(port);
    sender.send(json_line(x) + bytes);
    CHECK(show.says(fault));
    CHECK(show.shows(x));
    sender.send('\n' + json_line(-x) + "CLOSE\n" + json_line(0));
    CHECK(show.says("Blender has disconnected"));
    CHECK(sender.is_cut_off());
    CHECK(show.shows(-x));
    x += 0.1;
  }
  const Sender browser(port);
  browser.send("POST / HTTP/1.1\r\n");
  CHECK(browser.is_cut_off());
}

TEST_CASE("Blender stays connected through other rigs and idle clients", "[blender]") {
  BlenderShow show;
  const int port = show.port();
  const Sender sender(port);
  sender.send(json_line(0.1));
  CHECK(show.shows(0.1));

  show.processor.offer(show.open("stick"), ProgramChangeKind::next_figure);
  CHECK_FALSE(is_square_at(next_light(show.processor), 0.1));
  std::deque<Sender> idle;
  for (std::size_t i = 0; i < LineServer::max_clients; ++i) idle.emplace_back(port);
  CHECK(idle.front().is_cut_off());
  sender.send(json_line(0.2));
  show.processor.offer(show.open("blender"), ProgramChangeKind::next_figure);
  CHECK(show.shows(0.2));
}

TEST_CASE("A port that is taken is reported, and used once it is free", "[blender]") {
  BlenderShow first;
  const int port = first.port();
  BlenderShow second(port);
  CHECK(second.says(fmt::format("cannot listen for Blender on 127.0.0.1:{} (address", port)));
  first.videos.close();
  REQUIRE(second.port() == port);
  Sender(port).send(json_frame(square_at(0.4)));
  CHECK(second.shows(0.4));
}

TEST_CASE("Only play listens for Blender, and only a flag says where", "[blender]") {
  const TempDir folder;
  const Process play({animac_path(), "play", "--virtual", "--headless", "--blender", "0"});
  const auto says = [&](std::string_view words) {
    return eventually([&] { return play.out().find(words) != std::string::npos; });
  };
  REQUIRE(says(listening));
  const Sender sender(port_in(play.out()));
  CHECK(says("Blender has connected"));

  const ProcessResult rendered =
      run_animac({"render", "blender", "--seconds", "0.1", "-o", folder / "a.wav"});
  CHECK(rendered.status == 0);
  CHECK_THAT(rendered.out + rendered.err, Contains("show only in `play`") && !Contains("listen"));
  CHECK(run_animac({"play", "--virtual", "--headless", "--blender", "here"}).status == 2);
  folder.write("a.toml", "bone = [{ name = 'a', length = 1, blender = '127.0.0.1:0' }]");
  CHECK(run_animac({"check", folder / "a.toml"}).status == 1);
}
