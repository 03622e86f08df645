#include "board.hpp"

#include <avr/eeprom.h>
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/wdt.h>

namespace {

constexpr uint32_t baud = 31250;
// A flex sensor's 25 kilohms, into 100 pF of multiplexer and board, settle to 10 bits in 18 us.
constexpr uint16_t settling_us = 50;
constexpr uint16_t ticks_per_us = 2;

volatile uint8_t line[board::line_room + 1];
volatile uint8_t line_first = 0;  // the interrupt's
volatile uint8_t line_end = 0;

uint8_t after(uint8_t index) { return index == board::line_room ? 0 : index + 1; }

uint8_t* in_eeprom(uint16_t address) {
  return reinterpret_cast<uint8_t*>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

ISR(USART_UDRE_vect) {
  if (line_first == line_end) {
    UCSR0B &= ~_BV(UDRIE0);
  } else {
    UDR0 = line[line_first];
    line_first = after(line_first);
  }
}

namespace board {

void start() {
  // After it has fired, the watchdog runs on at 16 ms. So this comes before anything slow.
  MCUSR = 0;
  wdt_enable(WDTO_250MS);

  DDRD = 0xf0;
  PORTD = _BV(PD2);
  DDRB = _BV(PB5);
  DIDR0 = _BV(ADC0D) | _BV(ADC1D);
  ADMUX = _BV(REFS0);  // against the supply, as the sensors are
  // 125 kHz, for 104 us a conversion: ten bits need 200 kHz or less, and the next step is 250.
  ADCSRA = _BV(ADEN) | _BV(ADPS2) | _BV(ADPS1) | _BV(ADPS0);
  TCCR1B = _BV(CS11);

  UCSR0A = 0;  // a boot loader may have doubled the rate
  UBRR0 = F_CPU / 16 / baud - 1;
  UCSR0C = _BV(UCSZ01) | _BV(UCSZ00);
  UCSR0B = _BV(TXEN0);
  sei();
}

void feed_watchdog() { wdt_reset(); }

void select(uint8_t address) {
  PORTD = address << 4 | _BV(PD2);
  TCNT1 = 0;
}

uint16_t convert(uint8_t multiplexer) {
  ADMUX = _BV(REFS0) | multiplexer;
  while (TCNT1 < settling_us * ticks_per_us) {
  }
  ADCSRA |= _BV(ADSC);
  loop_until_bit_is_clear(ADCSRA, ADSC);
  return ADC;
}

uint8_t bytes_waiting() {
  const int8_t ahead = static_cast<int8_t>(line_end - line_first);
  return ahead < 0 ? ahead + line_room + 1 : ahead;
}

void send(uint8_t byte) {
  line[line_end] = byte;
  line_end = after(line_end);
  UCSR0B |= _BV(UDRIE0);
}

bool is_button_down() { return bit_is_clear(PIND, PD2); }
void light(bool on) { PORTB = on ? _BV(PB5) : 0; }

uint8_t read_eeprom(uint16_t address) { return eeprom_read_byte(in_eeprom(address)); }

bool write_eeprom(uint16_t address, uint8_t byte) {
  if (!eeprom_is_ready()) return false;
  eeprom_update_byte(in_eeprom(address), byte);
  return true;
}

}  // namespace board
