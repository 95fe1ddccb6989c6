#pragma once

#include <map>
#include <string>

#include "link/link.hpp"

namespace repnet::gateway {

/// How fast one representation has come over a link, and which hop set that pace.
class Crossing {
 public:
  explicit Crossing(Time started) : started_{started} {}

  /// Call at even intervals while it is being pulled from this peer.
  void sample(const LinkAddress& peer, const Link& link);
  void add_blob(std::uint64_t bytes) noexcept { bytes_ += bytes; }

  /// A line for the log, unless it was too quick to tell. `lan_bits_per_second` is our own pace.
  [[nodiscard]] std::optional<std::string> describe(Checksum checksum,
                                                    std::uint64_t lan_bits_per_second,
                                                    Time now) const;

 private:
  Time started_;
  std::uint64_t bytes_ = 0;
  LinkAddress peer_;
  /// How often the peer has named each limit. Release 1 names none.
  std::map<std::optional<Status::Limit>, int> limits_;
};

}  // namespace repnet::gateway
