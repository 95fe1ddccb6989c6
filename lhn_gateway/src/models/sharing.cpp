#include "models/sharing.hpp"

#include <fmt/format.h>

#include <utility>

#include "repnet/rep_file.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::gateway {

Result<Sharing> Sharing::read(const GatewayOptions& options, std::span<const Checksum> sent_ahead) {
  Sharing sharing{options.server.log};
  sharing.only_announced_ = options.sharing.only_announced;
  sharing.sent_ahead_ = {sent_ahead.begin(), sent_ahead.end()};
  REPNET_TRY(sharing.signers_, Trust::read(options.sharing.signers));
  for (const std::filesystem::path& keys : options.sharing.signers)
    sharing.signers_named_ +=
        (sharing.signers_named_.empty() ? "" : " or ") + printable(keys.string());
  for (const auto& model : options.sharing.withheld) {
    if (const auto* checksum = std::get_if<Checksum>(&model)) {
      sharing.withheld_.try_emplace(*checksum);
      continue;
    }
    REPNET_TRY(const StreamedRepresentation file,
               stream_rep(std::get<std::filesystem::path>(model), options.server.limits));
    sharing.withheld_.try_emplace(file.checksum());
    sharing.on_root(file.root);
  }
  return sharing;
}

void Sharing::start(const Store& store) {
  std::string rules = only_announced_
                          ? "only the models of vehicles that this site announces, and none that "
                            "another site would have it relay"
                          : "any model that this site holds or can get";
  if (!signers_.accepts_all()) rules += ", if a key in " + signers_named_ + " has signed it";
  for (const auto& [checksum, is_known] : withheld_) {
    rules += (checksum == withheld_.begin()->first ? ", but never " : " or ") + to_string(checksum);
  }
  log_(Severity::info, "this gateway shares " + rules);

  for (const Checksum checksum : undescribed()) {
    if (const Result<Root> root = store.get_root(checksum)) {
      on_root(*root);
      continue;
    }
    log_(Severity::warning,
         fmt::format(
             "{} is withheld, but is not in the store, so until it is heard a model that "
             "has some of its blobs can still leave; give its .rep file with --withhold-file",
             to_string(checksum)));
  }
}

bool Sharing::on_root(const Root& root) {
  const auto found = withheld_.find(root.checksum());
  if (found == withheld_.end() || std::exchange(found->second, true)) return false;
  for (const BlobEntry& entry : root.description().blobs)
    withheld_blobs_.emplace(entry.digest, root.checksum());
  withheld_blobs_.emplace(root.json().digest(), root.checksum());
  return true;
}

std::vector<Checksum> Sharing::undescribed() const {
  std::vector<Checksum> checksums;
  for (const auto& [checksum, is_known] : withheld_) {
    if (!is_known) checksums.push_back(checksum);
  }
  return checksums;
}

void Sharing::on_local_pdu(const dis::Pdu& pdu, const std::optional<dis::TagFinder::Tagged>& tagged,
                           Time now) {
  if (only_announced_) announcements_.on_pdu(pdu, tagged, now);
}

void Sharing::on_resolved(const EntityType& wanted, const lan::TypeMatch& match, Time now) {
  announcements_.on_resolved(wanted, match, now);
}

bool Sharing::may_share(Checksum checksum, Time now) {
  if (withheld_.contains(checksum)) return hold_back(checksum, "it is withheld", now);
  if (!only_announced_ || announcements_.contains(checksum) || sent_ahead_.contains(checksum))
    return true;
  return hold_back(checksum, "no vehicle of this site has announced it", now);
}

bool Sharing::may_share(const Root& root, Time now) {
  const Checksum checksum = root.checksum();
  if (!may_share(checksum, now)) return false;
  for (const BlobEntry& entry : root.description().blobs) {
    const auto owner = withheld_blobs_.find(entry.digest);
    if (owner == withheld_blobs_.end()) continue;
    return hold_back(checksum, "it has a blob of the withheld " + to_string(owner->second), now);
  }
  if (signers_.accepts_all() || signers_.check(root)) return true;
  return hold_back(checksum, "no key in " + signers_named_ + " has signed it", now);
}

bool Sharing::hold_back(Checksum checksum, std::string_view reason, Time now) {
  std::string line =
      fmt::format("{} is not shared with other sites: {}", to_string(checksum), reason);
  // A peer can make up checksums without end.
  if (!logged_.contains(line) && refusals_.admit(now)) log_once(Severity::warning, std::move(line));
  return false;
}

void Sharing::on_sending(const Root& root, const LinkAddress& peer) {
  log_once(Severity::info, fmt::format("sending {} ({}) to {}", to_string(root.checksum()),
                                       printable(root.description().name), to_string(peer)));
}

void Sharing::log_once(Severity severity, std::string line) {
  constexpr std::size_t max_logged = 16'384;
  if (logged_.size() >= max_logged) logged_.clear();
  if (const auto [entry, is_new] = logged_.insert(std::move(line)); is_new) log_(severity, *entry);
}

}  // namespace repnet::gateway
