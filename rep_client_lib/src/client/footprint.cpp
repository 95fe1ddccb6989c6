#include "client/footprint.hpp"

namespace repnet::client {

std::uint64_t total_bytes(const Footprint& footprint) {
  std::uint64_t total = 0;
  for (const Allocation& allocation : footprint) total += allocation.bytes;
  return total;
}

void MemoryTally::add(const Footprint& footprint) {
  for (const auto& [id, bytes] : footprint) {
    Counted& counted = counted_.try_emplace(id, Counted{bytes}).first->second;
    if (counted.users++ == 0) bytes_ += bytes;
  }
}

void MemoryTally::remove(const Footprint& footprint) {
  for (const Allocation& allocation : footprint) {
    const auto counted = counted_.find(allocation.id);
    if (--counted->second.users > 0) continue;
    bytes_ -= counted->second.bytes;
    counted_.erase(counted);
  }
}

std::uint64_t MemoryTally::bytes_with(const Footprint& footprint) const {
  std::uint64_t total = bytes_;
  for (const auto& [id, bytes] : footprint) total += counted_.contains(id) ? 0 : bytes;
  return total;
}

}  // namespace repnet::client
