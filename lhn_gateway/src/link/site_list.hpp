#pragma once

#include "link/link.hpp"

namespace repnet::gateway {

/// What an admin is shown of the other sites: one row for each, and why it is down.
///
/// A link is known by an address and a port, and a caller's is dropped after a long silence. A
/// site's row outlasts that. When a caller comes back from another port or, with the same ID, from
/// another address, its new link takes over the row.
class SiteList {
 public:
  explicit SiteList(const std::vector<LinkAddress>& dialled);

  /// Notes what has changed, and drops the links of callers that have gone or moved.
  void update(Links& links, Time now);
  /// Gives a caller that has never got in a row, for as long as it keeps trying.
  void on_refused_caller(const LinkAddress& source, Time now);
  /// A reason why the site at this address, or a caller from its host, may be down.
  void on_fault(const LinkAddress& address, const std::string& why, Time now);

  [[nodiscard]] std::vector<LinkStatus> statuses(const Links& links, Time now) const;

 private:
  struct Row {
    LinkStatus status;  ///< As of the last update.
    bool is_dialled = false;
    bool has_taken_over = false;
    std::optional<GatewayId> peer;
    Time first_heard = never;
    Time last_heard = long_ago;
    Time changed_at = never;  ///< Until the first update.
    std::string fault;
    Time fault_at = long_ago;

    [[nodiscard]] bool is_stranger() const { return !is_dialled && !status.has_been_up; }
    [[nodiscard]] bool is_at(const LinkAddress& address) const;
    [[nodiscard]] bool succeeds(const Row& old) const;
    [[nodiscard]] std::string why_down(Time now) const;
    void note(const LinkAddress& address, const Link& link, Time now);
  };

  void note(const Links& links, Time now);
  /// Whether this caller's row is to go, in which case another may have taken it over.
  bool is_finished(const Row& old, Time now);

  std::map<LinkAddress, Row> rows_;
};

}  // namespace repnet::gateway
