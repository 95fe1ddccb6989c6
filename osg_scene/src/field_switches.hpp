#pragma once

#include <functional>
#include <map>
#include <osg/Node>
#include <osgSim/MultiSwitch>

#include "repnet/appearance_fields.hpp"
#include "repnet/description.hpp"
#include "repnet/scene/selection.hpp"

namespace repnet::scene {

/// The appearance bits that these conditions read.
[[nodiscard]] std::uint32_t bits_read(std::span<const Condition> conditions);

/// Whether the vehicle's switches, liveries and lights are simple enough to be written as switch
/// nodes, whose number doubles with each bit that one condition reads.
[[nodiscard]] bool fits_switches(const Description& description);

/// Whether a graph of this selection has a switch for each field, and not just one look.
[[nodiscard]] bool follows_fields(const Description& description, const Selection& selection);

/// Makes switch nodes that each follow one field of the appearance: mask n is for the value n. A
/// choice that reads several fields is a switch within a switch.
class FieldSwitches {
 public:
  /// What to show for an appearance, or null. The same outcome must be the same node.
  using Show = std::function<Result<osg::Node*>(std::uint32_t appearance_bits)>;

  /// With `is_fixed` it makes no switch, and every choice is the one at rest.
  FieldSwitches(const EntityType& type, bool is_fixed) : type_{type}, is_fixed_{is_fixed} {}

  /// A node that shows what `show` gives for any setting of the bits under `mask`, and starts at
  /// rest. It lives as long as this does.
  Result<osg::Node*> choose(std::uint32_t mask, const Show& show);

  /// Shows `node` while a condition holds.
  Result<osg::Node*> show_when(std::span<const Condition> when, osg::Node* node);

 private:
  Result<osg::Node*> choose(std::span<const appearance::Field> fields, std::uint32_t bits,
                            const Show& show);

  EntityType type_;
  bool is_fixed_;
  /// By the field's mask, and the node for each of its values.
  std::map<std::pair<std::uint32_t, std::vector<osg::Node*>>, osg::ref_ptr<osgSim::MultiSwitch>>
      switches_;
};

}  // namespace repnet::scene
