#include "fuzz/script.hpp"

#include <isa-l/crc.h>

#include <cmath>

#include "delivery/virtual_server.hpp"
#include "fuzz/seed_models.hpp"
#include "gateway_node.hpp"
#include "repnet/byte_io.hpp"
#include "support/expect.hpp"

namespace repnet::fuzz {
namespace {

using namespace std::chrono_literals;
using test::must;
using test::VirtualLan;

/// A pause is this times the square of its byte, which reaches 13 s and so most timeouts.
constexpr Duration pause_unit = 200us;
constexpr Duration longest_script = 70s;
constexpr std::size_t crc_bytes = 4;
constexpr std::size_t largest_unfragmented = 1472;
/// The listener joins the network first, which also gives it the same ID every time.
constexpr Address listeners_address{0x0A000001};

Endpoint peer_of(Way way) {
  return {Address::loopback(), static_cast<std::uint16_t>(way)};
}

bool is_gateway(Listener listener) {
  return listener >= Listener::empty_gateway;
}

Store fresh_store(std::string_view name, bool is_stocked) {
  std::filesystem::remove_all(scratch_path(name));
  Store store = must(Store::open(scratch_path(name)));
  if (is_stocked) must(store.put_representation(furnished_tank()));
  return store;
}

/// A station that only reports what it hears.
class Tap final : public test::Program, public lan::Machine {
 public:
  using Hear = std::function<void(Way, Address source, ByteView)>;
  Tap(VirtualLan& lan, Hear hear) : Program{lan}, hear_{std::move(hear)} { station().run(this); }

 private:
  void on_datagram(lan::Port port, const Endpoint& source, ByteView datagram,
                   Time /*now*/) override {
    hear_(port == lan::Port::dis ? Way::dis : Way::transfer, source.address, datagram);
  }
  void on_send_failures(std::size_t /*count*/) override {}
  Time advance(Time /*now*/) override { return never; }

  Hear hear_;
};

class VirtualGateway : public test::Program {
 public:
  VirtualGateway(VirtualLan& lan, const Store& store, gateway::GatewayNode::SendToPeer send)
      : Program{lan},
        node{station(),
             test::inputs_for(lan, store),
             {.peers = {peer_of(Way::link)}},
             std::move(send)} {
    station().run(&node);
  }

  void receive(Way way, ByteView packet) {
    station().post([this, way, bytes = to_bytes(packet)](Time now) {
      node.on_packet(peer_of(way), bytes, now);
    });
  }

  gateway::GatewayNode node;
};

/// The programs at one site, at most one of each.
struct Site {
  void add(VirtualLan& lan, Listener program) {
    if (program == Listener::client) {
      client.emplace(lan, ClientOptions{.fetch_everything = true, .limits = small_limits});
    } else if (program == Listener::choosy_client) {
      client.emplace(lan, ClientOptions{.limits = small_limits, .senses = {true, true, true}});
      client->look_from({{}, {.sensor = Sensor::infrared, .max_range_m = 1e4}});
    } else if (program == Listener::host) {
      host.emplace(lan).show(furnished_tank()).channels = {{3, 1.5F}};
    } else if (program == Listener::server) {
      if (!store) store = fresh_store(name, false);
      server.emplace(lan, *store);
    } else {
      store = fresh_store(name, program == Listener::stocked_gateway);
      gateway.emplace(lan, *store,
                      [this](const LinkAddress&, ByteView packet) { to_peer(packet); });
    }
  }

