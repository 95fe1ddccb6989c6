#include "delivery/exercise.hpp"

#include <fmt/format.h>

#include "repnet/mesh_codec.hpp"
#include "support/ballast.hpp"
#include "support/expect.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

/// Each is of its own type. All share the toy tank's blobs, and some share others.
const std::vector<Representation>& model_pool() {
  static const std::vector pool{
      ballasted_tank({}, "1.1.222.1.1.0.0"),
      ballasted_tank({{1'432, 1}, {1'433, 2}, {9'000, 3}}, "1.1.222.1.2.0.0"),
      ballasted_tank({{9'000, 3}, {25'000, 4}}, "1.1.222.2.1.0.0"),
      ballasted_tank({{25'000, 4}, {40'000, 5}}, "1.1.225.1.1.0.0"),
      ballasted_tank({{300, 6}, {3'000, 7}, {40'000, 5}}, "1.2.225.1.1.0.0"),
      ballasted_tank({{270'000, 8}}, "1.3.225.1.1.0.0")};
  return pool;
}

int site_count_for(std::uint32_t seed) {
  if (seed % 10 == 0) return 20;
  return seed % 10 <= 6 ? 1 : 2 + static_cast<int>(seed / 10 % 4);
}

/// Beacons never stop, and answers by type are renewed for as long as the entity lives.
bool is_chatter(const lan::Payload& payload) {
  if (const auto* request = std::get_if<lan::Request>(&payload))
    return std::holds_alternative<Checksum>(request->subject);
  return !std::holds_alternative<lan::Beacon>(payload) &&
         !std::holds_alternative<lan::GatewayBeacon>(payload) &&
         !std::holds_alternative<lan::TypeAnswer>(payload);
}

std::optional<lan::Payload> request_in(ByteView datagram) {
  const std::optional<dis::Pdu> pdu = dis::PduReader{datagram}.next();
  const auto* action = pdu ? std::get_if<dis::ActionRequest>(&pdu->body) : nullptr;
  if (action == nullptr) return std::nullopt;
  return lan::decode_request(*action->datums.find(dis::Numbering{}.request_datum), {});
}

}  // namespace

Exercise::Exercise(std::uint32_t seed)
    : lan_{seed}, site_count_{site_count_for(seed)}, sites_{lan_, site_count_} {
  place_programs();
  if (site_count_ > 1) lay_links();
  tap_traffic();
}

void Exercise::place_programs() {
  const auto add = [this](auto& slots, std::string_view kind) -> auto& {
    auto& slot = slots.emplace_back();
    slot.site = lan_.one_of(site_count_);
    slot.folder = folder_ / fmt::format("{}{}", kind, slots.size());
    return slot;
  };
  std::vector<Representation> unused = model_pool();
  for (int left = 1 + lan_.one_of(3); left > 0; --left) {
    const auto chosen = unused.begin() + lan_.one_of(unused.size());
    models_.push_back(*chosen);
    unused.erase(chosen);
  }
  // There may be more hosts than models, and then two of them have the same one.
  const auto host_count = static_cast<std::uint16_t>(models_.size() + lan_.one_of(2));
  for (std::uint16_t number = 1; number <= host_count; ++number) {
    add(hosts_, "host");
    const Representation& model = models_[number % models_.size()];
    vehicles_.push_back({{number, 1, 1}, model});
    if (lan_.happens(0.2)) vehicles_.push_back({{number, 1, 2}, model, true});
  }
  for (int left = lan_.one_of(3); left > 0; --left) {
    const Store store = must(Store::open(add(servers_, "server").folder));
    if (lan_.happens(0.3)) must(store.put_representation(models_[0]));
  }
  for (int left = 1 + lan_.one_of(6); left > 0; --left) {
    add(clients_, "client").fetches_everything = lan_.happens(0.7);
  }
}

void Exercise::lay_links() {
  const auto join = [this](int one, int other) {
    if (one == other || std::ranges::count(links_, std::pair{one, other}) > 0) return;
    links_.emplace_back(one, other);
    sites_.join(one, other,
                {.bits_per_second = 256'000.0 * (1 + lan_.one_of(4)), .delay = lan_.up_to(150ms)});
  };
  // A tree, and then some more links that close rings.
  for (int site = 1; site < site_count_; ++site) join(lan_.one_of(site), site);
  for (int left = lan_.one_of(1 + site_count_ / 2); left > 0; --left) {
    const int site = 1 + lan_.one_of(site_count_ - 1);
    join(lan_.one_of(site), site);
  }
  for (int left = lan_.one_of(3); left > 0; --left) sites_.add_gateway(lan_.one_of(site_count_));
  links_ = sites_.links();
  sites_.start_all();

  std::vector<Store> stores;
  stores.reserve(sites_.gateway_count());
  for (int one = 0; one < sites_.gateway_count(); ++one) stores.push_back(sites_.store(one));
  audit_.emplace(lan_, std::move(stores), models_);
  lan_.on_write = [this](int site) {
    for (int one = 0; one < sites_.gateway_count(); ++one) {
      if (sites_.lan_of(one) == site) audit_->on_write(one);
    }
  };
}

void Exercise::tap_traffic() {
  lan_.tamper = [this](lan::Port port, Bytes& datagram) {
    if (port == lan::Port::dis) {
      const std::optional<lan::Payload> request = request_in(datagram);
      lan_chatter_ += request && is_chatter(*request) ? 1 : 0;
      return;
    }
    lan::Message message = lan::decode_message(datagram).value();
    lan_chatter_ += is_chatter(message.payload) ? 1 : 0;
    auto* symbol = std::get_if<lan::Symbol>(&message.payload);
    if (symbol == nullptr || !lan_.happens(forgery_)) return;
    Bytes forged = to_bytes(symbol->bytes);
    forged[lan_.one_of(forged.size())] ^= 1;
    symbol->bytes = forged;
    lan::encode(message, datagram);
  };
  sites_.tamper = [this](int from, int to, Bytes& bytes) {
    const gateway::Packet packet = gateway::decode_packet(bytes).value();
    audit_->on_packet(from, to, packet);
    const bool is_chunk =
        !packet.frames.empty() && std::holds_alternative<gateway::Chunk>(packet.frames.back());
    if (is_chunk && lan_.happens(forgery_)) bytes.back() ^= 1;
  };
}

void Exercise::start(ProgramSlot<VirtualHost>& host) {
  const auto position = std::ranges::find(hosts_, host.folder, &ProgramSlot<VirtualHost>::folder);
  const auto number = static_cast<std::uint16_t>(1 + position - hosts_.begin());
  host.program.emplace(sites_.at(host.site), number);
  for (const Vehicle& vehicle : vehicles_) {
    if (vehicle.id.site != number) continue;
    EntityReport& report = host.program->show(vehicle.model, vehicle.id.entity);
    if (vehicle.is_legacy) report.checksum.reset();
  }
}

void Exercise::start(ProgramSlot<VirtualServer>& server) {
  server.program.emplace(sites_.at(server.site), must(Store::open(server.folder)));
}

void Exercise::start(ProgramSlot<VirtualClient>& client) {
  client.program.emplace(
      sites_.at(client.site),
      ClientOptions{.cache = client.folder, .fetch_everything = client.fetches_everything});
}

template <class Kind>
void Exercise::disrupt(std::deque<ProgramSlot<Kind>>& slots) {
  if (slots.empty()) return;
  ProgramSlot<Kind>& slot = slots[lan_.one_of(slots.size())];
  if (!slot.program) return start(slot);
  if (lan_.happens(0.5)) {
    slot.program->station().island = lan_.one_of(3);
    return;
  }
  if constexpr (std::is_same_v<Kind, VirtualClient>) expect_right_drawables(*slot.program);
  slot.program.reset();
}

void Exercise::inject_fault() {
  const int fault = lan_.one_of(links_.empty() ? 5 : 9);
  if (fault == 0) disrupt(hosts_);
  if (fault == 1) disrupt(servers_);
  if (fault == 2) disrupt(clients_);
  if (fault == 3) {
    lan_.faults = {.loss = 0.1 * lan_.one_of(5),
                   .duplication = 0.1 * lan_.one_of(2),
                   .corruption = 0.02 * lan_.one_of(2),
                   .jitter = 5ms * lan_.one_of(3),
                   .bursts = 0.01 * lan_.one_of(3),
                   .disk_jitter = 20ms * lan_.one_of(3)};
    forgery_ = lan_.happens(0.3) ? 0.03 : 0;
  }
  if (fault == 4) narrow_a_port();
  if (fault == 5) disrupt_gateway();
  if (fault > 5) disrupt_link();
}

void Exercise::narrow_a_port() {
  std::optional<VirtualClient>& client = clients_[lan_.one_of(clients_.size())].program;
  if (!client) return;
  constexpr std::array<std::size_t, 4> mtus{1500, 1450, 1280, 1000};
  if (lan_.happens(0.5)) {
    client->station().path_mtu = mtus[lan_.one_of(mtus.size())];
  } else {
    client->station().port_bits_per_second = 1e6 * (1 + lan_.one_of(4));
  }
}

void Exercise::disrupt_gateway() {
  // As often as not it is one of a pair.
  const int standbys = sites_.gateway_count() - site_count_;
  int site = lan_.one_of(sites_.gateway_count());
  if (standbys > 0 && lan_.happens(0.5)) {
    site = site_count_ + lan_.one_of(standbys);
    if (lan_.happens(0.5)) site = sites_.lan_of(site);
  }
  if (lan_.happens(0.15)) {
    sites_.station(site).island = lan_.one_of(2);
    return;
  }
  if (dead_gateways_.insert(site).second) sites_.stop(site);
  if (lan_.happens(0.7)) {
    sites_.start(site);
    dead_gateways_.erase(site);
  }
}

void Exercise::disrupt_link() {
  auto [from, to] = links_[lan_.one_of(links_.size())];
  if (lan_.happens(0.5)) std::swap(from, to);
  Wire& wire = sites_.wire(from, to);
  if (lan_.happens(0.35)) {  // A new route.
    constexpr std::array<std::size_t, 4> mtus{1500, 1396, 1280, 1000};
    wire.delay = lan_.up_to(250ms);
    wire.mtu = mtus[lan_.one_of(mtus.size())];
    return;
  }
  wire.loss = 0.05 * lan_.one_of(5);
  wire.jitter = 50ms * lan_.one_of(3);
  wire.duplication = 0.1 * lan_.one_of(2);
  wire.is_cut = lan_.happens(0.3);  // One way only, as often as not.
  if (lan_.happens(0.5)) sites_.set_cut(from, to, wire.is_cut);
}

void Exercise::run_with_faults() {
  for (int i = 0; i < 8; ++i) inject_fault();
  const auto start_most = [this](auto& slots) {
    for (auto& slot : slots) {
      if (!slot.program && lan_.happens(0.7)) start(slot);
    }
  };
  start_most(servers_);
  start_most(clients_);
  start_most(hosts_);
  // Blows fall thickest at first, while transfers are under way.
  const int faults = 10 + lan_.one_of(30);
  for (int i = 1; i <= faults; ++i) {
    lan_.run_for(lan_.up_to(i * (links_.empty() ? 15ms : 60ms)));
    inject_fault();
  }
}

void Exercise::heal() {
  lan_.faults = {};
  forgery_ = 0;
  for (const auto& [one, other] : links_) {
    for (Wire* wire : {&sites_.wire(one, other), &sites_.wire(other, one)}) {
      wire->loss = wire->duplication = 0;
      wire->is_cut = false;
    }
  }
  for (const int site : std::exchange(dead_gateways_, {})) sites_.start(site);
  for (int one = 0; audit_ && one < sites_.gateway_count(); ++one) sites_.station(one).island = 0;
  const auto restore = [this](auto& slots) {
    for (auto& slot : slots) {
      if (!slot.program) start(slot);
      slot.program->station().island = 0;
    }
  };
  restore(hosts_);
  restore(servers_);
  restore(clients_);
}

void Exercise::abandon() {
  for (auto& host : hosts_) host.program.reset();
  for (auto& client : clients_) client.program.reset();
}

std::string Exercise::unmet_want(ProgramSlot<VirtualClient>& client) const {
  for (const Vehicle& vehicle : vehicles_) {
    const Checksum checksum = vehicle.model.checksum();
    const Entity* entity = client.program->find(vehicle.id);
    const Drawable* shown = entity != nullptr ? entity->drawable.get() : nullptr;
    if (shown != nullptr && shown->level == 0 && shown->root.checksum() == checksum &&
        (!client.fetches_everything || client.program->has_whole(checksum))) {
      continue;
    }
    return fmt::format("{} at site {} lacks {} for {}, which is at site {}",
                       client.folder.filename().string(), client.site, to_string(checksum),
                       to_string(vehicle.id), hosts_[vehicle.id.site - 1].site);
  }
  return {};
}

std::string Exercise::unmet_want_after(Duration patience) {
  const Time deadline = lan_.now() + patience;
  for (ProgramSlot<VirtualClient>& client : clients_) {
    while (!unmet_want(client).empty()) {
      if (lan_.now() >= deadline) return unmet_want(client);
      lan_.run_for(500ms);
    }
  }
  return {};
}

bool Exercise::falls_quiet_within(Duration patience) {
  const auto chatter = [this] { return lan_chatter_ + (audit_ ? audit_->model_frames() : 0); };
  const Time deadline = lan_.now() + patience;
  for (Time quiet_since = lan_.now(); lan_.now() - quiet_since < 32s;) {
    const std::uint64_t before = chatter();
    lan_.run_for(1s);
    if (chatter() != before) quiet_since = lan_.now();
    if (quiet_since > deadline) return false;
  }
  return true;
}

void Exercise::expect_right_drawables(VirtualClient& client) const {
  for (const DrawableChanged& changed : client.seen<DrawableChanged>()) {
    const Drawable& drawable = *changed.drawable;
    const auto original =
        std::ranges::find(models_, drawable.root.checksum(), &Representation::checksum);
    ASSERT_NE(original, models_.end());
    const Vehicle& vehicle = *std::ranges::find(vehicles_, changed.id, &Vehicle::id);
    EXPECT_EQ(original->checksum() != vehicle.model.checksum(), changed.stand_in);
    EXPECT_TRUE(std::ranges::equal(drawable.root.json().bytes(), original->root.json().bytes()));
    const Level& level = original->description().states[drawable.state].levels[drawable.level];
    const Mesh mesh = must(decode_mesh(original->blob(level.mesh).bytes()));
    EXPECT_TRUE(std::ranges::equal(drawable.model.mesh->primitives, mesh.primitives, {},
                                   &Primitive::positions, &Primitive::positions));
  }
}

void Exercise::expect_only_right_bytes() {
  std::map<std::string, std::string_view> originals;
  for (const Representation& model : models_) {
    originals[model.root.json().digest().hex()] = as_text(model.root.json().bytes());
    for (const Blob& blob : model.blobs) originals[blob.digest().hex()] = as_text(blob.bytes());
  }
  std::vector<Store> stores;
  stores.reserve(sites_.gateway_count() + servers_.size() + clients_.size());
  for (int one = 0; one < sites_.gateway_count(); ++one) stores.push_back(sites_.store(one));
  for (const auto& server : servers_) stores.push_back(must(Store::open(server.folder)));
  for (auto& client : clients_) {
    const Store& cache = stores.emplace_back(must(Store::open(client.folder)));
    if (!client.program) continue;
    expect_right_drawables(*client.program);
    for (const auto& complete : client.program->seen<RepresentationComplete>()) {
      EXPECT_TRUE(cache.get_representation(complete.root.checksum()));
    }
  }
  for (const Store& store : stores) {
    for (const auto& file :
         std::filesystem::directory_iterator{store.blob_path({}).parent_path()}) {
      EXPECT_TRUE(read_text(file) == originals[file.path().filename()]) << file;
    }
  }
}

}  // namespace repnet::test
