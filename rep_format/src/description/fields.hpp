#pragma once

// The JSON name of every field in a description, for the reader and the writer alike. `need`
// marks a field that must be present; `may`, one that is left out while it has its default.

#include <array>
#include <string_view>
#include <tuple>

#include "repnet/description.hpp"

namespace repnet::json_form {

template <class Owner, class Value>
struct Field {
  std::string_view name;
  Value Owner::* member;
  bool required;
};

template <class Owner, class Value>
constexpr Field<Owner, Value> need(std::string_view name, Value Owner::* member) {
  return {name, member, true};
}

template <class Owner, class Value>
constexpr Field<Owner, Value> may(std::string_view name, Value Owner::* member) {
  return {name, member, false};
}

template <class T>
inline constexpr std::nullptr_t fields = nullptr;

template <class T>
concept Record = !std::is_null_pointer_v<std::remove_const_t<decltype(fields<T>)>>;

template <>
inline constexpr auto fields<Bounds> =
    std::tuple{need("min", &Bounds::min), need("max", &Bounds::max)};

template <>
inline constexpr auto fields<Range> =
    std::tuple{need("min", &Range::min), need("max", &Range::max)};

template <>
inline constexpr auto fields<Condition> =
    std::tuple{need("mask", &Condition::mask), need("value", &Condition::value)};

template <>
inline constexpr auto fields<BlobEntry> = std::tuple{
    need("digest", &BlobEntry::digest),
    need("size", &BlobEntry::size),
    need("media_type", &BlobEntry::media_type),
    may("decoded_bytes", &BlobEntry::decoded_bytes),
    may("width", &BlobEntry::width),
    may("height", &BlobEntry::height),
};

template <>
inline constexpr auto fields<Level> = std::tuple{
    need("mesh", &Level::mesh),
    may("textures", &Level::textures),
    need("triangles", &Level::triangles),
    need("error_m", &Level::error_m),
    may("maps", &Level::maps),
    may("charred", &Level::charred),
    may("soot", &Level::soot),
};

template <>
inline constexpr auto fields<State> = std::tuple{
    need("name", &State::name),        may("when", &State::when),
    may("priority", &State::priority), may("derived", &State::derived),
    need("levels", &State::levels),    may("infrared_levels", &State::infrared_levels),
    may("fallen", &State::fallen),
};

template <>
inline constexpr auto fields<Joint::Goal> = std::tuple{
    need("when", &Joint::Goal::when),
    need("value", &Joint::Goal::value),
};

template <>
inline constexpr auto fields<Joint> = std::tuple{
    need("metric", &Joint::metric),      may("kind", &Joint::kind),
    need("axis", &Joint::axis),          may("scale", &Joint::scale),
    may("rest", &Joint::rest),           may("limits", &Joint::limits),
    may("idle_rate", &Joint::idle_rate), may("goals", &Joint::goals),
    may("travel_s", &Joint::travel_s),   may("per_metre", &Joint::per_metre),
    may("curve", &Joint::curve),         may("clip", &Joint::clip),
    may("track", &Joint::track),
};

template <>
inline constexpr auto fields<Part> = std::tuple{
    need("name", &Part::name),   may("parent", &Part::parent), may("class", &Part::dis_class),
    need("pivot", &Part::pivot), may("joints", &Part::joints), may("scroll", &Part::scroll),
};

template <>
inline constexpr auto fields<Place> = std::tuple{
    may("part", &Place::part),
    may("position", &Place::position),
    may("direction", &Place::direction),
};

template <>
inline constexpr auto fields<Channel> = std::tuple{
    need("number", &Channel::number),  need("name", &Channel::name),
    may("unit", &Channel::unit),       need("range", &Channel::range),
    may("initial", &Channel::initial), may("part", &Channel::part),
};

template <>
inline constexpr auto fields<Heating> = std::tuple{
    may("idle_k", &Heating::idle_k),     may("load_k", &Heating::load_k),
    may("motion_k", &Heating::motion_k), may("sun_k", &Heating::sun_k),
    may("shot_k", &Heating::shot_k),     may("time_constant_s", &Heating::time_constant_s),
};

template <>
inline constexpr auto fields<Zone> = std::tuple{
    need("name", &Zone::name),      need("emissivity", &Zone::emissivity),
    may("channel", &Zone::channel), may("mask", &Zone::mask),
    may("derived", &Zone::derived), may("materials", &Zone::materials),
    may("parts", &Zone::parts),     may("box", &Zone::box),
    may("heating", &Zone::heating),
};

template <>
inline constexpr auto fields<Recording> = std::tuple{
    need("blob", &Recording::blob),
    may("at", &Recording::at),
    need("level_db", &Recording::level_db),
};

template <>
inline constexpr auto fields<Sound> = std::tuple{
    need("name", &Sound::name),
    may("when", &Sound::when),
    need("loop", &Sound::loop),
    may("channel", &Sound::channel),
    need("recordings", &Sound::recordings),
    may("octaves_per_unit", &Sound::octaves_per_unit),
    may("db_per_unit", &Sound::db_per_unit),
    may("place", &Sound::place),
};

template <>
inline constexpr auto fields<Effect> = std::tuple{
    need("name", &Effect::name),
    need("kind", &Effect::kind),
    need("trigger", &Effect::trigger),
    may("munition", &Effect::munition),
    may("results", &Effect::results),
    may("when", &Effect::when),
    may("place", &Effect::place),
    may("texture", &Effect::texture),
    may("sound", &Effect::sound),
    may("colour", &Effect::colour),
    need("size_m", &Effect::size_m),
    need("duration_s", &Effect::duration_s),
    may("temperature_k", &Effect::temperature_k),
    may("derived", &Effect::derived),
};

template <>
inline constexpr auto fields<Marking> = std::tuple{
    need("place", &Marking::place),
    may("up", &Marking::up),
    need("height_m", &Marking::height_m),
    may("colour", &Marking::colour),
};

template <>
inline constexpr auto fields<Reflector> = std::tuple{
    need("material", &Reflector::material),
    may("radar", &Reflector::radar),
    may("sonar", &Reflector::sonar),
};

template <>
inline constexpr auto fields<ReflectionTable> = std::tuple{
    need("kind", &ReflectionTable::kind),
    need("frequencies_hz", &ReflectionTable::frequencies_hz),
    need("elevations_deg", &ReflectionTable::elevations_deg),
    need("azimuths", &ReflectionTable::azimuths),
    need("blob", &ReflectionTable::blob),
};

template <>
inline constexpr auto fields<Switch::Geometry> = std::tuple{
    need("states", &Switch::Geometry::states),
    need("levels", &Switch::Geometry::levels),
};

template <>
inline constexpr auto fields<Switch> = std::tuple{
    need("name", &Switch::name),
    need("when", &Switch::when),
    may("geometry", &Switch::geometry),
};

template <>
inline constexpr auto fields<Livery::Swap> = std::tuple{
    need("from", &Livery::Swap::from),
    need("to", &Livery::Swap::to),
};

template <>
inline constexpr auto fields<Livery> = std::tuple{
    need("name", &Livery::name),
    need("when", &Livery::when),
    may("images", &Livery::images),
    may("materials", &Livery::materials),
};

template <>
inline constexpr auto fields<Light> = std::tuple{
    need("name", &Light::name),
    need("when", &Light::when),
    may("place", &Light::place),
    may("colour", &Light::colour),
    may("intensity_cd", &Light::intensity_cd),
    may("cone_deg", &Light::cone_deg),
    may("size_m", &Light::size_m),
    may("beam", &Light::is_beam),
    may("covert", &Light::is_covert),
    may("period_s", &Light::period_s),
    may("flash_s", &Light::flash_s),
    may("phase_s", &Light::phase_s),
    may("materials", &Light::materials),
};

template <>
inline constexpr auto fields<Station> = std::tuple{
    need("name", &Station::name),
    need("number", &Station::number),
    may("place", &Station::place),
    may("up", &Station::up),
};

template <>
inline constexpr auto fields<Posture> = std::tuple{
    need("name", &Posture::name),
    need("clip", &Posture::clip),
    may("stride_m", &Posture::stride_m),
};

template <>
inline constexpr auto fields<Description> = std::tuple{
    need("name", &Description::name),
    may("version", &Description::version),
    may("vendor", &Description::vendor),
    may("licence", &Description::licence),
    may("entity_types", &Description::entity_types),
    need("bounds", &Description::bounds),
    need("blobs", &Description::blobs),
    need("states", &Description::states),
    may("parts", &Description::parts),
    may("channels", &Description::channels),
    may("zones", &Description::zones),
    may("sounds", &Description::sounds),
    may("effects", &Description::effects),
    may("markings", &Description::markings),
    may("reflectors", &Description::reflectors),
    may("reflection_tables", &Description::reflection_tables),
    may("switches", &Description::switches),
    may("liveries", &Description::liveries),
    may("lights", &Description::lights),
    may("stations", &Description::stations),
    may("postures", &Description::postures),
    may("bones", &Description::bones),
    may("anchor", &Description::anchor),
    may("conditions_for", &Description::conditions_for),
};

template <class Enum>
using Word = std::pair<Enum, std::string_view>;

template <class T>
inline constexpr std::nullptr_t words = nullptr;

template <class T>
concept Worded = !std::is_null_pointer_v<std::remove_const_t<decltype(words<T>)>>;

template <>
inline constexpr auto words<Metric> = std::to_array<Word<Metric>>({
    {Metric::position, "position"},
    {Metric::extension, "extension"},
    {Metric::x, "x"},
    {Metric::y, "y"},
    {Metric::z, "z"},
    {Metric::azimuth, "azimuth"},
    {Metric::elevation, "elevation"},
    {Metric::rotation, "rotation"},
});

template <>
inline constexpr auto words<Joint::Kind> =
    std::to_array<Word<Joint::Kind>>({{Joint::Kind::turn, "turn"}, {Joint::Kind::slide, "slide"}});

template <>
inline constexpr auto words<Effect::Trigger> = std::to_array<Word<Effect::Trigger>>({
    {Effect::Trigger::fire, "fire"},
    {Effect::Trigger::detonation, "detonation"},
    {Effect::Trigger::appearance, "appearance"},
});

template <>
inline constexpr auto words<ReflectionTable::Kind> = std::to_array<Word<ReflectionTable::Kind>>({
    {ReflectionTable::Kind::radar, "radar"},
    {ReflectionTable::Kind::sonar, "sonar"},
});

template <class T>
concept List = std::is_same_v<T, std::vector<typename T::value_type>>;

template <class T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;

/// Calls `visit` with each Field of T.
template <Record T, class Visit>
void for_each_field(Visit visit) {
  std::apply([&](const auto&... field) { (visit(field), ...); }, fields<T>);
}

}  // namespace repnet::json_form
