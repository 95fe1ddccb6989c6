#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "repnet/digest.hpp"
#include "repnet/error.hpp"

namespace repnet {

/// One line of an audit log. What is empty is left out.
struct AuditRecord {
  /// Each has a file of its own, so that a flood of pulls cannot push out the record of a change.
  enum class Topic : std::uint8_t { changes, pulls, links };

  Topic topic = Topic::changes;
  std::string action;
  std::string who;      ///< A token's name or a local user's. Never a secret.
  std::string address;  ///< Of the HTTP client, or of the peer.
  std::optional<Checksum> checksum;
  std::string name;  ///< The model's.
  std::string detail;
  std::chrono::system_clock::time_point time = std::chrono::system_clock::now();
};

/// The audit log of a store, in JSON lines. It is kept once its folder exists, by the server and by
/// the commands that change the store alike. Any number of processes may append to it.
class AuditLog {
 public:
  /// A file that has reached `max_file_bytes` is rotated, and `kept_files` older ones are kept.
  explicit AuditLog(const std::filesystem::path& store, std::uint64_t max_file_bytes = 32 << 20)
      : folder_{store / "audit"}, max_file_bytes_{max_file_bytes} {}
  static constexpr int kept_files = 3;

  Result<> enable() const;
  [[nodiscard]] bool is_enabled() const;

  /// Opens the files anew each time, so another program may rotate them too.
  Result<> append(std::span<const AuditRecord> records) const;
  /// Records a change that the user of this process has made, if the log is enabled.
  Result<> note_local(std::string action, Checksum checksum, std::string name,
                      std::string detail = {}) const;

 private:
  Result<> append(const std::filesystem::path& file, std::string_view lines) const;

  std::filesystem::path folder_;
  std::uint64_t max_file_bytes_;
};

}  // namespace repnet
