#include "repnet/detail/diagnosis.hpp"

#include <algorithm>
#include <tuple>

namespace repnet::doctor {
namespace {

using Content = Sighting::Content;
using Means = Sighting::Means;

template <class Test>
std::optional<Sighting> first_sighting(const Observations& seen, Test test) {
  const auto found = std::ranges::find_if(seen.sightings, test);
  return found == seen.sightings.end() ? std::nullopt : std::optional{*found};
}

bool is_dis(const Sighting& one) {
  return one.content == Content::entities || one.content == Content::other_dis;
}

bool is_supply(const Sighting& one) {
  return one.content == Content::server || one.content == Content::models;
}

/// Whether it goes where the options say that traffic of its sort is.
bool is_here(const Observations& seen, const Sighting& one) {
  const Endpoint& given = is_dis(one) ? *seen.network.dis : *seen.network.transfer;
  return seen.is_addressed(given, one.interface, one.destination);
}

bool is_our_exercise(const Observations& seen, const Sighting& one) {
  return one.exercise == seen.network.exercise;
}

/// Whether it passed the interface, and did not reach a socket that was listening for it.
bool is_dropped(const Observations& seen, const Sighting& one) {
  if (one.means != Means::capture || !is_here(seen, one) || !is_our_exercise(seen, one))
    return false;
  if (seen.is_partial || (is_dis(one) && seen.dis_port_failure)) return false;
  // Our sockets leave to others the unicast that comes to a shared port.
  const Endpoint& given = is_dis(one) ? *seen.network.dis : *seen.network.transfer;
  if (one.destination != given && seen.interface.is_own(one.destination.address)) return false;
  return !first_sighting(seen, [&](const Sighting& other) {
    return other.means == Means::client && other.source == one.source &&
           is_dis(other) == is_dis(one);
  });
}

Finding dropped(const Sighting& evidence) {
  return {.verdict = evidence.destination.address.is_multicast() ? Verdict::blocked_multicast
                                                                 : Verdict::firewall,
          .evidence = evidence};
}

/// Findings with one verdict about the traffic of one place are joined.
void add_finding(std::vector<Finding>& findings, Finding finding) {
  const auto key = [](const Finding& one) {
    const Sighting place = one.evidence.value_or(Sighting{});
    return std::tuple{one.verdict,          one.is_fault,      one.is_certain,
                      place.interface.name, place.destination, place.exercise};
  };
  const auto same = std::ranges::find(findings, key(finding), key);
  if (same == findings.end()) return findings.push_back(std::move(finding));
  std::ranges::move(finding.models, std::back_inserter(same->models));
}

/// Entities that an image generator does not hear. While it hears others, those of another
/// exercise or place may well be meant to stay apart.
void find_unheard_entities(const Observations& seen, std::vector<Finding>& findings) {
  constexpr std::size_t max_places = 16;
  const bool hears_none = seen.models.empty();
  // Those at the given address first, so that they are never left out.
  for (const bool here : {true, false}) {
    for (const Sighting& one : seen.sightings) {
      if (one.content != Content::entities || is_here(seen, one) != here) continue;
      if (is_dropped(seen, one)) {
        add_finding(findings, dropped(one));
      } else if (here && !is_our_exercise(seen, one)) {
        add_finding(findings, {Verdict::other_exercise, hears_none, true, one});
      } else if (!here && findings.size() < max_places) {
        add_finding(findings, {Verdict::other_dis_address, hears_none, true, one});
      }
    }
  }
}

bool could_hear_dis(const Observations& seen) {
  return !seen.dis_port_failure ||
         (seen.search &&
          std::ranges::count(seen.search->captured_interfaces, seen.interface.name) > 0);
}

Finding explain_silence(const Observations& seen) {
  const auto dis = first_sighting(seen, [&](const Sighting& one) {
    return is_dis(one) && is_here(seen, one) && is_our_exercise(seen, one);
  });
  return {.verdict = dis ? Verdict::no_entities : Verdict::no_dis, .evidence = dis};
}

/// Why what might have answered for a model is out of reach, if any such thing was seen.
std::optional<Finding> explain_by_supplier(const Observations& seen, const ModelOutcome& model) {
  const bool lacks_server = !server_heard(seen);
  for (const bool wants_host : {true, false}) {
    const auto could_answer = [&](const Sighting& one) {
      // A repnet program sends its DIS and its models from one socket.
      if (wants_host) return is_supply(one) && one.source == model.source;
      return lacks_server && one.content == Content::server;
    };
    const auto blocked = first_sighting(
        seen, [&](const Sighting& one) { return could_answer(one) && is_dropped(seen, one); });
    if (blocked) return dropped(*blocked);
    const auto elsewhere = first_sighting(seen, [&](const Sighting& one) {
      return could_answer(one) && is_our_exercise(seen, one) && !is_here(seen, one);
    });
    if (elsewhere) return Finding{Verdict::other_transfer_address, true, wants_host, elsewhere};
  }
  return std::nullopt;
}

Finding explain_missing_type(const Observations& seen, const ModelOutcome& model) {
  if (const std::optional<Sighting> server = server_heard(seen))
    return {model.has_type_answer ? Verdict::no_model : Verdict::server_silent, true, true, server};
  if (std::optional<Finding> finding = explain_by_supplier(seen, model)) return *finding;
  if (seen.has_upstream) return {Verdict::no_model};
  const auto other = first_sighting(seen, [&](const Sighting& one) {
    return one.content == Content::server && is_here(seen, one) && !is_our_exercise(seen, one);
  });
  return other ? Finding{Verdict::other_exercise, true, false, other} : Finding{Verdict::no_server};
}

Finding explain_missing_checksum(const Observations& seen, const ModelOutcome& model) {
  if (std::optional<Finding> finding = explain_by_supplier(seen, model)) return *finding;
  const bool hears_other_machine = first_sighting(seen, [&](const Sighting& one) {
                                     return one.means == Means::client && !is_dis(one) &&
                                            !seen.interface.is_own(one.source.address);
                                   }).has_value();
  // A host that is silent, and one whose answers are lost on the way, look the same.
  const bool suspects_multicast = seen.network.transfer->address.is_multicast() &&
                                  !seen.interface.is_own(model.source.address) &&
                                  !hears_other_machine && !seen.has_upstream;
  return suspects_multicast ? Finding{Verdict::blocked_multicast, true, false}
                            : Finding{Verdict::not_sent};
}

std::optional<Finding> explain_model(const Observations& seen, const ModelOutcome& model) {
  if (model.name) {
    if (model.announced || is_exact(model.type, model.match)) return std::nullopt;
    return Finding{Verdict::stand_in, false};
  }
  if (!model.failure) return Finding{.verdict = Verdict::undecided, .is_certain = false};
  const std::optional<Checksum> checksum = model.checksum();
  // A registry that refuses our login has the same code, and names its own address.
  if (model.failure->code == Errc::refused && checksum &&
      model.failure->file == to_string(*checksum)) {
    return Finding{Verdict::untrusted};
  }
  if (model.failure->code != Errc::not_found) return Finding{Verdict::fetch_failed};
  return checksum ? explain_missing_checksum(seen, model) : explain_missing_type(seen, model);
}

}  // namespace

bool Observations::is_addressed(const Endpoint& endpoint, const lan::LocalInterface& on,
                                const Endpoint& destination) const {
  if (on.name != interface.name || destination.port != endpoint.port) return false;
  if (!interface.is_broadcast(endpoint.address)) return destination == endpoint;
  return interface.is_broadcast(destination.address) || interface.is_own(destination.address);
}

std::optional<Sighting> server_heard(const Observations& seen) {
  return first_sighting(seen, [&](const Sighting& one) {
    return one.content == Content::server && one.means == Means::client &&
           is_our_exercise(seen, one);
  });
}

std::vector<Finding> diagnose(const Observations& seen) {
  std::vector<Finding> findings;
  find_unheard_entities(seen, findings);
  if (!could_hear_dis(seen)) findings.push_back({Verdict::dis_port_held});
  if (seen.models.empty() && findings.empty()) findings.push_back(explain_silence(seen));
  for (const ModelOutcome& model : seen.models) {
    std::optional<Finding> finding = explain_model(seen, model);
    if (!finding) continue;
    finding->models = {model};
    add_finding(findings, std::move(*finding));
  }
  std::ranges::stable_sort(findings, {}, [](const Finding& one) {
    // Traffic that is meant for us and is dropped outweighs any that is seen elsewhere.
    const bool is_drop = one.evidence && (one.verdict == Verdict::blocked_multicast ||
                                          one.verdict == Verdict::firewall);
    return std::tuple{!one.is_fault, !is_drop, one.verdict};
  });
  return findings;
}

Verdict verdict_of(std::span<const Finding> findings) noexcept {
  return !findings.empty() && findings.front().is_fault ? findings.front().verdict
                                                        : Verdict::healthy;
}

}  // namespace repnet::doctor
