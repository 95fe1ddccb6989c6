// What libFuzzer calls. Each program is this file and one target.

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>
#include <random>

#include "fuzz/target.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace repnet::fuzz {
namespace {

constexpr auto awkward_values = std::to_array<std::string_view>({"0",
                                                                 "1",
                                                                 "2",
                                                                 "3",
                                                                 "4",
                                                                 "8",
                                                                 "-1",
                                                                 "-0.0",
                                                                 "0.5",
                                                                 "255",
                                                                 "65536",
                                                                 "4294967295",
                                                                 "4294967296",
                                                                 "18446744073709551615",
                                                                 "1e-45",
                                                                 "1e12",
                                                                 "3.4e38",
                                                                 "-3.4e38",
                                                                 "1e300",
                                                                 "null",
                                                                 "true",
                                                                 "[]",
                                                                 "{}",
                                                                 R"("")",
                                                                 R"("\u0000\u001b\"")"});

/// The JSON value that follows the first colon or bracket at or after `from`, or nothing.
std::string_view value_after(std::string_view text, std::size_t from) {
  const std::size_t mark = text.find_first_of(":[", from);
  if (mark == std::string_view::npos) return {};
  text.remove_prefix(mark + 1);
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool closes = text[i] == ']' || text[i] == '}';
    if (depth == 0 && (closes || text[i] == ',')) return text.substr(0, i);
    if (closes) --depth;
    if (text[i] == '[' || text[i] == '{') ++depth;
  }
  return {};
}

/// Replaces one value by an awkward one or by another of the text's, or repeats it. Most changes
/// of single bytes get no further than the JSON parser.
std::string with_a_value_changed(std::string_view text, std::minstd_rand& random) {
  const std::string_view value = value_after(text, random() % text.size());
  std::string changed{text};
  if (value.empty()) return changed;
  const std::size_t place = value.data() - text.data();
  const auto choice = random() % 4;
  if (choice == 0 && text[place - 1] == '[') return changed.insert(place, std::string{value} + ',');
  return changed.replace(place, value.size(),
                         choice == 1 ? value_after(text, random() % text.size())
                                     : awkward_values[random() % awkward_values.size()]);
}

void write_seeds(const std::filesystem::path& folder) {
  test::must(make_folder(folder));
  int number = 0;
  for (const Bytes& seed : targets().front().seeds()) {
    test::must(write_file(folder / std::to_string(number++), seed));
  }
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  constexpr std::string_view flag = "--write-seeds=";
  if (*count == 2 && std::string_view{(*arguments)[1]}.starts_with(flag)) {
    write_seeds((*arguments)[1] + flag.size());
    std::exit(0);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    targets().front().run({data, size});
  } catch (const std::exception& broken) {
    std::cerr << broken.what() << '\n';
    std::abort();
  }
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t max_size, unsigned seed) {
  std::minstd_rand random{seed};
  if (targets().front().has_json && size > 0 && random() % 3 != 0) {
    const std::string changed = with_a_value_changed(as_text({data, size}), random);
    if (changed.size() <= max_size) return std::ranges::copy(as_bytes(changed), data).out - data;
  }
  return LLVMFuzzerMutate(data, size, max_size);
}

}  // namespace repnet::fuzz
