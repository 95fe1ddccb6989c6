#include <fmt/format.h>

#include <utility>

#include "description/fields.hpp"
#include "repnet/detail/json.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

using namespace json_form;
using Json = nlohmann::json;

/// The first field that could not be read, and what it should have been.
struct Fault {
  std::string expected;
  std::string path;  ///< Built from the inside out: ".states[0].name".

  [[nodiscard]] Fault under(std::string_view step) const {
    return {expected, std::string{step} + path};
  }
};
using Outcome = std::optional<Fault>;

Outcome read(const Json& source, bool& value) {
  if (!source.is_boolean()) return Fault{"true or false"};
  value = source.get<bool>();
  return {};
}

Outcome read(const Json& source, float& value) {
  if (!source.is_number() || std::abs(source.get<double>()) > std::numeric_limits<float>::max()) {
    return Fault{"a number"};
  }
  value = source.get<float>();
  return {};
}

template <std::integral T>
Outcome read(const Json& source, T& value) {
  const bool fits = source.is_number_unsigned() ? std::in_range<T>(source.get<std::uint64_t>())
                                                : source.is_number_integer() &&
                                                      std::in_range<T>(source.get<std::int64_t>());
  if (!fits) return Fault{"a whole number in range"};
  value = source.get<T>();
  return {};
}

Outcome read(const Json& source, std::string& value) {
  if (!source.is_string()) return Fault{"a string"};
  value = source.get<std::string>();
  return {};
}

Outcome read(const Json& source, glm::vec2& value) {
  if (!source.is_array() || source.size() != 2 || read(source[0], value.x) ||
      read(source[1], value.y)) {
    return Fault{"two numbers"};
  }
  return {};
}

Outcome read(const Json& source, glm::vec3& value) {
  if (!source.is_array() || source.size() != 3 || read(source[0], value.x) ||
      read(source[1], value.y) || read(source[2], value.z)) {
    return Fault{"three numbers"};
  }
  return {};
}

template <class T>
  requires std::is_same_v<T, Digest> || std::is_same_v<T, EntityType>
Outcome read(const Json& source, T& value) {
  const auto parsed = T::parse(source.is_string() ? source.get<std::string>() : "");
  if (!parsed) return Fault{std::is_same_v<T, Digest> ? "a SHA-256 digest" : "an entity type"};
  value = *parsed;
  return {};
}

template <class T>
  requires std::is_enum_v<T>
Outcome read(const Json& source, T& value) {
  if constexpr (Worded<T>) {
    for (const auto& [candidate, word] : words<T>) {
      if (!source.is_string() || source.get_ref<const std::string&>() != word) continue;
      value = candidate;
      return {};
    }
    return Fault{fmt::format("a known word, such as \"{}\"", words<T>.front().second)};
  } else {
    std::underlying_type_t<T> number = 0;
    Outcome fault = read(source, number);
    value = T{number};
    return fault;
  }
}

template <class T>
  requires Record<T> || List<T> || Optional<T>
Outcome read(const Json& source, T& value) {
  if constexpr (Optional<T>) {
    return read(source, value.emplace());
  } else if constexpr (List<T>) {
    if (!source.is_array()) return Fault{"a list"};
    for (const Json& item : source) {
      if (const Outcome fault = read(item, value.emplace_back())) {
        return fault->under(fmt::format("[{}]", value.size() - 1));
      }
    }
    return {};
  } else {
    if (!source.is_object()) return Fault{"an object"};
    Outcome fault;
    for_each_field<T>([&](const auto& field) {
      const Json& item = member(source, field.name);
      if (fault || (item.is_null() && !field.required)) return;
      fault = read(item, value.*field.member);
      if (fault) fault = fault->under(fmt::format(".{}", field.name));
    });
    if constexpr (std::is_same_v<T, Level>) {
      if (!value.textures.empty() && value.textures.back() == value.soot) value.textures.pop_back();
    }
    return fault;
  }
}

Error unreadable(const Fault& fault) {
  return {.code = Errc::malformed,
          .cause = fmt::format("in the description, {} must be {}", fault.path.substr(1),
                               fault.expected),
          .remedy = "pack the model again, or ask its publisher to"};
}

}  // namespace

Result<Description> parse_description(std::string_view text, const Limits& limits) {
  REPNET_CHECK(limits.check(&Limits::description_bytes, text.size(), "the description's size"));
  REPNET_TRY(const Json document, parse_json_object(text, "the description", limits));

  std::uint32_t version = 0;
  if (read(member(document, "format"), version) || version == 0) {
    return unreadable({"a version number", ".format"});
  }
  if (version > format_version) {
    return Error{
        .code = Errc::unsupported,
        .cause = fmt::format("it is in format version {}, and this repnet reads up to version {}",
                             version, format_version),
        .remedy = "upgrade repnet"};
  }

  Description description;
  if (const Outcome fault = read(document, description)) return unreadable(*fault);
  REPNET_CHECK(validate(description, limits));
  return description;
}

}  // namespace repnet
