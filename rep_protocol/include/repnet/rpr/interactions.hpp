#pragma once

// The RPR FOM's two warfare interactions.

#include "repnet/dis/pdu.hpp"
#include "repnet/rpr/objects.hpp"

namespace repnet::rpr {

/// Where DIS has an entity's ID, an interaction has the RTI's name for the object instance, in
/// ASCII. An empty name means none.
struct ShotNames {
  std::string shooter;
  std::string target;
  std::string round;
  std::string issuer;  ///< Of the event's number. It is usually the shooter.
  bool operator==(const ShotNames&) const = default;
};

/// Of the shot's IDs, only the event's number travels: the names take the place of the rest.
template <class Kind>
struct Interaction {
  Kind event;
  ShotNames names;
  bool operator==(const Interaction&) const = default;
};
using WeaponFire = Interaction<dis::Fire>;
using MunitionDetonation = Interaction<dis::Detonation>;

[[nodiscard]] const FomClass& weapon_fire_class();
[[nodiscard]] const FomClass& munition_detonation_class();

[[nodiscard]] Values encode_fire(const WeaponFire& fire);
[[nodiscard]] Values encode_detonation(const MunitionDetonation& detonation);

/// Only the location must be given. Any other parameter that is missing is zero or empty, and
/// unknown ones are passed over. The error names the parameter.
Result<WeaponFire> decode_fire(const Values& parameters);
Result<MunitionDetonation> decode_detonation(const Values& parameters);

}  // namespace repnet::rpr
