#include "delivery/sites.hpp"

#include "support/expect.hpp"

namespace repnet::test {
namespace {

constexpr Duration longest_queue = std::chrono::milliseconds{400};

Endpoint address_of(int site) {
  return {Address::loopback(), static_cast<std::uint16_t>(site)};
}

}  // namespace

Sites::Sites(VirtualLan& lan, int count) : lan_{lan} {
  for (int site = 0; site < count; ++site) sites_.emplace_back().lan = site;
}

int Sites::add_gateway(int site) {
  const int number = gateway_count();
  sites_.emplace_back().lan = site;
  for (const auto& [ends, wire] : std::map{wires_}) {
    if (ends.first == site) join(number, ends.second, wire);
  }
  return number;
}

std::vector<std::pair<int, int>> Sites::links() const {
  std::vector<std::pair<int, int>> all;
  for (const auto& [ends, wire] : wires_) {
    if (ends.first < ends.second) all.push_back(ends);
  }
  return all;
}

void Sites::join(int one, int other, const Wire& wire) {
  wires_[{one, other}] = wires_[{other, one}] = wire;
}

void Sites::start_all(const GatewayOptions& options) {
  for (int site = 0; site < std::ssize(sites_); ++site) start(site, options);
}

void Sites::stop(int site) {
  if (sites_[site].station != nullptr) sites_[site].station->run(nullptr);
}

void Sites::start(int number, GatewayOptions options) {
  stop(number);
  Site& site = sites_[number];
  for (const auto& [ends, wire] : wires_) {
    if (ends.first == number) options.peers.push_back(address_of(ends.second));
  }
  options.server.log = [&site](Severity, std::string_view line) { (site.log += line) += '\n'; };
  site.station = &at(number).add_station();
  site.node.emplace(*site.station, inputs_for(lan_, store(number)), options,
                    [=, this](const LinkAddress& peer, ByteView packet) {
                      carry(number, peer.port(), to_bytes(packet));
                    });
  site.node->restrict_to(must(gateway::Sharing::read(options, {})));
  site.station->run(&*site.node);
}

void Sites::carry(int from, int to, Bytes packet) {
  if (tamper) tamper(from, to, packet);
  Wire& link = wire(from, to);
  const Time now = lan_.now();
  const std::size_t size = packet.size() + gateway::wire_overhead;
  link.bytes += size;
  if (link.is_cut || link.idle_at - now > longest_queue) return;
  link.idle_at = std::max(link.idle_at, now) +
                 from_seconds(8 * static_cast<double>(size) / link.bits_per_second);
  if (packet.size() + gateway::ipv4_overhead > link.mtu) return;
  if (lan_.happens(link.loss) || sites_[to].station == nullptr) return;
  for (int copies = lan_.happens(link.duplication) ? 2 : 1; copies > 0; --copies) {
    sites_[to].station->post(
        [=, this](Time arrival) {
          EXPECT_TRUE(gateway(to).on_packet(address_of(from), packet, arrival));
        },
        link.idle_at - now + link.delay + lan_.up_to(link.jitter));
  }
}

void Sites::set_cut(int one, int other, bool is_cut) {
  wire(one, other).is_cut = wire(other, one).is_cut = is_cut;
}

std::uint64_t Sites::bytes() const {
  std::uint64_t total = 0;
  for (const auto& [ends, wire] : wires_) total += wire.bytes;
  return total;
}

Store Sites::store(int site) const {
  return must(Store::open(folder_ / std::to_string(site)));
}

}  // namespace repnet::test
