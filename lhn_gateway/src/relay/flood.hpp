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
    LinkAddress peer;
    int hops = 0;
  };

  Flood(GatewayId self, Links& links) : self_{self}, links_{links} {}

  /// @pre `bytes` fits a UDP datagram.
  void send(Flooded::Content content, ByteView bytes, Time now);

  /// Passes a piece on to the other peers, and returns the datagram that it completes.
  [[nodiscard]] std::optional<Arrival> on_piece(const LinkAddress& peer, const Flooded& piece,
                                                Time now);

  /// The ways to a gateway whose first link is up, leaving out any that has fallen silent.
  [[nodiscard]] std::vector<Route> routes_to(GatewayId origin, Time now) const;

  /// A standby sends nothing and takes nothing.
  void set_standby(bool is_standby) noexcept { is_standby_ = is_standby; }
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
    std::map<LinkAddress, Way> ways;
    /// By the sequence number of each datagram's first piece.
    lan::PieceJoiner<std::uint32_t> pieces{16};

    [[nodiscard]] bool is_new(std::uint32_t sequence);
  };

  void forward(const Flooded& piece, std::optional<GatewayId> came_from, Time now);

  GatewayId self_;
  Links& links_;
  bool is_standby_ = false;
  std::uint32_t sequence_ = 0;
  std::map<GatewayId, Origin> origins_;
  std::uint64_t duplicates_ = 0;
};

}  // namespace repnet::gateway
