#include "link/site_list.hpp"

#include <algorithm>

namespace repnet::gateway {
namespace {

using namespace std::chrono_literals;

/// A peer that dialled us loses its link after this much silence.
constexpr Duration caller_lifetime = 60s;
/// A peer that is refused tries again each second.
constexpr Duration fault_lifetime = 10s;
/// Anyone can be refused, so few such callers are listed.
constexpr std::ptrdiff_t max_strangers = 8;
constexpr std::size_t max_sites = 512;

}  // namespace

bool SiteList::Row::is_at(const LinkAddress& address) const {
  const LinkAddress& own = status.address;
  return own.host == address.host && own.ipv4.address == address.ipv4.address &&
         (!is_dialled || own.port() == address.port());
}

bool SiteList::Row::succeeds(const Row& old) const {
  if (!status.is_up) return false;
  if (peer == old.peer) return true;
  // One that was already there is another site behind the same address.
  return !has_taken_over && first_heard >= old.last_heard && old.is_at(status.address);
}

std::string SiteList::Row::why_down(Time now) const {
  if (now - fault_at < fault_lifetime) return fault;
  if (!status.has_been_up)
    return "it has never answered; check that it runs, and --peer, --insecure and the firewalls";
  return "it has fallen silent; check that it runs, and the route to it";
}

void SiteList::Row::note(const LinkAddress& address, const Link& link, Time now) {
  const bool was_up = status.is_up;
  status = link.status(address, now);
  if (link.peer()) {
    peer = link.peer();
    last_heard = link.last_heard();
    first_heard = std::min(first_heard, last_heard);
  }
  status.has_been_up = peer.has_value();
  if (status.is_up != was_up || changed_at == never) changed_at = link.peer() ? last_heard : now;
  if (status.is_up) fault_at = long_ago;
}

SiteList::SiteList(const std::vector<LinkAddress>& dialled) {
  for (const LinkAddress& address : dialled)
    rows_[address] = {.status = {.peer = address.ipv4, .address = address}, .is_dialled = true};
}

void SiteList::note(const Links& links, Time now) {
  for (const auto& [address, link] : links) {
    if (link.peer() || rows_.contains(address)) rows_[address].note(address, link, now);
  }
}

void SiteList::update(Links& links, Time now) {
  note(links, now);
  for (auto next = rows_.begin(); next != rows_.end();) {
    const auto row = next++;
    if (row->second.is_dialled || row->second.status.is_up || !is_finished(row->second, now))
      continue;
    links.erase(row->first);
    rows_.erase(row);
  }
  std::erase_if(links, [&](const auto& entry) {
    const auto row = rows_.find(entry.first);
    const bool is_dialled = row != rows_.end() && row->second.is_dialled;
    return !is_dialled && now - entry.second.last_heard() > caller_lifetime;
  });
}

bool SiteList::is_finished(const Row& old, Time now) {
  for (auto& [address, row] : rows_) {
    if (!row.succeeds(old)) continue;
    row.has_taken_over = row.has_taken_over || !old.is_stranger();
    return true;
  }
  return old.is_stranger() ? now - old.fault_at > caller_lifetime : rows_.size() > max_sites;
}

void SiteList::on_refused_caller(const LinkAddress& source, Time now) {
  std::ptrdiff_t strangers = 0;
  for (const auto& [address, row] : rows_) {
    if (!row.status.is_up && row.is_at(source)) return;
    if (row.is_stranger()) ++strangers;
  }
  if (strangers >= max_strangers) return;
  rows_.try_emplace(source, Row{.status = {.peer = source.ipv4, .address = source},
                                .last_heard = now,
                                .changed_at = now});
}

void SiteList::on_fault(const LinkAddress& address, const std::string& why, Time now) {
  for (auto& [own, row] : rows_) {
    if (!row.is_at(address)) continue;
    row.fault = why;
    row.fault_at = now;
  }
}

std::vector<LinkStatus> SiteList::statuses(const Links& links, Time now) const {
  SiteList fresh = *this;
  fresh.note(links, now);
  std::vector<LinkStatus> all;
  for (const bool of_strangers : {false, true}) {
    for (const auto& [address, row] : fresh.rows_) {
      if (row.is_stranger() != of_strangers) continue;
      LinkStatus& status = all.emplace_back(row.status);
      status.unchanged_for = now - std::min(row.changed_at, now);
      if (!status.is_up) status.why_down = row.why_down(now);
    }
  }
  return all;
}

}  // namespace repnet::gateway
