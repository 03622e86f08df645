# A project that uses animac, in either of two ways:
#   cmake -S examples -B out -DCMAKE_PREFIX_PATH=PREFIX    as it is installed
#   cmake -S examples -B out -DANIMAC_URL=GIT_URL          fetched, and built with this
cmake_minimum_required(VERSION 3.22)
project(turn CXX)

if(ANIMAC_URL)
  include(FetchContent)
  FetchContent_Declare(animac GIT_REPOSITORY ${ANIMAC_URL} GIT_TAG main)
  FetchContent_MakeAvailable(animac)
elseif(NOT TARGET animac::animac) # which add_subdirectory gives too
  find_package(animac 0.1 REQUIRED)
endif()

add_executable(turn turn.cpp)
target_link_libraries(turn PRIVATE animac::animac)
