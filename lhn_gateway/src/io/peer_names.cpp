#include "io/peer_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "repnet/detail/catching.hpp"

namespace repnet::gateway {
namespace {

/// Long enough for two handshakes with the address that is being tried.
constexpr Duration silence_before_lookup = std::chrono::seconds{3};

}  // namespace

PeerNames::PeerNames(lan::Environment& environment, const std::vector<LinkAddress>& peers, Log log)
    : environment_{environment}, log_{std::move(log)} {
  for (const LinkAddress& peer : peers) {
    if (!peer.host.empty()) names_.try_emplace(peer);
  }
}

std::optional<SocketAddress> PeerNames::address_of(const LinkAddress& peer) const {
  const auto found = names_.find(peer);
  return found != names_.end() ? found->second.address : SocketAddress::of_number(peer);
}

LinkAddress PeerNames::peer_at(const LinkAddress& number) const {
  const auto found = std::ranges::find_if(
      names_, [&](const auto& entry) { return entry.second.number == number; });
  return found != names_.end() ? found->first : number;
}

void PeerNames::on_heard(const LinkAddress& peer, Time now) {
  if (const auto found = names_.find(peer); found != names_.end())
    found->second.next_lookup = now + silence_before_lookup;
}

Time PeerNames::advance(Time now) {
  Time due = never;
  for (auto& [peer, name] : names_) {
    if (!name.is_being_looked_up && now >= name.next_lookup) {
      name.is_being_looked_up = true;
      environment_.defer(lan::WorkQueue::lookup, [this, asked = peer]() -> lan::Continuation {
        return std::bind_front(&PeerNames::on_looked_up, this, asked,
                               catching([&] { return SocketAddress::look_up(asked); }));
      });
    }
    if (!name.is_being_looked_up) due = std::min(due, name.next_lookup);
  }
  return due;
}

void PeerNames::on_looked_up(const LinkAddress& peer,
                             const Result<std::vector<SocketAddress>>& found, Time now) {
  Name& name = names_.at(peer);
  name.is_being_looked_up = false;
  if (now < name.next_lookup) return;  // It has been heard meanwhile.
  name.next_lookup = now + silence_before_lookup;
  // The address that we have may still be right.
  if (!std::exchange(name.has_failed, !found) && !found)
    log_(Severity::warning, found.error().message());
  if (!found) return;
  const bool is_known = std::ranges::count(*found, name.number, &SocketAddress::number) > 0;
  name.address = (*found)[name.lookups++ % found->size()];
  name.number = name.address->number();
  if (!is_known && !peer.is_ipv6())
    log_(Severity::info, fmt::format("{} is at {}", to_string(peer), to_string(name.number)));
}

}  // namespace repnet::gateway
