#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <random>
#include <sstream>

#include "core/base/diagnostic.hpp"
#include "devices/osc/input.hpp"
#include "support/process.hpp"

using namespace animac;
using namespace std::string_literals;
using animac::test::eventually;
using Catch::Contains;

namespace {

using Lines = std::vector<std::string>;

// Packets are put together here by the OSC 1.0 specification, without liblo.
std::string padded(const std::string& text) { return text + std::string(4 - text.size() % 4, 0); }

std::string big_endian(std::uint64_t number, int size) {
  std::string bytes;
  while (size-- > 0) bytes += static_cast<char>(number >> (8 * size));
  return bytes;
}

std::string message(const std::string& address, const std::string& types = "",
                    const std::string& data = "") {
  return padded(address) + padded("," + types) + data;
}

std::string bundle(const Lines& parts) {
  std::string bytes = padded("#bundle") + big_endian(0xffffffff00000000, 8);  // due in 2036
  for (const std::string& part : parts) bytes += big_endian(part.size(), 4) + part;
  return bytes;
}

const std::string every_type =
    message("/bone/arm/phi", "idhfTFsS",
            big_endian(0xfffffffd, 4) + big_endian(0x4004000000000000, 8) + big_endian(70000, 8) +
                big_endian(0x3f000000, 4) + padded("left") + padded("up"));

std::string describe(const OscMessage& heard) {
  std::ostringstream line;
  line << heard.address;
  for (const OscArgument& argument : heard.arguments) {
    std::visit([&](auto value) { line << ' ' << value; }, argument);
  }
  return line.str();
}

// The messages, then a "?" for each error.
Lines read(const std::string& packet) {
  std::vector<char> bytes(packet.begin(), packet.end());  // with no spare byte to hide an overrun
  Lines lines;
  const int errors =
      read_osc_packet(bytes, [&](const OscMessage& heard) { lines.push_back(describe(heard)); });
  lines.insert(lines.end(), errors, "?");
  return lines;
}

std::string port_of(const OscInput& input) {
  return input.address().substr(input.address().rfind(':') + 1);
}

// Says whether this machine has that loopback address.
bool send_to(const char* host, const std::string& port, const std::string& packet) {
  addrinfo hints{};
  hints.ai_flags = AI_NUMERICHOST;
  hints.ai_socktype = SOCK_DGRAM;
  addrinfo* to = nullptr;
  if (getaddrinfo(host, port.c_str(), &hints, &to) != 0) return false;
  const int handle = socket(to->ai_family, SOCK_DGRAM, 0);
  const bool sent =
      sendto(handle, packet.data(), packet.size(), 0, to->ai_addr, to->ai_addrlen) >= 0;
  close(handle);
  freeaddrinfo(to);
  return sent;
}

bool accept_all(const OscMessage& /*message*/) { return true; }

}  // namespace

TEST_CASE("OSC comes through a loopback socket, and what is malformed or refused is counted") {
  Lines lines;
  OscInput input("0", [&](const OscMessage& heard) {
    if (heard.address == "/throw") throw Error("no", "");
    lines.push_back(describe(heard));
    return heard.address != "/unknown";
  });
  CHECK(input.address() == "127.0.0.1:" + port_of(input));
  for (const std::string& packet : {every_type, "rubbish"s, ""s, message("/throw"),
                                    bundle({message("/unknown"), message("/last")})}) {
    REQUIRE(send_to("127.0.0.1", port_of(input), packet));
  }
  REQUIRE(eventually([&] { return input.received() == 6; }));
  CHECK(input.ignored() == 4);

  if (send_to("::1", port_of(input), message("/six"))) {
    CHECK(eventually([&] { return input.received() == 7; }));
  }
  input.close();
  std::erase(lines, "/six");
  CHECK(lines == Lines{"/bone/arm/phi -3 2.5 70000 0.5 1 0 left up", "/unknown", "/last"});
}

TEST_CASE("An OSC port that is taken or misspelt is refused, and closing frees it") {
  OscInput first("localhost:0", accept_all);
  const std::string port = port_of(first);
  CHECK_THROWS_WITH(OscInput(port, accept_all), Contains("cannot listen on 127.0.0.1:" + port));
  first.close();
  CHECK(OscInput("127.0.0.1:" + port, accept_all).address() == first.address());

  for (const char* where : {"", "osc", "-1", "65536", "90 00", ":9000", "localhost:", "::1:9000",
                            "[]:9000", "osc.udp://localhost:9000"}) {
    CAPTURE(where);
    CHECK_THROWS_AS(OscInput(where, accept_all), UsageError);
  }
}

TEST_CASE("Bundles nest up to a limit, and a bad part does not spoil its neighbours") {
  std::string nest = message("/a");
  for (int depth = 0; depth < max_osc_bundle_depth; ++depth) nest = bundle({nest});
  CHECK(read(nest) == Lines{"/a"});
  CHECK(read(bundle({nest})) == Lines{"?"});
  CHECK(read(bundle({})).empty());
  CHECK(read(bundle({message("/a"), message("/b", "b", big_endian(0, 4)), "", message("/c")})) ==
        Lines{"/a", "/c", "?", "?"});
  for (const std::string& bad :
       {message("a"), message("/a", "NT"), message("/a", "s"), message("/a", "", "more"),
        padded("/a") + "data", message("/" + std::string(max_osc_address_bytes, '*'))}) {
    CHECK(read(bad) == Lines{"?"});
  }
}

TEST_CASE("A trigger may have no types, an impulse or a nil") {
  for (const std::string& trigger : {padded("/tap"), message("/tap", "I"), message("/tap", "N")}) {
    CHECK(read(trigger) == Lines{"/tap"});
    CHECK(read(bundle({trigger, trigger})) == Lines{"/tap", "/tap"});
  }
}

TEST_CASE("A packet that is cut short or damaged is read safely") {
  for (std::size_t size = 0; size < every_type.size(); ++size) {
    const bool is_address = size == padded("/bone/arm/phi").size();
    CHECK(read(every_type.substr(0, size)) == Lines{is_address ? "/bone/arm/phi" : "?"});
  }
  std::mt19937 random(4);
  for (int i = 0; i < 20000; ++i) {
    std::string packet = bundle({every_type, bundle({every_type})});
    for (int j = 0; j < 3; ++j) packet[random() % packet.size()] = static_cast<char>(random());
    packet.resize(packet.size() - random() % 8);
    read(packet);
  }
}

TEST_CASE("OSC patterns match as the specification says") {
  for (const char* pattern : {"arm.l", "*", "arm*", "*.l", "a*m*l*", "?rm.?", "arm.[lr]", "[a-c]*",
                              "arm.[!r]", "{leg,arm}.l", "{a,ar}m.l", "arm{,s}.l", "arm[.-]l"}) {
    CAPTURE(pattern);
    CHECK(osc_matches(pattern, "arm.l"));
  }
  for (const char* pattern : {"", "arm", "ARM.L", "arm.l?", "*.r", "arm.[!a-z]", "[b-z]*", "[]*",
                              "{leg,hand}.l", "arm.[l", "{arm.l", "*["}) {
    CAPTURE(pattern);
    CHECK_FALSE(osc_matches(pattern, "arm.l"));
  }
  CHECK(osc_matches("*", ""));
}

TEST_CASE("A pattern that would take a backtracking matcher for ever is answered") {
  std::string pattern;
  for (int i = 0; i < 100; ++i) pattern += "*{a,aa,}";
  CHECK_FALSE(osc_matches(pattern + "b", std::string(200, 'a')));
  CHECK(osc_matches(pattern + "a", std::string(200, 'a')));
}
