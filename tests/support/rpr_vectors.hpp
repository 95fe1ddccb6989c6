#pragma once

// Values of the RPR FOM 2.0. The layouts are those that Open LVC's Disco writes, over Pitch's
// encoders. Disco has no warfare interactions, so their parameters are as the FOM lists them.

#include <stdexcept>

#include "repnet/rpr/datatypes.hpp"

namespace repnet::test {

/// Spaces are passed over.
inline Bytes hex(std::string digits) {
  std::erase(digits, ' ');
  Bytes bytes(digits.size() / 2);
  if (!from_hex(digits, bytes)) throw std::invalid_argument{digits};
  return bytes;
}

/// At (6378137, 2, -3), not frozen, with the angles (0.5, -0.25, 1).
inline const std::string spatial_pose =
    "415854a640000000 4000000000000000 c008000000000000 00000000 3f000000be8000003f800000";
inline const std::string spatial_velocity = "000000004120000000000000";      ///< (0, 10, 0)
inline const std::string spatial_acceleration = "3f8000000000000000000000";  ///< (1, 0, 0)
inline const std::string spatial_turning = "00000000000000003e000000";       ///< (0, 0, 0.125)

/// The turret's azimuth at 0.5, the checksum fc79e24c7972c5d3, and channel 0 at 350.
inline const std::string tank_parameters =
    "01000000 00000000 00001000 0000000b 3f000000"
    "01000000 00000000 00003800 00000005 4b7c79e2"
    "01000000 00000000 00003800 00000007 4a98f2e4"
    "01000000 00000000 00003800 00000009 4745d300"
    "01000000 00000000 00003820 00000005 43af0000";

/// The friendly tank 1:2:3, "TANK1", whose appearance is 00428039.
inline rpr::Values tank_attributes() {
  return {{"EntityType", hex("010100e101010300")},
          {"EntityIdentifier", hex("000100020003")},
          {"Spatial", hex("0400000000000000" + spatial_pose + spatial_velocity +
                          spatial_acceleration + spatial_turning)},
          {"ForceIdentifier", hex("01")},
          {"Marking", hex("0154414e4b31000000000000")},
          {"ArticulatedParametersArray", hex(tank_parameters)},
          {"DamageState", hex("00000003")},
          {"CamouflageType", hex("00000002")},
          {"SmokePlumePresent", hex("01")},
          {"FlamesPresent", hex("01")},
          {"PowerPlantOn", hex("01")}};
}

/// What event 7 of the object "T1" has, as a WeaponFire and as a MunitionDetonation.
inline rpr::Values shot_parameters(rpr::Values own) {
  own.insert({{"EventIdentifier", hex("0007543100")},
              {"FiringObjectIdentifier", hex("543100")},
              {"TargetObjectIdentifier", hex("00")},
              {"MunitionObjectIdentifier", hex("00")},
              {"MunitionType", hex("020200e1020d0000")},
              {"WarheadType", hex("03e8")},
              {"FuseType", hex("0064")},
              {"QuantityFired", hex("0001")},
              {"RateOfFire", hex("0008")}});
  return own;
}

inline const std::string shot_location = "415854a640000000 0000000000000000 0000000000000000";

inline rpr::Values fire_parameters() {
  return shot_parameters({{"FiringLocation", hex(shot_location)},
                          {"InitialVelocityVector", hex("0000000044bb800000000000")},
                          {"FireControlSolutionRange", hex("44fa0000")},
                          {"FireMissionIndex", hex("00000000")}});
}

inline rpr::Values detonation_parameters() {
  return shot_parameters({{"DetonationLocation", hex(shot_location)},
                          {"FinalVelocityVector", hex("0000000044bb800000000000")},
                          {"RelativeDetonationLocation", hex("3f80000000000000bf800000")},
                          {"DetonationResultCode", hex("03")},
                          {"ArticulatedPartData", {}}});
}

}  // namespace repnet::test
