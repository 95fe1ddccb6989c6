#pragma once

#include "repnet/detail/observations.hpp"

namespace repnet::doctor {

/// Recognises DIS and repnet's transfers in any datagram, and keeps a bounded set of what it saw.
class Sightings {
 public:
  explicit Sightings(Sighting::Means means) : means_{means} {}

  void note(const lan::Tap::Datagram& datagram);
  void add_to(Observations& seen) const;

 private:
  void insert(const lan::Tap::Datagram& datagram, std::uint8_t exercise, Sighting::Content content);

  Sighting::Means means_;
  std::set<Sighting> sightings_;
  bool is_partial_ = false;
};

}  // namespace repnet::doctor
