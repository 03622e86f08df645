# cmake -S firmware -B build-firmware -DHARNESS_PORT=/dev/ttyUSB0
# cmake --build build-firmware --target flash
cmake_minimum_required(VERSION 3.22)

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR avr)
find_program(CMAKE_CXX_COMPILER avr-g++ REQUIRED)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
unset(ENV{CXXFLAGS}) # these are meant for the computer's own compiler
unset(ENV{LDFLAGS})
project(harness LANGUAGES CXX)

set(HARNESS_CHANNEL 16 CACHE STRING "The MIDI channel, from 1 to 16")
set(HARNESS_PORT /dev/ttyUSB0 CACHE STRING "The board's serial port, for flashing")
set(HARNESS_BAUD 115200 CACHE STRING "The boot loader's rate")
option(HARNESS_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 14)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_executable(harness board.cpp calibration.cpp main.cpp sender.cpp sensor.cpp store.cpp)
set_target_properties(harness PROPERTIES SUFFIX .elf)
target_compile_definitions(harness PRIVATE F_CPU=16000000UL HARNESS_CHANNEL=${HARNESS_CHANNEL})
target_compile_options(harness PRIVATE -mmcu=atmega328p -O2 -flto -fno-exceptions -fno-rtti
  -Wall -Wextra -Wshadow $<$<BOOL:${HARNESS_WERROR}>:-Werror>)
target_link_options(harness PRIVATE -mmcu=atmega328p -O2 -flto)

add_custom_command(TARGET harness POST_BUILD
  COMMAND ${CMAKE_OBJCOPY} -O ihex -R .eeprom harness.elf harness.hex
  BYPRODUCTS harness.hex)

add_custom_target(flash
  COMMAND avrdude -p atmega328p -c arduino -P ${HARNESS_PORT} -b ${HARNESS_BAUD} -D -U flash:w:harness.hex:i
  DEPENDS harness USES_TERMINAL VERBATIM)
