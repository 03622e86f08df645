#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

struct avr_t;      // NOLINT(readability-identifier-naming)
struct avr_irq_t;  // NOLINT(readability-identifier-naming)

namespace animac::test {

// The compiled firmware on a simulated ATmega328P, with its two multiplexers and its button.
class Simulator {
 public:
  using Eeprom = std::array<std::uint8_t, 1024>;
  struct Value {
    double time_s;  // when its last byte has left the wire
    int sensor, position;
  };

  static constexpr double byte_s = 11.0 / 31250;  // simavr's bytes are a bit too long
  static constexpr double settling_s = 30e-6;     // until then, the last address still shows

  explicit Simulator(const std::optional<Eeprom>& eeprom = std::nullopt);
  Simulator(const Simulator&) = delete;
  Simulator& operator=(const Simulator&) = delete;
  ~Simulator();

  // In counts, at each conversion. With none, every input is at ground.
  std::function<double(int sensor, double time_s)> voltage;
  // Inputs whose wire is open, with the picofarads of cable that still hang on each. Such an input
  // shares the last one's charge, and drains it through its 470 kilohms.
  std::map<int, double> open_pf;

  double now() const;
  void run(double seconds);
  void press(double seconds = 0.1);
  void hang();  // loops on one instruction, with interrupts off
  Eeprom eeprom() const;

  int position(int sensor) const;  // as last sent, or -1
  std::vector<Value> sent(int sensor, double since_s = 0) const;

  std::vector<std::uint8_t> bytes;
  std::vector<Value> values;
  double fastest_adc_hz = 0;  // the converter's clock, over all conversions
  std::size_t flash_bytes = 0;
  std::size_t ram_bytes() const;  // including peak stack use

 private:
  double counts_at(int input) const;
  void convert(int input);
  void transmit(std::uint8_t byte);
  void release_button();

  avr_t* avr_;
  std::size_t static_bytes_ = 0;
  int deepest_stack_ = 0;
  int address_ = 0, last_address_ = 0;
  double selected_s_ = 0;
  double line_free_s_ = 0;
  std::vector<int> data_;
};

}  // namespace animac::test
