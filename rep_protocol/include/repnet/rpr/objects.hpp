#pragma once

// The RPR FOM's physical entities: their classes, and the attributes that repnet reads and writes.

#include "repnet/rpr/datatypes.hpp"

namespace repnet::rpr {

/// An object class or an interaction class.
struct FomClass {
  std::string name;  ///< In full, as in "HLAinteractionRoot.WeaponFire".
  /// The attributes or parameters that repnet uses, with those that the class inherits.
  std::vector<std::string> members;
};

/// PhysicalEntity and every class below it. An image generator subscribes to them all.
[[nodiscard]] const std::vector<FomClass>& object_classes();

/// The one of object_classes() in which a host registers an entity of this type.
[[nodiscard]] const FomClass& class_of(const EntityType& type);

struct PhysicalEntity {
  dis::EntityId id;
  EntityType type;
  EntityType alternative_type;
  std::uint8_t force = 0;
  std::string marking;
  std::uint32_t appearance = 0;  ///< The bits that have no attribute are lost.
  dis::Motion motion;
  ParameterArray parameters;
};

/// Each attribute of class_of(`entity.type`), but for those that mean nothing in its domain.
[[nodiscard]] Values encode_attributes(const PhysicalEntity& entity);

/// The attributes that stand for DIS's appearance word. Which bits each of them sets depends on the
/// entity's type, which may come later than they do.
class AppearanceAttributes {
 public:
  /// Keeps the value, unless it fails or the attribute is of another sort.
  Result<> take(std::string_view attribute, ByteView value);

  /// The frozen bit is not among them, since Spatial has that.
  [[nodiscard]] std::uint32_t bits_for(const EntityType& type) const;

 private:
  std::vector<std::uint8_t> numbers_;
};

}  // namespace repnet::rpr
