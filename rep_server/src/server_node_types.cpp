// Which representation a server names for an entity type, and the checks that come before that.

#include <utility>

#include "repnet/server_node.hpp"
#include "server_store.hpp"

namespace repnet::server {
namespace {

using namespace std::chrono_literals;

/// A client asks for four seconds. It gets our own best answer before that, if upstream is slow.
constexpr Duration patience_with_upstream = 2s;
constexpr Duration upstream_warning_interval = 60s;

}  // namespace

std::optional<lan::TypeAnswer> ServerNode::answer_for(const EntityType& type, Time now) {
  if (role_ != Role::server) return std::nullopt;
  ask_upstream(type, now);
  if (awaits_check(type)) return std::nullopt;
  const lan::TypeAnswer answer{type, own_match(type), /*from_server=*/true};
  const bool is_our_turn = responder_.leads(now) || is_exact(type, answer.match);
  return is_our_turn && !awaits_upstream(type, now) ? std::optional{answer} : std::nullopt;
}

std::optional<lan::TypeMatch> ServerNode::match(const EntityType& type) {
  return own_match(type);
}

std::optional<lan::TypeMatch> ServerNode::own_match(const EntityType& type) const {
  // On a tie our admin's choice wins, then upstream's once we have it, then what was merely heard.
  const auto held = held_match(type);
  const auto offered = upstream_match(type);
  const bool prefers_held = !offered || !holds(offered->checksum) ||
                            (held && models_->catalogue().is_chosen(held->checksum));
  return lan::closest(type, {prefers_held ? held : std::nullopt, offered, held});
}

std::optional<lan::TypeMatch> ServerNode::held_match(const EntityType& type) const {
  const std::uint64_t revision = models_->catalogue().revision();
  if (std::exchange(matched_revision_, revision) != revision ||
      held_matches_.size() > limits().entities)
    held_matches_.clear();
  const auto known = held_matches_.find(type);
  if (known != held_matches_.end()) return known->second;
  return held_matches_[type] = models_->catalogue().match(type);
}

std::optional<lan::TypeMatch> ServerNode::upstream_match(const EntityType& type) const {
  const auto offered = upstream_types_.match(type);
  const bool is_broken =
      offered && models_->catalogue().verdict(offered->checksum) == Catalogue::Verdict::broken;
  return is_broken ? std::nullopt : offered;
}

bool ServerNode::awaits_check(const EntityType& type) {
  const auto found = own_match(type);
  if (!found) return false;
  const Checksum checksum = found->checksum;
  const Catalogue& catalogue = models_->catalogue();
  if (catalogue.verdict(checksum) != Catalogue::Verdict::unchecked) return false;
  if (!holds(checksum) && !catalogue.is_chosen(checksum)) return false;  // Upstream's, on its way.
  start_check(checksum);
  return true;
}

void ServerNode::start_check(Checksum checksum) {
  if (!checking_.insert(checksum).second) return;
  defer(lan::WorkQueue::check, [this, checksum]() -> lan::Continuation {
    models_->check_decoding(checksum, limits());
    return std::bind_front(&ServerNode::on_checked, this, checksum);
  });
}

void ServerNode::check_when_idle(std::vector<Checksum> checksums) {
  idle_checks_ = std::move(checksums);
  start_idle_check();
}

void ServerNode::start_idle_check() {
  for (; checking_.empty() && !idle_checks_.empty(); idle_checks_.pop_back()) {
    const Checksum checksum = idle_checks_.back();
    if (holds(checksum) && models_->catalogue().verdict(checksum) == Catalogue::Verdict::unchecked)
      start_check(checksum);
  }
}

void ServerNode::on_checked(Checksum checksum, Time now) {
  checking_.erase(checksum);
  for (const auto& [type, asked] : std::exchange(awaiting_check_, {})) {
    ServerNode::on_request(asked.first, asked.second, now);
  }
  start_idle_check();
}

void ServerNode::ask_upstream(const EntityType& type, Time now) {
  // This runs at each update of an untagged entity, and a search for a stand-in is not cheap.
  if (!upstream_types_.is_stale(type, now)) return;
  const auto held = held_match(type);
  if (!is_exact(type, held) || !models_->catalogue().is_chosen(held->checksum))
    upstream_types_.refresh(type, now);
}

bool ServerNode::awaits_upstream(const EntityType& type, Time now) const {
  const std::optional<Time> asked = upstream_types_.unanswered_since(type);
  return asked && now - *asked < patience_with_upstream;
}

void ServerNode::on_upstream_answer(const EntityType& type, const Result<>& outcome, Time now) {
  if (!outcome && now - last_upstream_warning_ > upstream_warning_interval) {
    last_upstream_warning_ = now;
    on_fault(outcome.error(), now);
  }
  const auto held = held_match(type);
  const bool is_chosen = held && models_->catalogue().is_chosen(held->checksum);
  const auto offered = upstream_match(type);
  if (!outcome || !offered) return;
  if (lan::closest(type, {is_chosen ? held : std::nullopt, offered, held}) != offered) return;
  collect(offered->checksum, now);
  responder_.announce_news();
}

}  // namespace repnet::server
