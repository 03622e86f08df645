#include <array>
#include <catch2/catch.hpp>
#include <numeric>
#include <thread>

#include "core/base/bounded_vector.hpp"
#include "core/base/diagnostic.hpp"
#include "core/base/maths.hpp"
#include "core/base/queue.hpp"
#include "core/base/text.hpp"
#include "core/base/triple_buffer.hpp"
#include "platform/ordered_pool.hpp"

namespace animac {

TEST_CASE("A full queue refuses a whole batch and keeps what it had", "[base]") {
  Queue<int> queue(4);
  const std::array three{1, 2, 3};
  CHECK(queue.front() == nullptr);
  CHECK(queue.push(three));
  CHECK_FALSE(queue.push(three));
  CHECK(queue.push(4));
  CHECK_FALSE(queue.push(5));

  std::array<int, 5> taken{};
  CHECK(queue.pop(taken) == 4);
  CHECK(taken == std::array{1, 2, 3, 4, 0});
}

TEST_CASE("A queue between threads loses, repeats and reorders nothing", "[base]") {
  constexpr int batches = 20000;
  Queue<int> queue(256);
  std::thread sender([&] {
    for (int i = 0; i < batches; ++i) {
      const std::array batch{3 * i, 3 * i + 1, 3 * i + 2};
      while (!queue.push(batch)) std::this_thread::yield();
    }
  });

  std::vector<int> received;
  while (std::ssize(received) < std::ptrdiff_t{3} * batches) {
    if (const int* one = queue.front()) {
      received.push_back(*one);
      queue.pop();
    } else {
      std::this_thread::yield();
    }
    std::array<int, 7> several{};
    const std::span taken = std::span(several).first(queue.pop(several));
    received.insert(received.end(), taken.begin(), taken.end());
  }
  sender.join();

  std::vector<int> sent(received.size());
  std::iota(sent.begin(), sent.end(), 0);
  CHECK(std::ranges::equal(received, sent));
}

TEST_CASE("A triple buffer's state is never torn or older than the last, and ends on the newest",
          "[base]") {
  constexpr int newest = 200000;
  using State = std::array<int, 32>;
  TripleBuffer<State> snapshot(State{});
  CHECK_FALSE(snapshot.changed());
  std::thread writer([&] {
    for (int i = 1; i <= newest; ++i) {
      snapshot.draft().fill(i);
      snapshot.publish();
    }
  });

  int torn = 0;
  int older = 0;
  for (int seen = 0; seen < newest;) {
    const State& state = snapshot.latest();
    torn += std::ranges::count(state, state[0]) != std::ssize(state) ? 1 : 0;
    older += state[0] < seen ? 1 : 0;
    seen = state[0];
  }
  writer.join();
  CHECK(torn == 0);
  CHECK(older == 0);
  CHECK_FALSE(snapshot.changed());
}

TEST_CASE("A full bounded vector drops what is added", "[base]") {
  BoundedVector<int> list(2);
  for (const int item : {1, 2, 3, 4}) list.push_back(item);
  CHECK(std::vector(list.begin(), list.end()) == std::vector{1, 2});
  CHECK(list.room() == 0);
}

TEST_CASE("Angles wrap to the closed end of their ranges", "[base]") {
  CHECK(centred_deg(-180) == 180);
  CHECK(centred_deg(540) == 180);
  CHECK(centred_deg(359) == -1);
  CHECK(positive_deg(360) == 0);
  CHECK(positive_deg(-725) == 355);
  CHECK(positive_deg(-1e-20) == 0);
}

TEST_CASE("The quick arc cosine is good to 7e-5", "[base]") {
  double worst = 0;
  for (int i = -1000; i <= 1000; ++i) {
    const float x = static_cast<float>(i) / 1000;
    worst = std::max(worst, std::abs(fast_acos(x) - std::acos(double{x})));
  }
  CHECK(worst < 7e-5);
}

TEST_CASE("Printable text keeps any language and can drive no terminal", "[base]") {
  CHECK(printable("bras gauche é 腕 🦴") == "bras gauche é 腕 🦴");
  CHECK(printable("\x1b[2J\n\x7f") == R"(\x1b[2J\x0a\x7f)");
  CHECK(printable("\xc2\x9b") == R"(\xc2\x9b)");                  // a C1 control
  CHECK(printable("\xe0\x82\x9b") == R"(\xe0\x82\x9b)");          // the same, overlong
  CHECK(printable("\xed\xa0\x80") == R"(\xed\xa0\x80)");          // a surrogate
  CHECK(printable("\xf4\x90\x80\x80") == R"(\xf4\x90\x80\x80)");  // past the last code point
  CHECK(printable("\xe8\x85") == R"(\xe8\x85)");                  // cut short
}

TEST_CASE("A misspelling finds its word, and a different word finds none", "[base]") {
  const std::vector<std::string> words{"length", "theta", "phi", "r"};
  CHECK(closest("lenght", words) == "length");
  CHECK(closest("THETA", words) == "theta");
  CHECK(closest("pih", words) == "phi");
  CHECK_FALSE(closest("colour", words));
  CHECK_FALSE(closest("q", words));
}

TEST_CASE("A star stands for any run of characters", "[base]") {
  CHECK(glob_matches("*", ""));
  CHECK(glob_matches("left*arm", "left.arm.forearm"));
  CHECK_FALSE(glob_matches("left*arm", "left.armour"));
  CHECK_FALSE(glob_matches("", "arm"));
  // This would never end if matching were exponential.
  CHECK_FALSE(glob_matches("*a*a*a*a*a*a*a*a*a*a*a*a*b", std::string(500, 'a')));
}

TEST_CASE("An error gives its location, its problem and its remedy, a line for each", "[base]") {
  const Error error(std::vector<Diagnostic>{{{"a.toml", 25, 8}, "no bone", "add one"},
                                            {{"b\n.toml"}, "it is empty", ""},
                                            {{}, "no card", "plug one in"}});
  CHECK(std::string(error.what()) ==
        "a.toml:25:8: no bone, add one\nb\\x0a.toml: it is empty\nno card, plug one in");
}

}  // namespace animac

TEST_CASE("An ordered pool returns its jobs in order, exceptions too", "[base]") {
  const std::size_t thread_count = GENERATE(1, 4);
  animac::OrderedPool<int> line(thread_count, 6, [](int& job, std::size_t /*hand*/) {
    if (job % 100 == 99) throw std::runtime_error("spoilt");
    if (job % 7 == 0) std::this_thread::yield();
    job *= 2;
  });
  int made = 0;
  for (int taken = 0; taken < 500; ++taken) {
    for (; !line.is_full(); line.submit()) line.next() = made++;
    if (taken % 100 == 99) {
      REQUIRE_THROWS_WITH(line.retire(), "spoilt");
    } else {
      REQUIRE(line.retire() == 2 * taken);
    }
  }
}
