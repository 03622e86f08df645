#include "app/harness/simulator.hpp"

#include <avr_adc.h>
#include <avr_eeprom.h>
#include <avr_ioport.h>
#include <avr_uart.h>
#include <sim_avr.h>
#include <sim_elf.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>

namespace animac::test {
namespace {

constexpr double clock_hz = 16e6;

avr_irq_t* button_of(avr_t* avr) { return avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('D'), 2); }

}  // namespace

Simulator::Simulator(const std::optional<Eeprom>& eeprom)
    : avr_(avr_make_mcu_by_name("atmega328p")) {
  static elf_firmware_t image = [] {
    elf_firmware_t read{};
    if (elf_read_firmware(FIRMWARE_IMAGE, &read) != 0) throw std::runtime_error("no firmware");
    return read;
  }();
  avr_init(avr_);
  avr_load_firmware(avr_, &image);
  flash_bytes = image.flashsize;
  static_bytes_ = image.datasize + image.bsssize;
  avr_->frequency = static_cast<std::uint32_t>(clock_hz);
  avr_->vcc = avr_->avcc = avr_->aref = 5000;
  std::uint32_t flags = 0;
  avr_ioctl(avr_, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
  if (eeprom) {
    Eeprom copy = *eeprom;
    avr_eeprom_desc_t whole{copy.data(), 0, sizeof copy};
    avr_ioctl(avr_, AVR_IOCTL_EEPROM_SET, &whole);
  }

  const auto watch = [this](std::uint32_t unit, int line, avr_irq_notify_t notify) {
    avr_irq_register_notify(avr_io_getirq(avr_, unit, line), notify, this);
  };
  watch(AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT,
        [](avr_irq_t*, std::uint32_t byte, void* self) {
          static_cast<Simulator*>(self)->transmit(byte);
        });
  watch(AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_OUT_TRIGGER, [](avr_irq_t*, std::uint32_t bits, void* self) {
    avr_adc_mux_t mux{};
    std::memcpy(&mux, &bits, sizeof bits);
    static_cast<Simulator*>(self)->convert(mux.src);
  });
  watch(AVR_IOCTL_IOPORT_GETIRQ('D'), IOPORT_IRQ_REG_PORT,
        [](avr_irq_t*, std::uint32_t port, void* pointer) {
          Simulator& self = *static_cast<Simulator*>(pointer);
          self.last_address_ = self.address_;
          self.address_ = static_cast<int>(port >> 4U);
          self.selected_s_ = self.now();
        });
  release_button();
}

Simulator::~Simulator() { avr_terminate(avr_); }

double Simulator::now() const { return static_cast<double>(avr_->cycle) / clock_hz; }

double Simulator::counts_at(int input) const {
  constexpr double board_pf = 100, drain_ohms = 470e3;
  if (!voltage) return 0;
  const int sensor = 16 * input + address_, last = 16 * input + last_address_;
  const double since_s = now() - selected_s_;
  const auto open = open_pf.find(sensor);
  if (open == open_pf.end()) return voltage(since_s < settling_s ? last : sensor, now());
  const double all_pf = board_pf + open->second;
  return voltage(last, now()) * board_pf / all_pf *
         std::exp(-since_s / (drain_ohms * all_pf * 1e-12));
}

void Simulator::convert(int input) {
  constexpr int adcsra = 0x7a;  // its low three bits are the prescaler's power of two
  const int prescaler = 1 << std::max(avr_->data[adcsra] & 7, 1);
  fastest_adc_hz = std::max(fastest_adc_hz, clock_hz / prescaler);
  const double counts = std::clamp(counts_at(input), 0.0, 1023.0);
  const auto millivolts = static_cast<std::uint32_t>(std::ceil(std::round(counts) * 5000 / 1023));
  avr_raise_irq(avr_io_getirq(avr_, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC0 + input), millivolts);
}

// Reads the bytes as any MIDI receiver would, and keeps the line's own time.
void Simulator::transmit(std::uint8_t byte) {
  bytes.push_back(byte);
  line_free_s_ = std::max(line_free_s_, now()) + byte_s;
  if (byte >= 0x80) {
    if (byte != 0xbf) throw std::runtime_error("not a control change on channel 16");
    return data_.clear();
  }
  data_.push_back(byte);
  if (data_.size() < 4) return;
  if (data_[2] != data_[0] + 32) throw std::runtime_error("not a 14-bit pair");
  values.push_back({line_free_s_, data_[0], 128 * data_[1] + data_[3]});
  data_.clear();
}

void Simulator::run(double seconds) {
  for (const auto end = avr_->cycle + std::llround(seconds * clock_hz); avr_->cycle < end;) {
    if (avr_run(avr_) == cpu_Crashed) throw std::runtime_error("the firmware crashed");
    if (avr_->sreg[S_I] != 0 || avr_->interrupts.running_ptr > 0)
      deepest_stack_ =
          std::max(deepest_stack_, avr_->ramend - (avr_->data[R_SPL] | avr_->data[R_SPH] << 8));
  }
}

// simavr would have the pull-up win over whatever is outside.
void Simulator::release_button() {
  avr_ioport_external_t outside{.name = 'D', .mask = 4, .value = 4};
  avr_ioctl(avr_, AVR_IOCTL_IOPORT_SET_EXTERNAL('D'), &outside);
  avr_raise_irq(button_of(avr_), 1);
}

void Simulator::press(double seconds) {
  avr_ioport_external_t outside{.name = 'D', .mask = 4, .value = 0};
  avr_ioctl(avr_, AVR_IOCTL_IOPORT_SET_EXTERNAL('D'), &outside);
  avr_raise_irq(button_of(avr_), 0);
  run(seconds);
  release_button();
}

void Simulator::hang() {
  constexpr std::array<std::uint8_t, 4> cli_and_loop{0xf8, 0x94, 0xff, 0xcf};
  constexpr std::uint32_t spare = 0x6000;
  std::ranges::copy(cli_and_loop, avr_->flash + spare);
  avr_->pc = spare;
}

Simulator::Eeprom Simulator::eeprom() const {
  Eeprom copy{};
  avr_eeprom_desc_t whole{copy.data(), 0, sizeof copy};
  avr_ioctl(avr_, AVR_IOCTL_EEPROM_GET, &whole);
  return copy;
}

std::vector<Simulator::Value> Simulator::sent(int sensor, double since_s) const {
  std::vector<Value> own;
  std::ranges::copy_if(values, std::back_inserter(own), [&](const Value& value) {
    return value.sensor == sensor && value.time_s > since_s;
  });
  return own;
}

int Simulator::position(int sensor) const {
  const std::vector<Value> own = sent(sensor);
  return own.empty() ? -1 : own.back().position;
}

std::size_t Simulator::ram_bytes() const { return static_bytes_ + deepest_stack_; }

}  // namespace animac::test
