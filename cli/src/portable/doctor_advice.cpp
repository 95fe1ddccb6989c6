#include "portable/doctor_advice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "repnet/lan/guest_driver.hpp"

namespace repnet::cli {
namespace {

using doctor::Finding;
using doctor::Observations;
using doctor::Sighting;
using doctor::Verdict;

std::string sender_of(const Sighting& sighting) {
  return to_string(sighting.source.address);
}

std::string broadcast_at(const lan::LocalInterface& interface, std::uint16_t port) {
  return to_string(Endpoint{interface.broadcast, port});
}

/// Advice to listen where the sighting was made. `option` is --dis or --transfer.
Advice follow_sighting(std::string cause, const Sighting& sighting, const std::string& option,
                       const Observations& seen) {
  std::vector<std::string> arguments;
  if (sighting.interface != seen.interface)
    arguments = {"--interface", to_string(sighting.interface.address)};
  if (!option.empty()) arguments.insert(arguments.end(), {option, to_string(sighting.destination)});
  if (sighting.exercise != seen.network.exercise)
    arguments.insert(arguments.end(), {"--exercise", std::to_string(sighting.exercise)});
  return {std::move(cause),
          fmt::format("Give the image generator {}, or change the sender to match it.",
                      fmt::join(arguments, " ")),
          arguments};
}

Advice no_dis_advice(const Observations& seen) {
  const Endpoint& dis = *seen.network.dis;
  std::string remedy = "Start a simulator, or check its address, its port and the cable.";
  if (seen.interface.address.is_loopback())
    remedy += " Only this machine is heard on loopback: for a LAN, give --interface.";
  if (dis.address.is_multicast()) {
    remedy +=
        fmt::format(" The network may be blocking multicast: try every program with --dis {}.",
                    broadcast_at(seen.interface, dis.port));
  }
  return {
      fmt::format("No DIS of exercise {} was heard at {}{}.", seen.network.exercise, to_string(dis),
                  seen.search ? ", and no entity anywhere else that was looked at" : ""),
      remedy + " If every entity stands still, give --seconds 65."};
}

Advice other_exercise_advice(const Sighting& sighting, const Observations& seen) {
  if (sighting.content == Sighting::Content::server) {
    return {fmt::format("The only server heard, at {}, is in exercise {} and not {}.",
                        sender_of(sighting), sighting.exercise, seen.network.exercise),
            fmt::format("Give that server --exercise {}, or start another for this exercise.",
                        seen.network.exercise)};
  }
  return follow_sighting(fmt::format("Entities from {} are in exercise {}, and not {}.",
                                     sender_of(sighting), sighting.exercise, seen.network.exercise),
                         sighting, "", seen);
}

Advice other_dis_advice(const Sighting& sighting, const Observations& seen) {
  const lan::LocalInterface& interface = sighting.interface;
  const auto& [address, port] = sighting.destination;
  const std::string cause =
      fmt::format("Entities of exercise {} go from {} to {}, on {}.", sighting.exercise,
                  sender_of(sighting), to_string(sighting.destination), interface.name);
  if (address.is_multicast() || interface.is_broadcast(address) || interface.is_own(address))
    return follow_sighting(cause, sighting, "--dis", seen);
  return {cause + " That is neither this machine's address nor its broadcast address.",
          fmt::format("Have the sender send to {} too; a repnet host takes --dis-to. If {} is "
                      "meant as a broadcast address, the two machines' netmasks differ.",
                      broadcast_at(interface, port), to_string(address))};
}

Advice other_transfer_advice(const Sighting& sighting, const Observations& seen) {
  return follow_sighting(
      fmt::format("The {} at {} sends its models to {} on {}, and not to {}.",
                  sighting.content == Sighting::Content::server ? "server" : "host",
                  sender_of(sighting), to_string(sighting.destination), sighting.interface.name,
                  to_string(*seen.network.transfer)),
      sighting, "--transfer", seen);
}

Advice dropped_advice(const Sighting& sighting) {
  const bool is_dis = sighting.content == Sighting::Content::entities;
  const Endpoint& destination = sighting.destination;
  std::string remedy =
      fmt::format("Let UDP to {} through this machine's firewall", to_string(destination));
  if (destination.address.is_multicast()) {
    remedy += fmt::format(", or give every program {} {}", is_dis ? "--dis" : "--transfer",
                          broadcast_at(sighting.interface, destination.port));
  }
  return {fmt::format("{} from {} to {} reach {}, but this machine does not pass them on to its "
                      "programs.",
                      is_dis ? "Entities" : "Transfers", sender_of(sighting),
                      to_string(destination), sighting.interface.name),
          remedy + ". If it has no firewall, check its route back to the sender."};
}

Advice silent_group_advice(const Observations& seen) {
  const Endpoint& transfer = *seen.network.transfer;
  return {fmt::format("Another machine's DIS arrives, but nothing from any other machine came to "
                      "the multicast group {}. A host that uses another group, or that serves no "
                      "models, would look the same.",
                      to_string(transfer)),
          fmt::format("Give every host, server and image generator --transfer {}. Or check that "
                      "the switch has an IGMP querier, that no firewall drops the group, and that "
                      "--ttl covers any router.",
                      broadcast_at(seen.interface, transfer.port))};
}

Advice no_server_advice(const Observations& seen) {
  const NetworkOptions& network = seen.network;
  std::string remedy = fmt::format(
      "Start one: repnet serve --store DIR MODEL.rep --interface {} --dis {} --transfer {} "
      "--exercise {}",
      to_string(seen.interface.address), to_string(*network.dis), to_string(*network.transfer),
      network.exercise);
  if (network.transfer->address.is_multicast()) {
    remedy += fmt::format(
        "\nIf one is running, its multicast does not get here: give every program --transfer {}.",
        broadcast_at(seen.interface, network.transfer->port));
  }
  return {"No server was heard, and no host has a model for these entities, which name none.",
          remedy};
}

/// "3000-3009, 4000"
std::string port_ranges(const std::set<std::uint16_t>& ports) {
  std::vector<std::string> ranges;
  for (const int first : ports) {
    const auto has = [&](int port) { return ports.contains(static_cast<std::uint16_t>(port)); };
    if (has(first - 1)) continue;
    int last = first;
    while (has(last + 1)) ++last;
    ranges.push_back(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last));
  }
  return fmt::format("{}", fmt::join(ranges, ", "));
}

void add_search_gaps(const doctor::SearchScope& scope, std::vector<std::string>& gaps) {
  for (const Error& failure : scope.capture_failures)
    gaps.push_back(fmt::format("Packets as they pass the interface ({}).", failure.message()));
  if (!scope.captured_interfaces.empty()) {
    gaps.push_back(fmt::format(
        "Traffic that did not pass {}. A switch keeps back other machines' unicast, and often the "
        "groups that this machine has not joined.",
        fmt::join(scope.captured_interfaces, " or ")));
  } else if (scope.ports.empty()) {
    gaps.emplace_back("Any other address or port.");
  } else {
    gaps.push_back(
        fmt::format("Unicast, groups that this machine has not joined, and ports other than {}.",
                    port_ranges(scope.ports)));
  }
  if (!scope.skipped_ports.empty()) {
    gaps.push_back(fmt::format("Some addresses on ports {}, which are held or were too many.",
                               port_ranges(scope.skipped_ports)));
  }
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr auto names = std::to_array<std::string_view>(
      {"no_dis", "no_entities", "dis_port_held", "other_exercise", "other_dis_address",
       "other_transfer_address", "blocked_multicast", "firewall", "no_server", "server_silent",
       "untrusted", "no_model", "not_sent", "fetch_failed", "undecided", "stand_in"});
  static_assert(names.size() == at(Verdict::stand_in) - at(Verdict::no_dis) + 1);
  return verdict == Verdict::healthy ? "healthy" : names.at(at(verdict) - at(Verdict::no_dis));
}

Advice advice_for(const Finding& finding, const Observations& seen) {
  const std::optional<Sighting>& sighting = finding.evidence;
  switch (finding.verdict) {
    case Verdict::healthy:
      break;
    case Verdict::no_dis:
      return no_dis_advice(seen);
    case Verdict::no_entities:
      return {fmt::format("DIS is heard from {}, but no live entity's Entity State.",
                          sender_of(*sighting)),
              "Start the scenario. If every entity stands still, give --seconds 65."};
    case Verdict::dis_port_held:
      return {fmt::format("DIS could not be listened to ({}: {}), so nothing is known of it.",
                          seen.dis_port_failure->file, seen.dis_port_failure->cause),
              "If the image generator has the port, stop it for a moment, or run this as root to "
              "capture the DIS. If another program has it, no image generator can start here."};
    case Verdict::other_exercise:
      return other_exercise_advice(*sighting, seen);
    case Verdict::other_dis_address:
      return other_dis_advice(*sighting, seen);
    case Verdict::other_transfer_address:
      return other_transfer_advice(*sighting, seen);
    case Verdict::blocked_multicast:
    case Verdict::firewall:
      return sighting ? dropped_advice(*sighting) : silent_group_advice(seen);
    case Verdict::no_server:
      return no_server_advice(seen);
    case Verdict::server_silent:
      return {fmt::format("The server at {} is heard, but does not answer.", sender_of(*sighting)),
              fmt::format("Let UDP from this machine to ports {} and {} through both firewalls, "
                          "and look in the server's log.",
                          seen.network.dis->port, seen.network.transfer->port)};
    case Verdict::untrusted:
      return {"These models arrive, and --trust refuses them.",
              "If you trust the vendor, add --trust VENDOR.pub. Or sign the file with a key that "
              "is trusted, and publish it again: repnet sign MODEL.rep --key SITE.key"};
    case Verdict::no_model:
      return {fmt::format("{} has no model that can be drawn for these types.",
                          sighting ? "The server at " + sender_of(*sighting) : "The upstream"),
              "Give the server a model of each type, or map one that it holds with the command "
              "shown. 'repnet ls --store DIR' lists them."};
    case Verdict::not_sent:
      return {"These models are named, but no host or server sends them.",
              fmt::format("Have the host publish each, with --transfer {}. Or give the server "
                          "the file: repnet load --store DIR MODEL.rep",
                          to_string(*seen.network.transfer))};
    case Verdict::fetch_failed:
      return {"These models could not be fetched.", "Follow the remedy that is given with each."};
    case Verdict::undecided:
      return {"These models had neither arrived nor been given up on when time ran out.",
              "They may be crossing a slow link. Give a longer --seconds, or follow them with "
              "'repnet watch'."};
    case Verdict::stand_in:
      return {"These types have no model of their own, and are drawn as a similar type.",
              "Give the server a model of each type, or choose one with the command shown."};
  }
  return {};
}

std::string command_for(const Finding& finding, const doctor::ModelOutcome& model) {
  if (finding.verdict != Verdict::no_model && finding.verdict != Verdict::stand_in) return {};
  return fmt::format("repnet map --store DIR {} {}", to_string(model.type),
                     model.match ? to_string(model.match->checksum) : "MODEL");
}

std::vector<std::string> not_looked_at(const Observations& seen) {
  std::vector<std::string> gaps;
  if (seen.search) {
    add_search_gaps(*seen.search, gaps);
  } else {
    gaps.emplace_back("Any other address or port, because of --no-search.");
  }
  const bool has_capture = seen.search && !seen.search->captured_interfaces.empty();
  if (!has_capture && lan::guests_leave_unicast() &&
      seen.interface.is_broadcast(seen.network.dis->address)) {
    gaps.push_back(
        fmt::format("DIS that is sent to this machine alone: for that, give --dis {}.",
                    to_string(Endpoint{seen.interface.address, seen.network.dis->port})));
  }
  if (seen.is_partial) gaps.emplace_back("Some senders, entities or models: there were too many.");
  gaps.push_back(
      fmt::format("Entities that sent nothing in these {:.3g} s. In DIS 7, one that stands still "
                  "may report only once a minute.",
                  to_seconds(seen.listened)));
  gaps.emplace_back(
      "The models' finer levels, whether they decode, and the image generator itself.");
  return gaps;
}

}  // namespace repnet::cli
