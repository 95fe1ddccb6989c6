#pragma once

// glTF is read here, and not by a library: Debian's Assimp misreads much of the specification, and
// its tinygltf refuses meshopt and leaves accessors, skins and extensions to the caller anyway.
// Draco and meshoptimizer do the decompressing.

#include <map>
#include <nlohmann/json.hpp>
#include <span>

#include "source/workspace.hpp"

namespace repnet::convert::gltf_file {

using Json = nlohmann::json;

/// Nearly every read of a field can fail, so within this folder a failure is thrown, as the JSON
/// library's own are. read_gltf() catches both.
struct Failure : std::exception {
  explicit Failure(Error reason) : error{std::move(reason)} {}
  Error error;
};

[[nodiscard]] Error invalid(std::string_view how);

/// Throws that the file breaks the specification, unless `holds`.
void require(bool holds, std::string_view otherwise);

template <class T>
T or_throw(Result<T> result) {
  if (!result) throw Failure{result.error()};
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

// These take an absent field, or an `object` that is null, as empty.
[[nodiscard]] const Json& member(const Json& object, const std::string& key);
[[nodiscard]] const Json& extension(const Json& object, const std::string& name);
[[nodiscard]] std::span<const Json> rows(const Json& object, const std::string& key);
[[nodiscard]] std::string text(const Json& object, const std::string& key);
[[nodiscard]] std::size_t whole(const Json& value);
[[nodiscard]] std::size_t whole(const Json& object, const std::string& key, std::size_t otherwise);
[[nodiscard]] double real(const Json& value);

template <class Value>
[[nodiscard]] Value numbers(const Json& object, const std::string& key, Value otherwise) {
  const Json& given = member(object, key);
  if (given.is_null()) return otherwise;
  if constexpr (std::is_floating_point_v<Value>) {
    return static_cast<Value>(real(given));
  } else {
    for (glm::length_t i = 0; i < Value::length(); ++i)
      otherwise[i] = static_cast<typename Value::value_type>(real(given.at(i)));
    return otherwise;
  }
}

/// A .gltf or .glb file, and the bytes that it refers to, which are read at first need.
class Document {
 public:
  Document(const std::filesystem::path& file, Workspace& workspace);

  [[nodiscard]] const Json& root() const noexcept { return root_; }
  /// Whether it is glTF 1, which is another format in all but name.
  [[nodiscard]] bool is_first_version() const;
  /// The row of a top-level array that `index` names.
  [[nodiscard]] const Json& row(const std::string& table, const Json& index) const;
  /// Decompressed, if need be.
  [[nodiscard]] ByteView view(const Json& index);

  [[nodiscard]] const std::filesystem::path& file() const noexcept { return file_; }
  [[nodiscard]] const Limits& limits() const noexcept { return workspace_->limits(); }
  [[nodiscard]] bool has_beside(std::string_view name) const {
    return static_cast<bool>(workspace_->find(name, file_.parent_path()));
  }
  /// Warns that something is not carried.
  void drop(std::string cause, std::string_view remedy) const;
  void note(std::string remark) const { workspace_->note(std::move(remark)); }

 private:
  [[nodiscard]] std::string split_glb();
  [[nodiscard]] ByteView buffer(const Json& index);
  [[nodiscard]] ByteView range(const Json& view);

  std::filesystem::path file_;
  Workspace* workspace_;
  Bytes content_;
  ByteView binary_chunk_;
  Json root_;
  std::map<std::size_t, Bytes> buffers_;
  std::map<std::size_t, Bytes> decompressed_;
};

/// The bytes of a "data:" URI, or nothing for any other.
[[nodiscard]] std::optional<Bytes> data_in(std::string_view uri);

}  // namespace repnet::convert::gltf_file
