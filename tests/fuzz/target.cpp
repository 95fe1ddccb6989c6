#include "fuzz/target.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <glm/geometric.hpp>

#include "repnet/byte_io.hpp"
#include "repnet/text.hpp"
#include "support/paths.hpp"

namespace repnet::fuzz {
namespace {

constexpr std::string_view separator = "\n~|~\n";

std::vector<Target>& registered() {
  static std::vector<Target> all;
  return all;
}

void check_primitive(const Primitive& primitive) {
  const std::size_t vertices = primitive.positions.size();
  require(!primitive.indices.empty() && primitive.indices.size() % 3 == 0, "triangles are whole");
  require(std::ranges::max(primitive.indices) < vertices, "indices are in range");
  require(primitive.normals.size() == vertices, "each vertex has a normal");
  for (const std::size_t size :
       {primitive.uvs.size(), primitive.colours.size(), primitive.influences.size()}) {
    require(size == 0 || size == vertices, "an attribute is absent or whole");
  }
  for (std::size_t i = 0; i < vertices; ++i) {
    const glm::vec3& position = primitive.positions[i];
    require(std::isfinite(position.x + position.y + position.z), "positions are finite");
    require(std::abs(glm::length(primitive.normals[i]) - 1) < 0.01F, "normals are of unit length");
  }
}

}  // namespace

Registration::Registration(const Target& target) {
  registered().push_back(target);
}

const std::vector<Target>& targets() {
  return registered();
}

void require(bool holds, std::string_view property, std::source_location where) {
  if (holds) return;
  throw std::logic_error{
      fmt::format("broken property: {} ({}:{})", property, where.file_name(), where.line())};
}

void check_error(const Error& error) {
  require(!error.cause.empty() && !error.remedy.empty(), "an error has a cause and a remedy");
  const std::string message = error.message();
  require(printable(message) == message, "an error's message is safe to print");
}

void check_mesh(const Mesh& mesh) {
  for (const Primitive& primitive : mesh.primitives) {
    require(primitive.material < mesh.materials.size(), "a primitive's material exists");
    check_primitive(primitive);
  }
}

std::vector<ByteView> split_pieces(ByteView input) {
  std::vector<ByteView> pieces;
  for (std::size_t end = 0; (end = as_text(input).find(separator)) != std::string_view::npos;) {
    pieces.push_back(input.first(end));
    input = input.subspan(end + separator.size());
  }
  pieces.push_back(input);
  return pieces;
}

Bytes join_pieces(const std::vector<Bytes>& pieces) {
  Bytes input;
  ByteWriter out{input};
  for (const Bytes& piece : pieces) {
    if (&piece != pieces.data()) out.append(as_bytes(separator));
    out.append(piece);
  }
  return input;
}

std::filesystem::path scratch_path(std::string_view name) {
  static const test::TempFolder folder;
  return folder / name;
}

std::filesystem::path as_file(ByteView content) {
  std::filesystem::path path = scratch_path("input");
  std::ofstream file{path, std::ios::binary};
  require((file << as_text(content)).flush().good(), "the scratch folder has room");
  return path;
}

}  // namespace repnet::fuzz
