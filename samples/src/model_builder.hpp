#pragma once

#include <functional>
#include <map>
#include <string>

#include "paint.hpp"
#include "repnet/model.hpp"
#include "repnet/plain_glb.hpp"

namespace repnet::samples {

enum class Paint : std::uint32_t {};

/// The UV of a point on a face with this normal.
using Projection = std::function<vec2(vec3 point, vec3 normal)>;

/// Tiles each face from the nearest of the three axes.
[[nodiscard]] Projection tiled(float tile_m);

/// Gathers painted shapes into a model. Shapes are placed in the vehicle's axes, not the part's.
class ModelBuilder {
 public:
  /// Paint of one sRGB colour, given as 0xRRGGBB.
  Paint plain(std::string name, std::uint32_t colour, float roughness = 0.8F, float opacity = 1);
  Paint textured(std::string name, Image image, Projection projection);
  /// Gives textured paint a map, which is placed as its texture is but `repeats` times as often.
  void add_map(Paint paint, Material::Map::Kind kind, Image image, float repeats);

  /// Starts a node, to which the shapes that follow belong. Those before any node are the hull's.
  PartIndex start(std::string name, vec3 pivot, std::optional<PartIndex> parent = {});

  void add(Paint paint, const Shape& shape) { add(paint, paint, shape); }
  /// Level faces get `roof`.
  void add(Paint walls, Paint roof, const Shape& shape);

  /// Where a node is at a phase of a clip, which runs from 0 to 1.
  using Choreography = std::function<Animation::Key(PartIndex node, float phase)>;

  /// A clip of these rigid nodes. With none it is of all the nodes, which are then the bones of a
  /// skin that bends where they meet. @pre Every node has been started.
  void add_clip(std::string name, float duration_s, std::vector<PartIndex> nodes,
                const Choreography& key_at);

  Result<Bytes> to_glb(std::string_view name) const;

  std::map<std::string, Image> side_images;  ///< By the names of the files that go beside it.

 private:
  struct Batch {
    Primitive primitive;
    std::map<std::array<float, 5>, std::uint32_t> vertices;
  };

  [[nodiscard]] Influence influence_at(PartIndex bone, vec3 point) const;

  GlbExtras extras_;
  std::vector<Material> materials_;
  std::vector<Projection> projections_;
  std::vector<std::shared_ptr<const Image>> images_;
  std::vector<std::shared_ptr<const Image>> maps_;
  std::vector<Part> parts_;
  std::optional<PartIndex> part_;
  std::map<std::pair<std::optional<PartIndex>, Paint>, Batch> batches_;
};

void build_tank(ModelBuilder& builder);
void build_helicopter(ModelBuilder& builder);
void build_ship(ModelBuilder& builder);
void build_jet(ModelBuilder& builder);
void build_missile(ModelBuilder& builder);
void build_soldier(ModelBuilder& builder);

}  // namespace repnet::samples
