#include "scene/wavefront_lines.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "repnet/text.hpp"
#include "repnet/text_file.hpp"

namespace repnet::convert {

std::string_view WavefrontLines::take_line() {
  const std::string_view line = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
  return trim(line);
}

bool WavefrontLines::next() {
  while (!rest_.empty()) {
    std::string_view line = take_line();
    if (line.empty() || line.starts_with('#')) continue;
    if (line.ends_with('\\')) {
      for (joined_ = line; joined_.ends_with('\\'); joined_ += take_line()) joined_.back() = ' ';
      line = trim(joined_);
    }
    keyword_ = line.substr(0, line.find_first_of(" \t"));
    arguments_ = line.substr(keyword_.size());
    return true;
  }
  return false;
}

std::string_view WavefrontLines::name() const {
  for (std::size_t i = 1; (i = arguments_.find('#', i)) != std::string_view::npos; ++i) {
    const bool starts_word = arguments_[i - 1] == ' ' || arguments_[i - 1] == '\t';
    const char after = i + 1 < arguments_.size() ? arguments_[i + 1] : ' ';
    const std::string_view before = trim(arguments_.substr(0, i));
    // A name may itself begin with the sign, as a colour does.
    const bool is_name = (after >= '0' && after <= '9') || (before.empty() && after != ' ');
    if (starts_word && !is_name) return before;
  }
  return trim(arguments_);
}

std::vector<std::string_view> WavefrontLines::words() const {
  std::size_t end = arguments_.find('#');
  // Microsoft's C library prints "1.#INF" and "-1.#IND".
  while (end != std::string_view::npos && arguments_[end - 1] == '.') {
    end = arguments_.find('#', end + 1);
  }
  return split(arguments_.substr(0, end), " \t");
}

std::vector<float> WavefrontLines::numbers() const {
  std::vector<float> values;
  values.reserve(3);
  for (std::string_view word : words()) {
    if (word.ends_with(',')) word.remove_suffix(1);
    if (const std::optional<float> value = decimal_number(word)) {
      values.push_back(*value);
      continue;
    }
    for (const std::string_view piece : split(word, ",")) {
      values.push_back(decimal_number(piece).value_or(NAN));
    }
  }
  return values;
}

std::optional<float> decimal_number(std::string_view word) {
  const auto whole = [](std::string_view text) -> std::optional<float> {
    double value = 0;
    const auto [end, status] = std::from_chars(text.begin(), text.end(), value);
    if (status != std::errc{} || end != text.end()) return std::nullopt;
    return std::abs(value) > std::numeric_limits<float>::max() ? NAN : static_cast<float>(value);
  };
  if (word.starts_with('+')) word.remove_prefix(1);
  if (const std::optional<float> value = whole(word)) return value;
  std::string plain{word};
  std::ranges::replace(plain, ',', '.');
  std::ranges::replace_if(plain, [](char c) { return c == 'd' || c == 'D'; }, 'e');
  return whole(plain);
}

}  // namespace repnet::convert
