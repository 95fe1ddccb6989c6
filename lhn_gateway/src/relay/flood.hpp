#pragma once

#include <bitset>

#include "link/link.hpp"

namespace repnet::gateway {

/// Gets a datagram to every site exactly once, however the links are joined.
///
/// Each gateway numbers what it sends, and passes on to its other peers whatever it has not seen
/// before. The copies that arrive, duplicates too, tell how many hops away each gateway is through
/// each peer, so routes need no messages of their own.
class Flood {
 public:
  struct Arrival {
    GatewayId origin{};
    Flooded::Content content = Flooded::Content::dis;
    Bytes bytes;
  };
  struct Route {
    Endpoint peer;
    int hops = 0;
  };

  Flood(GatewayId self, Links& links) : self_{self}, links_{links} {}

  /// @pre `bytes` fits a UDP datagram.
  void send(Flooded::Content content, ByteView bytes, Time now);

  /// Passes a piece on to the other peers, and returns the datagram that it completes.
  [[nodiscard]] std::optional<Arrival> on_piece(const Endpoint& peer, const Flooded& piece,
                                                Time now);

  /// The ways to a gateway whose first link is up, leaving out any that has fallen silent.
  [[nodiscard]] std::vector<Route> routes_to(GatewayId origin, Time now) const;

  void expire(Time now);
  [[nodiscard]] std::uint64_t duplicates() const noexcept { return duplicates_; }

 private:
  /// A piece that is this many behind the newest is taken for a duplicate.
  static constexpr std::size_t memory = 16'384;

  struct Way {
    int hops = 0;
    Time heard{};
  };
  struct Origin {
    std::uint32_t newest = 0;
    std::bitset<memory> seen;  ///< By sequence number, modulo its size.
    Time heard{};
    std::map<Endpoint, Way> ways;
    /// The pieces of unfinished datagrams, by the sequence number of each one's first.
    std::map<std::uint32_t, std::map<std::uint8_t, Bytes>> unfinished;

    [[nodiscard]] bool is_new(std::uint32_t sequence);
    [[nodiscard]] std::optional<Bytes> join(const Flooded& piece);
  };

  void forward(const Flooded& piece, std::optional<GatewayId> came_from, Time now);

  GatewayId self_;
  Links& links_;
  std::uint32_t sequence_ = 0;
  std::map<GatewayId, Origin> origins_;
  std::uint64_t duplicates_ = 0;
};

}  // namespace repnet::gateway
