#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "repnet/model.hpp"

// How a level becomes the model that one appearance shows.
namespace repnet {

/// How a model departs from its state's default look.
struct Configuration {
  /// The appearance bits that its switches, livery and glowing surfaces read, in the terms of
  /// Description::conditions_type(). Absent if they leave the default look.
  std::optional<std::uint32_t> appearance;
  bool fallen = false;  ///< A person whose representation has no such state is laid down.

  auto operator<=>(const Configuration&) const = default;
};

/// What to draw for an entity.
struct Depiction {
  std::size_t state = 0;
  Configuration configuration;
};

/// For an entity of this type, which need not be the description's own.
[[nodiscard]] Depiction depict(const Description& description, const EntityType& type,
                               std::uint32_t appearance_bits) noexcept;

/// Lays a body with these bounds on its back, with its middle over the origin.
[[nodiscard]] glm::mat4 fallen_pose(const Bounds& bounds) noexcept;

/// The blobs that make up one level of a depiction, and what is done to them. The coarsest level
/// has its colours in its vertices, so it has no switches, livery or glow.
class Composition {
 public:
  using Decode = std::function<Result<Model>(const Level&)>;

  /// The description must outlive this. @pre The state has the level.
  Composition(const Description& description, const Depiction& depiction, std::size_t level);

  /// An infrared skin, or any other level that is drawn as it is.
  Composition(const Description& description, Level level);

  [[nodiscard]] std::vector<BlobIndex> blobs(bool with_maps = true) const;

  /// The levels that it is made of: the body, and then what is added to it.
  [[nodiscard]] std::vector<const Level*> levels() const;
  /// The blob of each of the result's texture slots, and of each of its map slots.
  [[nodiscard]] std::vector<BlobIndex> textures() const;
  [[nodiscard]] std::vector<BlobIndex> maps() const;

  /// Whether only images change, so that the result shares the body's mesh.
  [[nodiscard]] bool keeps_mesh() const noexcept;

  Result<Model> build(const Decode& decode, const Limits& limits = {}) const;
  /// The result's mesh alone, from the blobs that `read` gives.
  Result<std::shared_ptr<const Mesh>> build_mesh(const std::function<Result<Blob>(BlobIndex)>& read,
                                                 const Limits& limits = {}) const;

 private:
  [[nodiscard]] std::vector<BlobIndex> joined(std::vector<BlobIndex> Level::* images) const;
  void add_switches(std::uint32_t bits, std::size_t state);
  void put_on(const Livery& livery);

  const Description* description_;
  Level body_;
  std::vector<Level> additions_;
  std::optional<Level> livery_materials_;
  std::vector<SwitchIndex> hidden_;
  std::vector<const Light*> glowing_;
  bool is_charred_ = false;
  bool is_fallen_ = false;
};

/// Decodes a composition of the representation's own.
Result<Model> decode_composition(const Representation& representation,
                                 const Composition& composition, const Limits& limits = {});

}  // namespace repnet
