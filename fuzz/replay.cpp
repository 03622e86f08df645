// Runs each target on its files under the given folder, with no fuzzer. A target must accept all
// its seeds, or fuzzing would have no valid start. Regression inputs, named found-*, may be
// rejected.

#include <fmt/format.h>

#include <filesystem>

#include "support/temp_dir.hpp"
#include "targets.hpp"

int main(int argc, char** argv) try {
  namespace fs = std::filesystem;
  if (argc != 2) throw std::runtime_error("usage: animac_fuzz FOLDER");
  const fs::path root = fs::absolute(argv[1]);
  int status = 0;
  for (const animac::fuzz::Target& target : animac::fuzz::targets()) {
    for (const fs::path& file : fs::directory_iterator(root / "seeds" / target.name)) {
      fmt::print(stderr, "{}\n", file.string());
      const bool may_be_refused = file.filename().string().starts_with("found-");
      if (!run(target, animac::test::read_file(file)) && !may_be_refused) {
        fmt::print(stderr, "REFUSED\n");
        status = 1;
      }
    }
  }
  return status;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
