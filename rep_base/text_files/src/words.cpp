#include "repnet/words.hpp"

#include <algorithm>

#include "repnet/text.hpp"
#include "repnet/text_file.hpp"

namespace repnet {
namespace {

enum class Letter { none, lower, upper, digit };

Letter kind_of(char c) {
  if (c >= 'A' && c <= 'Z') return Letter::upper;
  if (c >= '0' && c <= '9') return Letter::digit;
  return (c >= 'a' && c <= 'z') || (c & 0x80) != 0 ? Letter::lower : Letter::none;
}

bool starts_word(std::string_view name, std::size_t i) {
  const Letter before = i == 0 ? Letter::none : kind_of(name[i - 1]);
  const Letter here = kind_of(name[i]);
  if (before != here) return before != Letter::upper || here != Letter::lower;
  // The last capital of a run begins the next word: "DOFTurret".
  return here == Letter::upper && i + 1 < name.size() && kind_of(name[i + 1]) == Letter::lower;
}

}  // namespace

Words words_of(std::string_view name) {
  Words words;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (kind_of(name[i]) == Letter::none) continue;
    if (starts_word(name, i)) words.emplace_back();
    words.back() += to_lower(name.substr(i, 1));
  }
  return words;
}

bool among(std::string_view word, std::string_view list) {
  const std::vector<std::string_view> items = split(list, " ");
  return std::ranges::find(items, word) != items.end();
}

bool any_among(const Words& words, std::string_view list) {
  return std::ranges::any_of(words, [&](const std::string& word) { return among(word, list); });
}

}  // namespace repnet