  std::string name;
  std::function<void(ByteView)> to_peer;
  std::optional<Store> store;
  std::optional<test::VirtualClient> client;
  std::optional<test::VirtualHost> host;
  std::optional<test::VirtualServer> server;
  std::optional<VirtualGateway> gateway;
};

void check_sent(Way way, ByteView datagram, Listener listener) {
  if (way == Way::transfer) {
    require(datagram.size() <= largest_unfragmented && lan::decode_message(datagram),
            "what is sent on the transfer port fits a datagram and can be read");
  } else if (!is_gateway(listener)) {  // A gateway relays even what it cannot read.
    require(dis::PduReader{datagram}.next().has_value(), "the DIS that is sent can be read");
  }
}

void check_shown(test::VirtualClient& client, Time now) {
  for (const EntityAnnounced& announced : client.seen<EntityAnnounced>()) {
    const Entity* entity = client.find(announced.id);
    if (entity == nullptr) continue;
    const dis::Pose pose = entity->pose_at(now);
    for (int axis = 0; axis < 3; ++axis) {
      require(std::isfinite(pose.position[axis]) && std::isfinite(pose.orientation[axis]),
              "a pose is finite");
    }
    std::vector<glm::mat4> transforms;
    entity->pose_parts_at(now, furnished_tank().description(), transforms);
  }
  for (const DrawableChanged& changed : client.seen<DrawableChanged>()) {
    require(changed.drawable->root.checksum() == furnished_tank().checksum(),
            "no altered model is drawn");
    check_mesh(*changed.drawable->model.mesh);
  }
}

}  // namespace

Script Script::parse(ByteView input) {
  constexpr unsigned listeners = static_cast<unsigned>(Listener::stocked_gateway) + 1;
  constexpr unsigned ways = static_cast<unsigned>(Way::other_link) + 1;
  const std::vector<ByteView> pieces = split_pieces(input);
  Script script{static_cast<Listener>(ByteReader{pieces[0]}.read<std::uint8_t>() % listeners)};
  for (const ByteView piece : std::span{pieces}.subspan(1)) {
    ByteReader in{piece};
    const auto way = static_cast<Way>(in.read<std::uint8_t>() % ways);
    const int root = in.read<std::uint8_t>();
    Bytes datagram = to_bytes(in.rest());
    if (way == Way::transfer) {
      const auto crc = ~crc32_iscsi(datagram.data(), static_cast<int>(datagram.size()), ~0U);
      ByteWriter{datagram}.write<std::uint32_t>(crc);
      datagram.shrink_to_fit();  // So that reading beyond its end is a finding.
    }
    script.steps.push_back({way, pause_unit * root * root, std::move(datagram)});
  }
  return script;
}

Bytes Script::encode() const {
  std::vector<Bytes> pieces{{static_cast<std::uint8_t>(listener)}};
  for (const Step& step : steps) {
    ByteWriter out{pieces.emplace_back()};
    out.write(step.way);
    out.write(static_cast<std::uint8_t>(std::ceil(std::sqrt(step.pause / pause_unit))));
    out.append(ByteView{step.datagram}.first(step.datagram.size() -
                                             (step.way == Way::transfer ? crc_bytes : 0)));
  }
  return join_pieces(pieces);
}

Outcome play(const Script& script) {
  VirtualLan lan;
  Site site{"played", [](ByteView packet) {
              require(gateway::decode_packet(packet).has_value(),
                      "a packet that is sent can be read");
            }};
  site.add(lan, script.listener);
  Tap player{lan, [&](Way way, Address, ByteView sent) { check_sent(way, sent, script.listener); }};

  const Time end = lan.now() + longest_script;
  for (const Step& step : script.steps) {
    lan.run_for(std::min(step.pause, end - lan.now()));
    if (step.way < Way::link) {
      player.station().send(step.way == Way::dis ? lan::Port::dis : lan::Port::transfer,
                            step.datagram);
    } else if (site.gateway) {
      site.gateway->receive(step.way, step.datagram);
    }
  }
  lan.run_for(150ms);

  if (site.store) require(must(site.store->audit()).faults.empty(), "the store stays sound");
  if (site.host) return {site.host->traffic()};
  if (site.server) return {site.server->traffic()};
  if (site.client) {
    check_shown(*site.client, lan.now());
    return {site.client->traffic()};
  }
  const GatewayStatus status = site.gateway->node.status(lan.now());
  const LinkStatus& link = status.links.front();
  return {site.gateway->node.traffic(),
          link.sent.models + (status.blobs_fetched > 0 ? link.received.models : 0)};
}

Script record(Listener listener) {
  VirtualLan lan;
  Script script{listener};
  Time last = lan.now();
  const auto note = [&](Way way, ByteView datagram) {
    script.steps.push_back({way, lan.now() - std::exchange(last, lan.now()), to_bytes(datagram)});
  };
  Site near{"near"};
  Site far{"far"};
  near.add(lan, listener);
  const Tap tap{lan, [&](Way way, Address source, ByteView datagram) {
                  const bool is_lost = way == Way::transfer && !lan::decode_message(datagram);
                  if (source != listeners_address && !is_lost) note(way, datagram);
                }};
  lan.tamper = [symbols = 0](lan::Port port, Bytes& datagram) mutable {
    const auto message = port == lan::Port::transfer ? lan::decode_message(datagram) : std::nullopt;
    const bool is_symbol = message && std::holds_alternative<lan::Symbol>(message->payload);
    if (is_symbol && ++symbols % 7 == 1) datagram.back() ^= 1;
  };

  const auto add = [&](Site& site, Listener program) {
    lan.site = &site == &far ? 1 : 0;
    site.add(lan, program);
  };
  if (is_gateway(listener)) {
    near.to_peer = [&](ByteView packet) { far.gateway->receive(Way::link, packet); };
    far.to_peer = [&](ByteView packet) {
      note(Way::link, packet);
      near.gateway->receive(Way::link, packet);
    };
    add(near, Listener::server);
    add(far,
        listener == Listener::empty_gateway ? Listener::stocked_gateway : Listener::empty_gateway);
    add(far, Listener::server);
  }
  Site& hosts = listener == Listener::empty_gateway ? far : near;
  Site& clients = listener == Listener::stocked_gateway ? far : near;
  if (!hosts.host) add(hosts, Listener::host);
  if (!clients.client) add(clients, Listener::client);
  // Another simulator's vehicle, which gets its model by type.
  hosts.host->announce({.id = {1, 1, 2}, .type = {1, 1, 222, 1, 9, 9, 0}});
  lan.run_for(is_gateway(listener) ? 1500ms : 400ms);
  return script;
}

}  // namespace repnet::fuzz
