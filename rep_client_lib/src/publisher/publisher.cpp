#include "repnet/publisher.hpp"

#include <algorithm>
#include <thread>

#include "publisher/announcer.hpp"
#include "publisher/application_lease.hpp"
#include "publisher/host_node.hpp"
#include "publisher/local_objects.hpp"
#include "publisher/upstream_pusher.hpp"
#include "repnet/detail/catching.hpp"
#include "repnet/detail/platform/sockets.hpp"
#include "repnet/lan/driver.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

/// The default site, and the number that default applications start from.
dis::EntityId default_simulation(const PublisherOptions& options) {
  // 0 means "none", and the top two numbers are reserved.
  constexpr std::uint32_t highest_site = 0xFFFD;
  constexpr std::uint32_t highest_first_application = 0xF000;
  const Address address = options.network.interface_address;
  if (options.site) return {*options.site, 1};
  if (address.is_loopback())
    return {static_cast<std::uint16_t>(std::clamp(address.value & 0xFFFFU, 1U, highest_site)), 1};
  // With 16 bits alone, fifty hosts would clash in one exercise out of fifty.
  const std::string identity = to_string(address) + platform::network_identity(address.value);
  const std::uint64_t hash = Checksum::of(Digest::of(as_bytes(identity))).value;
  return {static_cast<std::uint16_t>(1 + hash % highest_site),
          static_cast<std::uint16_t>(1 + (hash >> 32) % highest_first_application)};
}

}  // namespace

Result<Tagging> parse_tagging(std::string_view text) {
  if (text == "records") return Tagging::records;
  if (text == "data-pdu") return Tagging::data_pdu;
  if (text == "none") return Tagging::none;
  return Error{.cause = "'" + std::string{text} + "' is not a way of tagging",
               .remedy = "give records, data-pdu or none"};
}

