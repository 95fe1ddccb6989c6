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
    if (!std::holds_alternative<gateway::Flooded>(frame)) ++model_frames_;
    const auto* wants = std::get_if<gateway::Wants>(&frame);
    if (wants == nullptr) continue;
    for (const gateway::Want& want : wants->items) on_want(from, packet.header.from, want, to);
  }
}

void LinkAudit::on_want(int site, gateway::GatewayId gateway, const gateway::Want& want, int peer) {
  if (want.thing.is_picture) return;
  const Digest digest = tables_.at(want.thing.checksum).at(want.thing.selector).digest;
  const auto held = held_since_.find({site, digest});
  EXPECT_TRUE(held == held_since_.end() || lan_.now() - held->second <= packing_time)
      << "site " << site << " asks for a blob that it has held for "
      << to_seconds(lan_.now() - held->second) << " s";

  // A gateway may give up one download of a blob and start another, but never go back to the first.
  const Asking asking{want.ticket, peer, lan_.now()};
  const auto [known, is_new] = asked_.try_emplace({gateway, digest}, asking);
  const Asking last = std::exchange(known->second, asking);
  const bool is_earlier = gateway::is_after(static_cast<std::uint32_t>(last.ticket),
                                            static_cast<std::uint32_t>(want.ticket));
  const bool is_at_once = !is_new && last.time == asking.time && last.peer != peer;
  EXPECT_FALSE(is_at_once || (is_earlier && last.peer == peer))
      << "site " << site << " asks for a blob that it is already fetching";
}

}  // namespace repnet::test
