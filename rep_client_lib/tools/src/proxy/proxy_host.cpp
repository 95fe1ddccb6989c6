#include "repnet/detail/proxy_host.hpp"

#include "proxy/proxy_node.hpp"
#include "publisher/upstream_pusher.hpp"
#include "repnet/detail/catching.hpp"
#include "repnet/detail/option_name.hpp"
#include "repnet/lan/guest_driver.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

/// Fills in the default filter, and checks that the model has what the options need.
Result<> fit_to_model(ProxyOptions& options, const Description& description) {
  if (options.entities.empty()) {
    for (const EntityType& type : description.entity_types) options.entities.add_type(type);
  }
  if (options.entities.empty()) {
    return Error{
        .cause = "the model has no entity type to pick entities by",
        .remedy = "pick them with " + option_name("type") + " or " + option_name("entity")};
  }
  if (options.weather && publisher::HeatTracker::zones_of(description).empty()) {
    return Error{.cause = "the model has no infrared zone with a channel, so no heat can be sent",
                 .remedy = "give it a [[zone]] in vehicle.toml, or leave out " +
                           option_name("heat") + ": clients then work out its heat from its speed"};
  }
  return {};
}

}  // namespace

struct ProxyHost::State {
  State(std::unique_ptr<lan::Driver> opened, const StreamedRepresentation& model,
        const ProxyOptions& options)
      : driver{std::move(opened)},
        node{*driver, {driver->network(), options.publisher.limits}, model, options} {
    driver->start(node);
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  ~State() {
    // Without memory to say it, the tags lapse.
    static_cast<void>(catching([this] { driver->post([this](Time now) { node.stop(now); }); }));
    driver->stop();
  }

  std::unique_ptr<lan::Driver> driver;
  publisher::ProxyNode node;
  std::optional<publisher::UpstreamPusher> pusher;
};

ProxyHost::ProxyHost(std::unique_ptr<State> state) : state_{std::move(state)} {}
ProxyHost::ProxyHost(ProxyHost&&) noexcept = default;
ProxyHost& ProxyHost::operator=(ProxyHost&&) noexcept = default;
ProxyHost::~ProxyHost() = default;

Result<ProxyHost> ProxyHost::open(const StreamedRepresentation& model, ProxyOptions options) {
  REPNET_CHECK(fit_to_model(options, model.description()));
  const PublisherOptions& publishing = options.publisher;
  std::optional<Registry> registry;
  if (!publishing.upstream.url.empty()) {
    REPNET_TRY(registry, Registry::open(publishing.upstream, publishing.limits));
  }
  REPNET_TRY(std::unique_ptr<lan::Driver> driver, lan::open_guest_driver(publishing.network));
  auto state = std::make_unique<State>(std::move(driver), model, options);
  if (registry) state->pusher.emplace(std::move(*registry), publishing.log).add(model);
  return ProxyHost{std::move(state)};
}

std::size_t ProxyHost::entities() const {
  return state_->driver->call([&node = state_->node](Time) { return node.entities(); });
}

Traffic ProxyHost::traffic() const {
  return state_->driver->call([&node = state_->node](Time) { return node.traffic(); });
}

const NetworkOptions& ProxyHost::network() const noexcept {
  return state_->driver->network();
}

}  // namespace repnet
