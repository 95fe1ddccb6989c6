#include "repnet/rpr/objects.hpp"

#include "repnet/appearance_fields.hpp"
#include "repnet/try.hpp"
#include "rpr/fields.hpp"

namespace repnet::rpr {
namespace {

constexpr std::string_view physical_entity = "HLAobjectRoot.BaseEntity.PhysicalEntity";

/// Each as what follows PhysicalEntity's name.
constexpr auto subclasses = std::to_array<std::string_view>(
    {"", ".Platform", ".Platform.Aircraft", ".Platform.AmphibiousVehicle",
     ".Platform.GroundVehicle", ".Platform.MultiDomainPlatform", ".Platform.Spacecraft",
     ".Platform.SubmersibleVessel", ".Platform.SurfaceVessel", ".Lifeform", ".Lifeform.Human",
     ".Lifeform.NonHuman", ".CulturalFeature", ".Munition", ".Expendables", ".Radio", ".Sensor",
     ".Supplies"});

std::string_view subclass_of(const EntityType& type) {
  constexpr auto by_domain = std::to_array<std::string_view>(
      {".Platform", ".Platform.GroundVehicle", ".Platform.Aircraft", ".Platform.SurfaceVessel",
       ".Platform.SubmersibleVessel", ".Platform.Spacecraft"});
  constexpr auto by_kind = std::to_array<std::string_view>(
      {"", ".Platform", ".Munition", ".Lifeform.NonHuman", "", ".CulturalFeature", ".Supplies",
       ".Radio", ".Expendables", ".Sensor"});
  if (type.kind == 1 && type.domain < by_domain.size()) return by_domain.at(type.domain);
  if (type.is_person()) return ".Lifeform.Human";
  return type.kind < by_kind.size() ? by_kind.at(type.kind) : "";
}

/// An attribute that stands for one field of the appearance word.
struct AppearanceRow {
  std::string_view subclass;  ///< That declares it.
  std::string_view attribute;
  /// The field's names in appearance_fields.hpp, of which a type has at most one.
  std::array<std::string_view, 4> fields;
  std::uint8_t largest = 1;  ///< A boolean is one byte, and an enumeration is four.
};

/// 0 is plain paint, and n is camouflage of type n - 1, so this one sets a second field too.
constexpr AppearanceRow camouflage_row{"", "CamouflageType", {"camouflage_paint"}, 4};

constexpr auto appearance_rows = std::to_array<AppearanceRow>({
    camouflage_row,
    {"", "DamageState", {"damage"}, 3},
    {"", "EngineSmokeOn", {"engine_smoke"}},
    {"", "FirePowerDisabled", {"firepower_kill"}},
    {"", "FlamesPresent", {"flaming"}},
    {"", "Immobilized", {"mobility_kill"}},
    {"", "IsConcealed", {"concealed"}},
    {"", "PowerPlantOn", {"running"}},
    {"", "SmokePlumePresent", {"smoking"}},
    {"", "TentDeployed", {"tent"}},
    {"", "TrailingEffectsCode", {"dust", "contrail", "wake", "trail"}, 3},
    {".Platform", "AfterburnerOn", {"afterburner"}},
    {".Platform", "AntiCollisionLightsOn", {"anti_collision_lights"}},
    {".Platform", "BlackOutBrakeLightsOn", {"blackout_brake_lights"}},
    {".Platform", "BlackOutLightsOn", {"blackout_lights"}},
    {".Platform", "BrakeLightsOn", {"brake_lights"}},
    {".Platform", "FormationLightsOn", {"formation_lights"}},
    {".Platform", "HatchState", {"hatch", "canopy"}, 7},
    {".Platform", "HeadLightsOn", {"head_lights"}},
    {".Platform", "InteriorLightsOn", {"interior_lights"}},
    {".Platform", "LandingLightsOn", {"landing_lights"}},
    {".Platform", "LauncherRaised", {"launcher"}},
    {".Platform", "NavigationLightsOn", {"navigation_lights"}},
    {".Platform", "RampDeployed", {"ramp"}},
    {".Platform", "RunningLightsOn", {"running_lights"}},
    {".Platform", "SpotLightsOn", {"spot_lights"}},
    {".Platform", "TailLightsOn", {"tail_lights"}},
    {".Lifeform", "ComplianceState", {"compliance"}, 15},
    {".Lifeform", "FlashLightsOn", {"flashlight"}},
    {".Lifeform", "PrimaryWeaponState", {"weapon_1"}, 3},
    {".Lifeform", "SecondaryWeaponState", {"weapon_2"}, 3},
    {".Lifeform", "StanceCode", {"posture"}, 15},
    {".CulturalFeature", "ExternalLightsOn", {"outside_lights"}},
    {".CulturalFeature", "InternalHeatSourceOn", {"heated_inside"}},
    {".CulturalFeature", "InternalLightsOn", {"interior_lights"}},
    {".Munition", "LauncherFlashPresent", {"launch_flash"}},
    {".Sensor", "AntennaRaised", {"antenna"}},
    {".Sensor", "BlackoutLightsOn", {"blackout_lights"}},
    {".Sensor", "InteriorLightsOn", {"interior_lights"}},
    {".Sensor", "LightsOn", {"lights"}},
    {".Sensor", "MissionKill", {"mission_kill"}},
});

/// 0 if the type has none of these fields.
std::uint32_t field_mask(const EntityType& type, std::span<const std::string_view> names) {
  const std::vector<appearance::Field>& fields = appearance::fields_of(type);
  const auto found = std::ranges::find_first_of(fields, names, {}, &appearance::Field::name);
  return found != fields.end() ? found->mask : 0;
}

std::uint32_t camouflage_type_mask(const EntityType& type) {
  return field_mask(type, std::array{std::string_view{"camouflage_type"}});
}

std::uint32_t into_field(std::uint32_t number, std::uint32_t mask) {
  return mask == 0 ? 0 : number << std::countr_zero(mask) & mask;
}

std::uint32_t out_of_field(std::uint32_t bits, std::uint32_t mask) {
  return (bits & mask) >> std::countr_zero(mask);
}

void add_appearance(const EntityType& type, std::uint32_t bits, Values& values) {
  for (const AppearanceRow& row : appearance_rows) {
    const std::uint32_t mask = field_mask(type, row.fields);
    if (mask == 0 || !subclass_of(type).starts_with(row.subclass)) continue;
    std::uint32_t number = out_of_field(bits, mask);
    if (row.attribute == camouflage_row.attribute && number != 0) {
      // Aircraft and ships have no type of camouflage, so theirs is the last, "generic".
      const std::uint32_t type_mask = camouflage_type_mask(type);
      number = type_mask != 0 ? 1 + out_of_field(bits, type_mask) : row.largest;
    }
    values.emplace(row.attribute, row.largest == 1 ? encode_field(static_cast<std::uint8_t>(number))
                                                   : encode_field(number));
  }
}

FomClass make_class(std::string_view subclass) {
  FomClass made{fmt::format("{}{}", physical_entity, subclass),
                {"EntityType", "EntityIdentifier", "Spatial", "AlternateEntityType",
                 "ArticulatedParametersArray", "ForceIdentifier", "Marking"}};
  for (const AppearanceRow& row : appearance_rows) {
    if (subclass.starts_with(row.subclass)) made.members.emplace_back(row.attribute);
  }
  return made;
}

}  // namespace

const std::vector<FomClass>& object_classes() {
  static const auto classes = [] {
    std::vector<FomClass> all(subclasses.size());
    std::ranges::transform(subclasses, all.begin(), make_class);
    return all;
  }();
  return classes;
}

const FomClass& class_of(const EntityType& type) {
  return object_classes().at(std::ranges::find(subclasses, subclass_of(type)) - subclasses.begin());
}

Values encode_attributes(const PhysicalEntity& entity) {
  const bool is_frozen = (entity.appearance & appearance::frozen) != 0;
  Values values{{"EntityType", encode_entity_type(entity.type)},
                {"EntityIdentifier", encode_entity_id(entity.id)},
                {"Spatial", encode_spatial({entity.motion, is_frozen})},
                {"AlternateEntityType", encode_entity_type(entity.alternative_type)},
                {"ArticulatedParametersArray", encode_parameters(entity.parameters)},
                {"ForceIdentifier", encode_field(entity.force)},
                {"Marking", encode_marking(entity.marking)}};
  add_appearance(entity.type, entity.appearance, values);
  return values;
}

Result<> AppearanceAttributes::take(std::string_view attribute, ByteView value) {
  const auto* row = std::ranges::find(appearance_rows, attribute, &AppearanceRow::attribute);
  if (row == appearance_rows.end()) return {};
  std::uint32_t number = 0;
  if (row->largest == 1) {
    REPNET_TRY(number, decode_field<std::uint8_t>(value));
  } else {
    REPNET_TRY(number, decode_field<std::uint32_t>(value));
  }
  if (number > row->largest)
    return malformed_value(fmt::format("it is {}, and can be at most {}", number, row->largest));
  numbers_.resize(appearance_rows.size());
  numbers_[row - appearance_rows.begin()] = static_cast<std::uint8_t>(number);
  return {};
}

std::uint32_t AppearanceAttributes::bits_for(const EntityType& type) const {
  std::uint32_t bits = 0;
  for (std::size_t i = 0; i < numbers_.size(); ++i) {
    const std::uint32_t number = numbers_[i];
    if (number == 0) continue;
    const AppearanceRow& row = appearance_rows.at(i);
    const std::uint32_t mask = field_mask(type, row.fields);
    bits |= row.attribute == camouflage_row.attribute
                ? mask | into_field(number - 1, camouflage_type_mask(type))
                : into_field(number, mask);
  }
  return bits;
}

}  // namespace repnet::rpr
