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

  /// If only images change, the result shares the level's own mesh.
  Result<Model> build(const Decode& decode, const Limits& limits = {}) const;

 private:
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
