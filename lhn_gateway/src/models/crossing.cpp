#include "models/crossing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "repnet/text.hpp"

namespace repnet::gateway {
namespace {

/// A peer names its limit once a second.
constexpr Duration shortest_crossing = std::chrono::seconds{2};

std::string_view name_of(std::optional<Status::Limit> limit) {
  if (!limit) return "the link, or one beyond it";
  if (limit == Status::Limit::source) {
    return "beyond the link: the pace (--rate) of the host or server there, or a further link";
  }
  return limit == Status::Limit::stated_rate ? "the link, at the --link-rate of that peer"
                                             : "the link";
}

}  // namespace

void Crossing::sample(const LinkAddress& peer, const Link& link) {
  peer_ = peer;
  const std::optional<Status>& status = link.peer_status();
  ++limits_[status ? std::optional{status->limit} : std::nullopt];
}

std::optional<std::string> Crossing::describe(Checksum checksum, std::uint64_t lan_bits_per_second,
                                              Time now) const {
  if (bytes_ == 0 || limits_.empty() || now - started_ < shortest_crossing) return std::nullopt;
  const double rate = 8 * static_cast<double>(bytes_) / to_seconds(now - started_);
  const auto lan_rate = static_cast<double>(lan_bits_per_second);
  const auto commonest =
      std::ranges::max_element(limits_, {}, [](const auto& entry) { return entry.second; });
  return fmt::format("{} of {} came from {} at {:.3g} Mbit/s; the slowest hop is {}",
                     format_bytes(bytes_), to_string(checksum), to_string(peer_), rate / 1e6,
                     rate > lan_rate
                         ? fmt::format("this LAN, at this gateway's pace (--rate) of {:.3g} Mbit/s",
                                       lan_rate / 1e6)
                         : std::string{name_of(commonest->first)});
}

}  // namespace repnet::gateway
