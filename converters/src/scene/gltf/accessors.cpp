#include "scene/gltf/accessors.hpp"

#include <draco/compression/decode.h>

#include <cstring>
#include <numeric>

namespace repnet::convert::gltf_file {
namespace {

/// One of glTF's types of number.
struct Component {
  std::size_t code;
  std::size_t bytes;
  double unit;  ///< What stands for 1 when it is normalised.
  double (*read)(const std::uint8_t*);
};

template <class T>
constexpr Component component(std::size_t code) {
  const auto read = [](const std::uint8_t* bytes) {
    T value{};
    std::memcpy(&value, bytes, sizeof value);
    return static_cast<double>(value);
  };
  return {code, sizeof(T), std::is_integral_v<T> ? double{std::numeric_limits<T>::max()} : 1, read};
}

const Component& component_of(const Json& json) {
  static constexpr std::array all{component<std::int8_t>(5120),   component<std::uint8_t>(5121),
                                  component<std::int16_t>(5122),  component<std::uint16_t>(5123),
                                  component<std::uint32_t>(5125), component<float>(5126)};
  const auto* found = std::ranges::find(all, whole(json.at("componentType")), &Component::code);
  require(found != all.end(), "an accessor has an unknown component type");
  return *found;
}

std::size_t width_of(const Json& accessor) {
  const std::map<std::string, std::size_t> widths{
      {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
  const auto found = widths.find(text(accessor, "type"));
  require(found != widths.end(), "an accessor has a type that does not suit its use");
  return found->second;
}

Column zeros(std::size_t count, std::size_t width, const Limits& limits) {
  or_throw(
      limits.check(&Limits::decoded_bytes, count * width * sizeof(float), "an accessor's size"));
  return {width, std::vector<double>(count * width)};
}

/// `place` has a "bufferView", and perhaps a "byteOffset".
Column read_rows(Document& document, const Json& place, const Component& type, std::size_t count,
                 std::size_t width) {
  const ByteView bytes = document.view(place.at("bufferView"));
  const std::size_t row_bytes = width * type.bytes;
  const std::size_t stated =
      whole(document.row("bufferViews", place.at("bufferView")), "byteStride", 0);
  const std::size_t stride = stated == 0 ? row_bytes : stated;
  const std::size_t offset = whole(place, "byteOffset", 0);
  require(count == 0 || offset + (count - 1) * stride + row_bytes <= bytes.size(),
          "an accessor runs past the end of its buffer view");
  Column column = zeros(count, width, document.limits());
  for (std::size_t i = 0; i < column.values.size(); ++i) {
    column.values[i] = type.read(&bytes[offset + i / width * stride + i % width * type.bytes]);
  }
  return column;
}

void normalise(Column& column, const Json& accessor) {
  if (member(accessor, "normalized") != true) return;
  const double unit = component_of(accessor).unit;
  for (double& value : column.values) value = std::max(value / unit, -1.0);
}

void read_draco(Document& document, const Json& primitive, const Json& json, Vertices& out) {
  const ByteView coded = document.view(json.at("bufferView"));
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(coded.data()), coded.size());
  auto decoded = draco::Decoder{}.DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) throw Failure{invalid("Draco says: " + decoded.status().error_msg_string())};
  draco::Mesh& mesh = *decoded.value();
  for (draco::FaceIndex face{0}; face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh.face(face)) out.indices.push_back(corner.value());
  }
  for (const auto& item : json.at("attributes").items()) {
    const Json& index = member(primitive.at("attributes"), item.key());
    if (index.is_null()) continue;
    const Json& accessor = document.row("accessors", index);
    const int id = mesh.GetAttributeIdByUniqueId(static_cast<std::uint32_t>(whole(item.value())));
    require(id >= 0, "its Draco data lacks an attribute");
    draco::PointAttribute& attribute = *mesh.attribute(id);
    attribute.set_normalized(false);  // That is for the accessor to say.
    Column column = zeros(mesh.num_points(), width_of(accessor), document.limits());
    for (draco::PointIndex point{0}; point < mesh.num_points(); ++point) {
      attribute.ConvertValue(attribute.mapped_index(point), static_cast<std::int8_t>(column.width),
                             &column.values[point.value() * column.width]);
    }
    normalise(column, accessor);
    out.attributes[item.key()] = std::move(column);
  }
}

}  // namespace

glm::dvec4 Column::at(std::size_t row, glm::dvec4 rest) const {
  for (std::size_t i = 0; i < std::min<std::size_t>(width, 4); ++i)
    rest[static_cast<int>(i)] = values[row * width + i];
  return rest;
}

Column read_accessor(Document& document, const Json& index) {
  const Json& accessor = document.row("accessors", index);
  const Component& type = component_of(accessor);
  const std::size_t count = whole(accessor.at("count"));
  const std::size_t width = width_of(accessor);
  Column column = accessor.contains("bufferView")
                      ? read_rows(document, accessor, type, count, width)
                      : zeros(count, width, document.limits());
  if (const Json& sparse = member(accessor, "sparse"); !sparse.is_null()) {
    const std::size_t changes = whole(sparse.at("count"));
    const Json& indices = sparse.at("indices");
    const Column places = read_rows(document, indices, component_of(indices), changes, 1);
    const Column values = read_rows(document, sparse.at("values"), type, changes, width);
    for (std::size_t i = 0; i < changes; ++i) {
      const double place = places.values[i];
      require(place >= 0 && place < static_cast<double>(count), "a sparse index is out of range");
      std::copy_n(&values.values[i * width], width,
                  &column.values[static_cast<std::size_t>(place) * width]);
    }
  }
  normalise(column, accessor);
  return column;
}

const Column* Vertices::find(const std::string& name) const {
  const auto found = attributes.find(name);
  return found == attributes.end() ? nullptr : &found->second;
}

Vertices read_vertices(Document& document, const Json& primitive) {
  Vertices out;
  const Json& draco = extension(primitive, "KHR_draco_mesh_compression");
  if (!draco.is_null()) read_draco(document, primitive, draco, out);
  for (const auto& item : primitive.at("attributes").items()) {
    const bool is_needed = item.key() != "TANGENT" && !item.key().starts_with('_');
    if (is_needed && !out.attributes.contains(item.key()))
      out.attributes[item.key()] = read_accessor(document, item.value());
  }
  const std::size_t count = out.attributes.at("POSITION").size();
  for (const auto& [name, column] : out.attributes) {
    require(column.size() == count, "the attributes of a primitive differ in length");
  }
  const std::string_view out_of_range = "a face names a vertex that does not exist";
  if (!draco.is_null()) {
    require(out.indices.empty() || std::ranges::max(out.indices) < count, out_of_range);
  } else if (primitive.contains("indices")) {
    for (const double index : read_accessor(document, primitive.at("indices")).values) {
      require(index >= 0 && index < static_cast<double>(count), out_of_range);
      out.indices.push_back(static_cast<std::uint32_t>(index));
    }
  } else {
    out.indices.resize(count);
    std::iota(out.indices.begin(), out.indices.end(), 0);
  }
  return out;
}

}  // namespace repnet::convert::gltf_file
