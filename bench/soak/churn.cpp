// A host of 10,000 vehicles of 100 types. Each second one type goes, and a new one takes its place.

#include <thread>

#include "common/kit.hpp"
#include "repnet/publisher.hpp"
#include "repnet/try.hpp"

namespace repnet::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t type_count = 100;
constexpr std::uint32_t entities_per_type = 100;
/// Entity numbers come round again after this many types.
constexpr std::uint32_t numbering_period = 600;
constexpr Duration step = 10ms;

struct Company {
  Checksum checksum;
  std::vector<EntityReport> vehicles;
};

/// One vehicle in ten sends no checksum, and is matched by its type.
Result<Company> raise(Publisher& host, std::uint32_t number) {
  REPNET_TRY(const Representation model, make_model({.number = number, .texture_side = 128}));
  Company company{host.publish(model)};
  for (std::uint32_t i = 1; i <= entities_per_type; ++i) {
    const auto entity =
        static_cast<std::uint16_t>(number % numbering_period * entities_per_type + i);
    company.vehicles.push_back(
        {.id = host.id(entity),
         .type = model.description().entity_types.front(),
         .checksum = i % 10 == 0 ? std::nullopt : std::optional{company.checksum},
         .motion = {.velocity = {0.01F, 0, 0}}});
  }
  return company;
}

/// Half of them are withdrawn, and the others just fall silent.
void disband(Publisher& host, const Company& company) {
  for (const EntityReport& vehicle : company.vehicles) {
    if (vehicle.id.entity % 2 == 0) host.remove(vehicle.id);
  }
  host.withdraw(company.checksum);
}

Result<bool> churn(Arguments arguments) {
  NetworkOptions network;
  REPNET_TRY(network.dis, Endpoint::parse(arguments[0]));
  REPNET_TRY(network.transfer, Endpoint::parse(arguments[1]));
  REPNET_TRY(Publisher host, Publisher::open({.network = network}));
  std::vector<Company> companies(type_count);
  std::uint32_t raised = 0;
  const Time start = Clock::now();
  for (std::uint32_t tick = 0; step * tick < 1s * std::stoi(arguments[2]); ++tick) {
    std::this_thread::sleep_until(start + step * tick);
    if (tick % (raised < type_count ? 100ms / step : 1s / step) == 0) {
      Company& company = companies[raised % type_count];
      disband(host, company);
      REPNET_TRY(company, raise(host, ++raised));
    }
    for (const EntityReport& vehicle : companies[tick % type_count].vehicles)
      REPNET_CHECK(host.update(vehicle));
  }
  return true;
}

}  // namespace
}  // namespace repnet::bench

int main(int argc, char** argv) {
  return repnet::bench::run(argc, argv, "churn DIS TRANSFER SECONDS", repnet::bench::churn);
}
