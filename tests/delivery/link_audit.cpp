#include "delivery/link_audit.hpp"

#include <gtest/gtest.h>

namespace repnet::test {
namespace {

/// A frame may wait this long for others to share its packet.
constexpr Duration packing_time = std::chrono::milliseconds{51};

}  // namespace

LinkAudit::LinkAudit(const VirtualLan& lan, std::vector<Store> stores,
                     const std::vector<Representation>& models)
    : lan_{lan}, stores_{std::move(stores)} {
  for (const Representation& model : models) tables_[model.checksum()] = model.description().blobs;
  for (int site = 0; site < std::ssize(stores_); ++site) on_write(site);
}

void LinkAudit::on_write(int site) {
  for (const auto& [checksum, table] : tables_) {
    for (const BlobEntry& entry : table) {
      if (!held_since_.contains({site, entry.digest}) && stores_[site].has(entry))
        held_since_[{site, entry.digest}] = lan_.now();
    }
  }
}

void LinkAudit::on_packet(int from, int to, const gateway::Packet& packet) {
  for (const gateway::Frame& frame : packet.frames) {
    const bool is_upkeep = std::holds_alternative<gateway::Status>(frame) ||
                           std::holds_alternative<gateway::SizeProbe>(frame);
    if (!is_upkeep && !std::holds_alternative<gateway::Flooded>(frame)) ++model_frames_;
    const auto* wants = std::get_if<gateway::Wants>(&frame);
    if (wants == nullptr) continue;
    for (const gateway::Want& want : wants->items) on_want(from, packet.header.from, want, to);
  }
}

void LinkAudit::on_want(int site, gateway::GatewayId gateway, const gateway::Want& want, int peer) {
  if (want.object.is_picture) return;
  const Digest digest = tables_.at(want.object.checksum).at(want.object.selector).digest;
  const auto held = held_since_.find({site, digest});
  EXPECT_TRUE(held == held_since_.end() || lan_.now() - held->second <= packing_time)
      << "site " << site << " asks for a blob that it has held for "
      << to_seconds(lan_.now() - held->second) << " s";

  // A download may be started afresh, or handed to another peer. Then the old one must stop, but
  // for a frame that was already waiting.
  std::vector<Asking>& askings = asked_[{gateway, digest}];
  const Time now = lan_.now();
  std::erase_if(askings,
                [now](const Asking& one) { return now - one.last > 2 * gateway::wants_interval; });
  auto ours = std::ranges::find_if(
      askings, [&](const Asking& one) { return one.ticket == want.ticket && one.peer == peer; });
  if (ours == askings.end()) ours = askings.insert(ours, {want.ticket, peer, now});
  ours->last = now;
  for (const Asking& other : askings) {
    const Duration overlap = other.last - std::max(other.first, ours->first);
    EXPECT_TRUE(&other == &*ours || overlap <= packing_time)
        << "site " << site << " asks for a blob that it is already fetching";
  }
}

}  // namespace repnet::test
