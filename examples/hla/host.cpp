// A host federate. Its one vehicle drives north, turns its turret, fires and is damaged.

#include <cmath>
#include <numbers>
#include <repnet/dis/geodesy.hpp>
#include <repnet/publisher.hpp>
#include <repnet/rep_file.hpp>

#include "program.hpp"

namespace example {
namespace {

namespace dis = repnet::dis;
namespace rpr = repnet::rpr;

constexpr double step_s = 0.02;
constexpr double reload_s = 4;

void simulate(repnet::EntityReport& vehicle, double seconds) {
  constexpr double speed = 10;         // m/s
  constexpr float turret_rate = 0.2F;  // rad/s
  static const dis::Pose start = dis::to_pose({51.2, -1.9, 100}, {});
  const glm::dvec3 velocity = dis::body_to_world(start.orientation)[0] * speed;
  vehicle.motion = {
      {start.position + velocity * seconds, start.orientation}, dis::DeadReckoning::fpw, velocity};

  const double azimuth = std::remainder(turret_rate * seconds, 2 * std::numbers::pi);
  vehicle.parts = {{repnet::part_class::primary_turret, repnet::Metric::azimuth,
                    static_cast<float>(azimuth), turret_rate}};

  vehicle.appearance = repnet::appearance::power_plant_on;
  if (seconds > 3) {
    vehicle.appearance |=
        seconds < 12 ? repnet::appearance::slight_damage : repnet::appearance::moderate_damage;
  }
}

/// The round hits the ground ahead at once, to keep the example short.
void shoot(Federate& federate, const std::string& object, const dis::Pose& from,
           std::uint16_t number, const Bytes& tag) {
  constexpr float range_m = 500;
  const glm::vec3 ahead = dis::body_to_world(from.orientation)[0];
  const rpr::ShotNames names{.shooter = object, .issuer = object};
  dis::Shot shot{.event = {.entity = number},
                 .munition = {.type = {2, 2, 225, 2, 13}, .quantity = 1},
                 .position = from.position,
                 .velocity = ahead * 1500.0F};
  federate.send(rpr::weapon_fire_class().name,
                rpr::encode_fire({{.shot = shot, .range_m = range_m}, names}), tag);

  constexpr std::uint8_t ground_impact = 3;
  shot.position += ahead * range_m;
  federate.send(rpr::munition_detonation_class().name,
                rpr::encode_detonation({{.shot = shot, .result = ground_impact}, names}), tag);
}

void run(const Names& arguments) {
  const auto log = [](repnet::Severity, std::string_view line) { std::cerr << line << '\n'; };
  auto publisher = must(repnet::Publisher::open({.network = network_on(arguments[0]), .log = log}));
  const repnet::Representation model = must(repnet::read_rep(arguments[3]));
  const std::vector<repnet::EntityType>& types = model.description().entity_types;
  repnet::EntityReport vehicle{.id = publisher.id(1),
                               .type = types.empty() ? repnet::EntityType{1, 1} : types.front(),
                               .checksum = publisher.publish(model),
                               .marking = "HLA1"};

  Federate federate{arguments[1], arguments[2], "host", {arguments.begin() + 4, arguments.end()}};
  const rpr::FomClass& object_class = rpr::class_of(vehicle.type);
  federate.publish_objects(object_class.name, object_class.members);
  for (const rpr::FomClass& one : {rpr::weapon_fire_class(), rpr::munition_detonation_class()})
    federate.publish_interactions(one.name, one.members);
  const std::string object = federate.register_object(object_class.name);
  std::cout << to_string(vehicle.id) << " is " << object << ", a " << object_class.name << '\n';

  const repnet::Time start = repnet::Clock::now();
  for (int shots = 0; is_stopping == 0;) {
    repnet::Attributes which = repnet::Attributes::due;
    for (const Callback& callback : federate.evoke(step_s)) {
      if (callback.kind != Callback::Kind::provide) continue;
      std::cout << "answering a late joiner\n";
      which = repnet::Attributes::all;
    }

    const repnet::Time now = repnet::Clock::now();
    const double seconds = repnet::to_seconds(now - start);
    const Bytes tag = rpr::encode_tag(dis::relative_timestamp(now));
    simulate(vehicle, seconds);
    const rpr::Values attributes = must(publisher.attributes_for(vehicle, which, now));
    if (!attributes.empty()) federate.update(object, attributes, tag);
    if (seconds >= (shots + 1) * reload_s)
      shoot(federate, object, vehicle.motion.pose, static_cast<std::uint16_t>(++shots), tag);
  }
}

}  // namespace
}  // namespace example

int main(int argc, char* argv[]) {
  if (argc < 5) {
    std::cerr << "usage: hla_host INTERFACE RTI_SETTINGS FEDERATION MODEL.rep [FOM_MODULE...]\n";
    return 2;
  }
  return example::run_until_stopped(example::run, {argv + 1, argv + argc});
}
