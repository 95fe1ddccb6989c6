#pragma once

#include <cstdint>
#include <glm/mat3x2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace repnet {

/// A surface, in glTF's terms: its colour is `colour` times the vertex colour times the texture.
///
/// The fields up to `two_sided` are a whole, plain look, which is all that a simple renderer needs.
/// Where a map varies one of them, that field holds its median. Where glass transmits light, they
/// describe blending instead. docs/materials.md has the rules for drawing the rest.
struct Material {
  enum class Alpha : std::uint8_t { opaque, mask, blend };
  enum class Wrap : std::uint8_t { repeat, clamp, mirror };

  /// An image other than the colour's. Its channels mean what they do in glTF.
  struct Map {
    enum class Kind : std::uint8_t {
      normal,
      occlusion,
      metallic_roughness,
      emissive,
      clearcoat,
      clearcoat_roughness,
      clearcoat_normal,
      sheen_colour,
      sheen_roughness,
      transmission,
      specular,
      specular_colour,
    };
    static constexpr std::size_t kind_count = 12;

    Kind kind = Kind::normal;
    std::uint32_t slot = 0;  ///< In the list of maps beside the mesh.
    /// Multiplies the texels, in place of the material's own value. A colour uses all three, and
    /// metallic and roughness are x and y. Otherwise it is x: for a normal map, that is glTF's
    /// scale, and for occlusion its strength.
    glm::vec3 factor{1};
    std::uint32_t uv_set = 0;  ///< 0 for Primitive::uvs, and 1 for Primitive::second_uvs.
    glm::mat3x2 transform{1};  ///< The image is sampled at `transform * vec3(uv, 1)`.
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    bool operator==(const Map&) const = default;
  };

  /// Glass. A renderer that draws this takes the last two in place of `alpha` and `colour.a`.
  struct Transmission {
    float factor = 1;
    Alpha alpha = Alpha::opaque;
    float opacity = 1;
    bool operator==(const Transmission&) const = default;
  };

  std::string name;
  glm::vec4 colour{1};  ///< Linear.
  glm::vec3 emissive{0};
  float metallic = 0;
  float roughness = 0.8F;
  std::optional<std::uint32_t> texture;  ///< A slot in the list of images beside the mesh.
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  Alpha alpha = Alpha::opaque;
  bool two_sided = false;

  float alpha_cutoff = 0.5F;  ///< A mask is drawn where its alpha is at least this.
  bool unlit = false;
  float emissive_strength = 1;
  float ior = 1.5F;
  float specular = 1;
  glm::vec3 specular_colour{1};
  float clearcoat = 0;
  float clearcoat_roughness = 0;
  glm::vec3 sheen_colour{0};
  float sheen_roughness = 0;
  std::optional<Transmission> transmission;
  std::vector<Map> maps;  ///< At most one of each kind.
  /// While packing: bit n keeps UV set n for a livery that reads it. No blob stores this.
  std::uint8_t livery_uv_sets = 0;

  /// Null if it has none of this kind.
  [[nodiscard]] const Map* map(Map::Kind kind) const noexcept;

  /// Whether a map bends its normals. Such a map is right only with the normals it was made for.
  [[nodiscard]] bool has_normal_map() const noexcept {
    return map(Map::Kind::normal) != nullptr || map(Map::Kind::clearcoat_normal) != nullptr;
  }

  /// Whether its texture or one of its maps is placed by this set.
  [[nodiscard]] bool reads_uv_set(std::uint32_t set) const noexcept;

  /// The value that a kind of map stands in for, laid out as Map::factor is.
  [[nodiscard]] glm::vec3 value_for(Map::Kind kind) const noexcept;
  void set_value_for(Map::Kind kind, const glm::vec3& value) noexcept;

  /// Makes it glass, and turns its plain look into the blending that comes closest.
  void make_transmissive(float factor) noexcept;

  /// Takes away its shine, its glow and all maps but those of relief. With no texture, which would
  /// be replaced by a burnt one, it also turns the colour of soot.
  void char_surface();

  bool operator==(const Material&) const = default;
};

/// glTF's name for it, without "Texture": "normal", "metallicRoughness", "sheenColor", ...
[[nodiscard]] std::string_view to_string(Material::Map::Kind kind) noexcept;

/// Whether its texels are sRGB colours. Those of the other kinds are linear numbers.
[[nodiscard]] bool is_colour(Material::Map::Kind kind) noexcept;

}  // namespace repnet
