#pragma once

#include <stdint.h>

// All that touches the ATmega328P's registers. docs/harness.md has the wiring.
namespace board {

constexpr uint8_t multiplexers = 2;  // on A0 and A1
constexpr uint8_t addresses = 16;    // on D4 to D7

// Also starts the watchdog.
void start();
void feed_watchdog();

void select(uint8_t address);
// From 0 to 1023. It first waits until the line has settled after `select`.
uint16_t convert(uint8_t multiplexer);

// Bytes that have yet to go to the UART. There is room for `line_room`.
constexpr uint8_t line_room = 8;
uint8_t bytes_waiting();
void send(uint8_t byte);

bool is_button_down();
void light(bool on);

uint8_t read_eeprom(uint16_t address);
// False, and nothing is done, while the last byte is still being written.
bool write_eeprom(uint16_t address, uint8_t byte);

}  // namespace board
