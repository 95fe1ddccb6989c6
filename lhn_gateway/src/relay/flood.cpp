#include "relay/flood.hpp"

#include <algorithm>

namespace repnet::gateway {
namespace {

using namespace std::chrono_literals;

constexpr std::uint8_t max_hops = 32;
constexpr std::size_t max_origins = 1024;
constexpr Duration origin_lifetime = 1h;
/// A way that has brought nothing for this long, while another has, is broken further on.
constexpr Duration stale_way = 3s;

}  // namespace

void Flood::send(Flooded::Content content, ByteView bytes, Time now) {
  if (is_standby_) return;
  const auto pieces = static_cast<std::uint8_t>((bytes.size() - 1) / Flooded::max_bytes + 1);
  for (std::uint8_t piece = 0; piece < pieces; ++piece) {
    const ByteView rest = bytes.subspan(piece * Flooded::max_bytes);
    forward({self_, ++sequence_, 0, content, piece, pieces,
             rest.first(std::min(rest.size(), Flooded::max_bytes))},
            std::nullopt, now);
  }
}

void Flood::forward(const Flooded& piece, std::optional<GatewayId> came_from, Time now) {
  // Behind NAT, one gateway can be at the end of two links.
  std::vector<std::optional<GatewayId>> served{came_from, piece.origin};
  for (auto& [address, link] : links_) {
    if (!link.is_relaying(now) || std::ranges::count(served, link.peer()) > 0) continue;
    served.push_back(link.peer());
    link.send(piece, now);
  }
}

std::optional<Flood::Arrival> Flood::on_piece(const LinkAddress& peer, const Flooded& piece,
                                              Time now) {
  if (is_standby_ || piece.origin == self_ || piece.piece >= piece.pieces) return std::nullopt;
  if (origins_.size() >= max_origins && !origins_.contains(piece.origin)) {
    origins_.erase(std::ranges::min_element(origins_, {},
                                            [](const auto& entry) { return entry.second.heard; }));
  }
  Origin& origin = origins_.try_emplace(piece.origin, piece.sequence).first->second;
  origin.heard = now;
  origin.ways[peer] = {piece.hops + 1, now};
  if (!origin.is_new(piece.sequence)) {
    ++duplicates_;
    return std::nullopt;
  }

  Flooded onward = piece;
  if (++onward.hops < max_hops) forward(onward, links_.at(peer).peer(), now);
  std::optional<Bytes> whole =
      origin.pieces.add(piece.sequence - piece.piece, piece.piece, piece.pieces, piece.bytes);
  if (!whole) return std::nullopt;
  return Arrival{piece.origin, piece.content, std::move(*whole)};
}

bool Flood::Origin::is_new(std::uint32_t sequence) {
  if (is_after(sequence, newest + memory)) {
    seen.reset();
    newest = sequence;
  }
  while (is_after(sequence, newest)) seen.reset(++newest % memory);
  if (newest - sequence >= memory || seen.test(sequence % memory)) return false;
  seen.set(sequence % memory);
  return true;
}

std::vector<Flood::Route> Flood::routes_to(GatewayId origin, Time now) const {
  std::vector<Route> routes;
  const auto known = origins_.find(origin);
  if (known == origins_.end()) return routes;
  for (const auto& [peer, way] : known->second.ways) {
    const auto link = links_.find(peer);
    if (link != links_.end() && link->second.is_relaying(now) &&
        known->second.heard - way.heard < stale_way) {
      routes.push_back({peer, way.hops});
    }
  }
  return routes;
}

void Flood::expire(Time now) {
  std::erase_if(origins_,
                [now](const auto& entry) { return now - entry.second.heard > origin_lifetime; });
}

}  // namespace repnet::gateway
