// The checksum covers these bytes, so they are written here and not left to a JSON library, whose
// next version may print a number differently, and which would write a line break as \n where
// format 1 has \u000a.

#include <fmt/format.h>

#include <charconv>

#include "description/fields.hpp"
#include "repnet/text.hpp"

namespace repnet {
namespace {

using namespace json_form;

class Writer {
 public:
  std::string document(const Description& description) && {
    out_ = fmt::format("{{\"format\":{},", format_version);
    members(description);
    return std::move(out_);
  }

 private:
  template <class T>
  void write(const T& value) {
    if constexpr (std::is_same_v<T, Level>) {
      // To release 1 the soot is the last texture.
      Level listed = value;
      if (value.soot) listed.textures.push_back(*value.soot);
      out_ += '{';
      members(listed);
    } else if constexpr (Record<T>) {
      out_ += '{';
      members(value);
    } else if constexpr (List<T>) {
      out_ += '[';
      for (const auto& item : value) {
        write(item);
        out_ += ',';
      }
      close(']');
    } else if constexpr (Optional<T>) {
      write(*value);
    } else if constexpr (Worded<T>) {
      quote(std::ranges::find(words<T>, value, &Word<T>::first)->second);
    } else if constexpr (std::is_enum_v<T>) {
      write(at(value));
    } else if constexpr (std::is_same_v<T, bool>) {
      out_ += value ? "true" : "false";
    } else if constexpr (std::is_arithmetic_v<T>) {
      // The shortest digits that read back exactly. Adding 0 turns -0 into 0.
      std::array<char, 32> digits{};
      out_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value + T{}).ptr);
    } else if constexpr (std::is_same_v<T, glm::vec2>) {
      write(std::vector{value.x, value.y});
    } else if constexpr (std::is_same_v<T, glm::vec3>) {
      write(std::vector{value.x, value.y, value.z});
    } else if constexpr (std::is_same_v<T, std::string>) {
      quote(to_utf8(value));
    } else {
      quote(to_string(value));
    }
  }

  template <Record T>
  void members(const T& record) {
    const T defaults{};
    for_each_field<T>([&](const auto& field) {
      if (!field.required && record.*field.member == defaults.*field.member) return;
      quote(field.name);
      out_ += ':';
      write(record.*field.member);
      out_ += ',';
    });
    close('}');
  }

  void quote(std::string_view text) {
    out_ += '"';
    for (const char letter : text) {
      if (static_cast<unsigned char>(letter) < 0x20) {
        out_ += fmt::format("\\u{:04x}", int{letter});
        continue;
      }
      if (letter == '"' || letter == '\\') out_ += '\\';
      out_ += letter;
    }
    out_ += '"';
  }

  void close(char bracket) {
    if (out_.back() == ',') out_.pop_back();
    out_ += bracket;
  }

  std::string out_;
};

}  // namespace

std::string to_json(const Description& description) {
  return Writer{}.document(description);
}

}  // namespace repnet
