// An image generator federate, which prints what it would draw.

#include <repnet/appearance_fields.hpp>
#include <repnet/client.hpp>
#include <repnet/dis/geodesy.hpp>
#include <set>

#include "program.hpp"

namespace example {
namespace {

namespace rpr = repnet::rpr;

constexpr double frame_s = 0.02;

/// A fault in one federate's values is no reason to stop drawing.
void warn_of(const repnet::Result<>& outcome) {
  if (!outcome) std::cerr << outcome.error().message() << '\n';
}

/// `awaited` is the objects that have not yet become entities.
void take(const Callback& callback, Federate& federate, repnet::Client& client,
          std::set<std::string>& awaited) {
  switch (callback.kind) {
    case Callback::Kind::discover:
      federate.request_update(callback.name);
      awaited.insert(callback.name);
      break;
    case Callback::Kind::reflect:
      warn_of(client.reflect_object(callback.name, callback.values, callback.tag));
      if (client.id_of_object(callback.name)) awaited.erase(callback.name);
      break;
    case Callback::Kind::remove:
      client.remove_object(callback.name);
      awaited.erase(callback.name);
      break;
    case Callback::Kind::interaction:
      warn_of(client.receive_interaction(callback.name, callback.values));
      break;
    case Callback::Kind::provide:
      break;
  }
}

void print(const repnet::Event& event) {
  if (const auto* changed = event.as<repnet::DrawableChanged>()) {
    const repnet::Drawable& drawable = *changed->drawable;
    std::cout << to_string(changed->id) << " is drawn as "
              << repnet::printable(drawable.description().name) << ", level " << drawable.level
              << ", " << drawable.model.mesh->triangle_count() << " triangles\n";
  } else if (const auto* fire = event.as<repnet::dis::Fire>()) {
    std::cout << to_string(fire->shot.shooter) << " fires " << to_string(fire->shot.munition.type)
              << '\n';
  } else if (const auto* burst = event.as<repnet::dis::Detonation>()) {
    std::cout << "event " << to_string(burst->shot.event) << " detonates\n";
  } else if (const auto* removed = event.as<repnet::EntityRemoved>()) {
    std::cout << to_string(removed->id) << " has gone\n";
  } else if (const auto* missing = event.as<repnet::Unavailable>()) {
    warn_of(missing->reason);
  } else if (const auto* warning = event.as<repnet::Warning>()) {
    warn_of(warning->error);
  }
}

void print(const repnet::Entity& entity, repnet::Time now) {
  const repnet::dis::Geodetic place = repnet::dis::to_geodetic(entity.pose_at(now).position);
  std::cout << to_string(entity.id) << " is at " << std::to_string(place.latitude_deg) << ", "
            << std::to_string(place.longitude_deg);
  for (const repnet::PartValue& part : entity.parts) {
    if (part.dis_class == repnet::part_class::primary_turret &&
        part.metric == repnet::Metric::azimuth)
      std::cout << "; turret " << part.value + part.rate * repnet::to_seconds(now - entity.updated);
  }
  if (const auto* damage = repnet::appearance::find_field(entity.type, "damage"))
    std::cout << "; damage " << damage->value_in(entity.appearance).name;
  std::cout << '\n';
}

void run(const Names& arguments) {
  auto client = must(repnet::Client::open({.network = network_on(arguments[0])}));
  Federate federate{arguments[1], arguments[2], "image generator", {}};
  for (const rpr::FomClass& one : rpr::object_classes())
    federate.subscribe_to_objects(one.name, one.members);
  for (const rpr::FomClass& one : {rpr::weapon_fire_class(), rpr::munition_detonation_class()})
    federate.subscribe_to_interactions(one.name, one.members);

  std::set<std::string> awaited;
  repnet::Time last_second = repnet::Clock::now();
  while (is_stopping == 0) {
    for (const Callback& callback : federate.evoke(frame_s))
      take(callback, federate, client, awaited);
    for (const repnet::Event& event : client.poll()) print(event);

    const repnet::Time now = repnet::Clock::now();
    if (now - last_second < std::chrono::seconds{1}) continue;
    last_second = now;
    for (const repnet::Entity& entity : client.entities()) print(entity, now);
    // Answers come by best effort, so one may have been lost.
    for (const std::string& object : awaited) federate.request_update(object);
  }
}

}  // namespace
}  // namespace example

int main(int argc, char* argv[]) {
  if (argc != 4) {
    std::cerr << "usage: hla_image_generator INTERFACE RTI_SETTINGS FEDERATION\n";
    return 2;
  }
  return example::run_until_stopped(example::run, {argv + 1, argv + argc});
}
