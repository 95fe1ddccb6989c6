#pragma once

#include <map>

#include "repnet/lan/message.hpp"
#include "repnet/time.hpp"

namespace repnet::lan {

/// Knows how large a datagram may be, so that IP never has to fragment one.
///
/// The limit starts from the interface's MTU and the user's. A switch or a tunnel further on may
/// still drop large datagrams, so those are followed by a small one that gives their size. A
/// listener who keeps hearing only that reports it, and the limit then falls for ten minutes, to
/// fit an MTU of 1,280 and next one of 576.
class LanMtu {
 public:
  static constexpr std::size_t ip_and_udp_headers = 28;
  static constexpr std::size_t least_mtu = 576;
  static constexpr std::size_t ethernet_mtu = 1500;
  static constexpr int misses_to_report = 3;

  /// On a sender's datagrams of one size.
  enum class Verdict : std::uint8_t { arrive, doubtful, lost };
  /// How to send a datagram that is over the limit. Release 1 can take it only whole.
  struct Forms {
    bool whole = false;
    bool pieces = false;
  };

  explicit LanMtu(std::optional<std::uint16_t> stated) : stated_{stated.value_or(ethernet_mtu)} {}

  void set_interface_mtu(std::size_t mtu) noexcept { interface_ = mtu; }
  [[nodiscard]] std::size_t max_datagram_bytes(Time now) const noexcept;

  void on_request(const Request& request, Time now) noexcept;
  [[nodiscard]] Forms forms(Time now) const noexcept;

  /// Takes the size of each datagram that we send within the limit. A check may be due.
  [[nodiscard]] std::optional<SizeCheck> on_sent(std::size_t bytes, Time now) noexcept;
  void on_heard(NodeId sender, std::size_t bytes);
  [[nodiscard]] Verdict on_check(NodeId sender, const SizeCheck& check, Time now);
  /// Takes word that datagrams of this size are lost. Returns the new MTU, if that has lowered it.
  std::optional<std::size_t> on_lost(std::size_t bytes, Time now) noexcept;

 private:
  struct Peer {
    std::size_t largest = 0;  ///< Heard since its last check.
    int misses = 0;
    std::size_t passed = 0;     ///< The largest that has lately been heard,
    Time passed_at = long_ago;  ///< and when.
  };

  std::size_t stated_;
  std::size_t interface_ = ethernet_mtu;
  std::size_t path_ = ethernet_mtu;
  Time path_until_ = long_ago;

  bool has_asker_with_pieces_ = false;
  Time last_asker_without_ = long_ago;

  std::size_t unchecked_bytes_ = 0;  ///< Of the last large datagram, unless a check followed it.
  Time last_check_ = long_ago;
  std::map<NodeId, Peer> peers_;
};

}  // namespace repnet::lan
