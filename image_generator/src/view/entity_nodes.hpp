#pragma once

#include <unordered_map>

#include "entity_node.hpp"
#include "font.hpp"
#include "heat_paint.hpp"
#include "light_renderer.hpp"
#include "render_scene.hpp"
#include "repnet/ig/feed.hpp"
#include "view/drawn_entity.hpp"
#include "view/local_frame.hpp"
#include "view/shape_loader.hpp"

namespace repnet::ig {

/// A node in the scene for each entity.
class EntityNodes {
 public:
  EntityNodes(osgViewer::Viewer& viewer, osg::Group& subjects, Font marking_font);

  /// Adds and removes nodes, and gives each the best model that is ready. The entities last
  /// until the next call, or the feed's next poll().
  std::span<const DrawnEntity> gather(const Situation& situation, Band band, Time now);

  /// Places, poses and marks the nodes that are big enough to see, and adds the lights of all.
  void arrange(const LocalFrame& frame, const CameraPose& shot, const Optics& optics,
               LightRenderer& lights);

  /// Gives those nodes their temperatures, and has the imager take in the ones in the picture.
  void warm(const LocalFrame& frame, const CameraPose& shot, Imager& imager);

  /// Whether some node is about to get another model.
  [[nodiscard]] bool is_loading() const { return is_loading_; }

 private:
  /// All that a placeholder's looks depend on: kind, domain and force.
  using BoxKey = std::array<std::uint8_t, 3>;

  /// A node, and the shape that it is to get once that is loaded.
  struct ShapedNode {
    EntityNode node;
    std::shared_ptr<const LoadedShape> current;
    std::shared_ptr<const LoadedShape> coming;
  };

  struct NodeRecord : ShapedNode {
    std::map<std::uint32_t, ShapedNode> stores;  ///< By station.
    std::optional<BoxKey> box;                   ///< If that is what it shows.
    std::string marking;                         ///< As painted.
    std::uint64_t last_frame = 0;
  };

  /// Returns whether the node has taken a new shape.
  bool approach(ShapedNode& shaped, const std::shared_ptr<const Drawable>& wanted);
  void choose_stores(NodeRecord& record, const Entity& entity);
  void place_stores(NodeRecord& record, const Entity& entity);
  void choose_shape(NodeRecord& record, const Entity& entity, Band band);
  void show_box(NodeRecord& record, const Entity& entity);
  void mark(NodeRecord& record, const std::string& marking);
  void remove_absent();

  osg::Group& subjects_;
  Font marking_font_;
  ShapeLoader loader_;
  scene::ShapeBuilder small_shapes_{scene::Shading::linear};
  std::map<BoxKey, scene::Shape> boxes_;
  std::unordered_map<dis::EntityId, NodeRecord> records_;
  TextureCache masks_{osg::Texture::REPEAT};
  std::vector<DrawnEntity> drawn_entities_;
  std::vector<glm::mat4> transforms_;  ///< Scratch, as are the next two.
  std::vector<glm::mat4> bones_;
  std::vector<LitLight> lit_;
  std::uint64_t frame_number_ = 0;
  bool is_loading_ = false;
};

}  // namespace repnet::ig