struct Publisher::State {
  State(std::unique_ptr<lan::Driver> opened, const PublisherOptions& options)
      : defaults{default_simulation(options)},
        lease{defaults.site, defaults.application},
        simulation{defaults.site, options.application.value_or(lease.number())},
        announcer{options},
        objects{options},
        driver{std::move(opened)},
        node{*driver,
             {driver->network(), options.limits},
             options.bits_per_second,
             simulation,
             options.log} {
    driver->start(node);
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  ~State() {
    // Without memory to say it, the entities time out.
    static_cast<void>(catching([this] {
      for (const dis::EntityId& id : announcer.announced()) remove(id);
    }));
    driver->stop();
  }

  void send(const dis::EntityId& id, bool is_live, Bytes datagram) {
    if (!driver->network().use_dis) return;
    driver->post([=, this, datagram = std::move(datagram)](Time) {
      node.set_announced(id, is_live);
      driver->send(lan::Port::dis, datagram);
    });
  }

  void send(const dis::Body& body) {
    driver->post([this, body](Time now) { node.send(body, now); });
  }

  void remove(const dis::EntityId& id) {
    node.orders().forget(id);
    given_records.erase(id);
    objects.remove(id, Clock::now());
    if (std::optional<Bytes> farewell = announcer.remove(id, Clock::now()))
      send(id, /*is_live=*/false, std::move(*farewell));
  }

  void claim(const dis::EntityId& id) {
    if (claimed.insert({id.site, id.application}).second)
      driver->post([this, id](Time) { node.claim(id); });
  }

  /// Null unless we have published the entity's model.
  [[nodiscard]] const Description* description_of(const EntityReport& entity) const {
    const auto root = entity.checksum ? roots.find(*entity.checksum) : roots.end();
    return root != roots.end() ? &root->second.description() : nullptr;
  }

  dis::EntityId defaults;
  publisher::ApplicationLease lease;
  dis::EntityId simulation;
  publisher::Announcer announcer;
  publisher::LocalObjects objects;
  std::map<Checksum, Root> roots;
  std::set<dis::EntityId> claimed;
  std::unordered_map<dis::EntityId, std::vector<dis::PartRecord>> given_records;
  std::unique_ptr<lan::Driver> driver;
  publisher::HostNode node;
  std::optional<publisher::UpstreamPusher> pusher;
};

Publisher::Publisher(std::unique_ptr<State> state) : state_{std::move(state)} {}
Publisher::Publisher(Publisher&&) noexcept = default;
Publisher& Publisher::operator=(Publisher&&) noexcept = default;
Publisher::~Publisher() = default;

Result<Publisher> Publisher::open(const PublisherOptions& options) {
  if (options.bits_per_second < 64'000 || options.heartbeat <= Duration::zero()) {
    return Error{.cause = "the rate is under 64 kbit/s, or the heartbeat is not positive",
                 .remedy = "give the rate in bits a second, such as 20M"};
  }
  return catching([&]() -> Result<Publisher> {
    REPNET_TRY(std::unique_ptr<lan::Driver> driver, lan::Driver::open(options.network));
    auto state = std::make_unique<State>(std::move(driver), options);
    if (!options.upstream.url.empty()) {
      REPNET_TRY(Registry registry, Registry::open(options.upstream, options.limits));
      state->pusher.emplace(std::move(registry), options.log);
    }
    while (!state->driver->call(
        [&node = state->node](Time now) { return node.knows_of_servers(now); })) {
      std::this_thread::sleep_for(std::chrono::milliseconds{2});
    }
    return Publisher{std::move(state)};
  });
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the signature has been released.
Checksum Publisher::publish(Representation representation) {
  return stream(StreamedRepresentation::of(representation));
}

Checksum Publisher::stream(StreamedRepresentation representation) {
  const Checksum checksum = representation.checksum();
  state_->roots.insert_or_assign(checksum, representation.root);
  if (state_->pusher) state_->pusher->add(representation);
  state_->driver->post([&node = state_->node, representation = std::move(representation)](Time) {
    node.publish(representation);
  });
  return checksum;
}

void Publisher::withdraw(Checksum checksum) {
  state_->roots.erase(checksum);
  if (state_->pusher) state_->pusher->remove(checksum);
  state_->driver->post([&node = state_->node, checksum](Time) { node.withdraw(checksum); });
}

dis::EntityId Publisher::id(std::uint16_t number) const noexcept {
  return {state_->simulation.site, state_->simulation.application, number};
}

Result<bool> Publisher::update(const EntityReport& entity, Time now) {
  REPNET_TRY(std::vector<Bytes> datagrams,
             state_->announcer.update(entity, state_->description_of(entity), now));
  state_->claim(entity.id);
  for (Bytes& datagram : datagrams) state_->send(entity.id, /*is_live=*/true, std::move(datagram));
  return !datagrams.empty();
}

void Publisher::remove(const dis::EntityId& id) {
  state_->remove(id);
}

void Publisher::send(const dis::Fire& fire) {
  state_->send(fire);
}

void Publisher::send(const dis::Detonation& detonation) {
  state_->send(detonation);
}

std::vector<dis::PartRecord> Publisher::records_for(const dis::EntityId& id, Checksum checksum,
                                                    std::span<const dis::ChannelValue> channels) {
  state_->claim(id);
  std::vector<dis::PartRecord> records =
      dis::tag_records({checksum, {channels.begin(), channels.end()}}, network().numbering);
  std::vector<dis::PartRecord>& given = state_->given_records[id];
  publisher::count_changes(records, given);
  given = records;
  return records;
}

Result<rpr::Values> Publisher::attributes_for(const EntityReport& entity, Attributes which,
                                              Time now) {
  state_->claim(entity.id);
  return state_->objects.update(entity, state_->description_of(entity), which, now);
}

std::vector<Control> Publisher::poll() {
  return state_->node.orders().poll();
}

bool Publisher::is_frozen(const dis::EntityId& id) {
  return state_->node.orders().is_frozen(id);
}

Traffic Publisher::traffic() const {
  return state_->driver->call([&node = state_->node](Time) { return node.traffic(); });
}

const NetworkOptions& Publisher::network() const noexcept {
  return state_->driver->network();
}

}  // namespace repnet
