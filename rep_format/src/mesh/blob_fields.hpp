#pragma once

#include <limits>
#include <optional>
#include <span>
#include <string>

#include "mesh/gltf.hpp"

namespace repnet {

/// Reads the JSON of a mesh blob. A field of the wrong kind yields a harmless value and is
/// remembered, so a parser reads a whole structure and then checks once.
class BlobFields {
 public:
  using Json = gltf::Json;

  /// Null if `object` is no object, or lacks the key.
  [[nodiscard]] static const Json& member(const Json& object, const char* key) {
    static const Json absent;
    const auto found = object.find(key);
    return found == object.end() ? absent : *found;
  }

  /// Empty if the array is absent.
  std::span<const Json> rows(const Json& object, const char* key) {
    const Json& value = member(object, key);
    if (value.is_array()) return value.get_ref<const Json::array_t&>();
    require(value.is_null(), key);
    return {};
  }

  std::optional<std::uint32_t> optional_whole(const Json& object, const char* key) {
    const Json& value = member(object, key);
    if (value.is_number_unsigned() &&
        value.get<std::uint64_t>() <= std::numeric_limits<std::uint32_t>::max()) {
      return value.get<std::uint32_t>();
    }
    require(value.is_null(), key);
    return std::nullopt;
  }

  std::uint32_t whole(const Json& object, const char* key) {
    const auto value = optional_whole(object, key);
    require(value.has_value(), key);
    return value.value_or(0);
  }

  /// Leaves `out` as it is if the field is absent, as do the two below.
  void read(const Json& object, const char* key, double min, double max, float& out) {
    const Json& value = member(object, key);
    if (!value.is_null()) out = real(value, key, min, max);
  }

  template <glm::length_t Length>
  void read(const Json& object, const char* key, double min, double max,
            glm::vec<Length, float>& out) {
    const std::span values = rows(object, key);
    if (values.empty() || !require(values.size() == Length, key)) return;
    for (glm::length_t i = 0; i < Length; ++i) out[i] = real(values[i], key, min, max);
  }

  void read(const Json& object, const char* key, std::string& out) {
    const Json& value = member(object, key);
    if (!value.is_null() && require(value.is_string(), key)) out = value.get<std::string>();
  }

  /// Blames `key` unless `valid`, which it returns.
  bool require(bool valid, const char* key) {
    if (!valid && bad_key_ == nullptr) bad_key_ = key;
    return valid;
  }

  /// The first field that was missing or wrong, if any.
  [[nodiscard]] const char* bad_key() const { return bad_key_; }

 private:
  float real(const Json& value, const char* key, double min, double max) {
    const bool valid =
        value.is_number() && value.get<double>() >= min && value.get<double>() <= max;
    return require(valid, key) ? value.get<float>() : 0;
  }

  const char* bad_key_ = nullptr;
};

}  // namespace repnet
