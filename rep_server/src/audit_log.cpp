#include "repnet/audit_log.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <pwd.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <map>
#include <nlohmann/json.hpp>

#include "repnet/detail/file_system.hpp"
#include "repnet/files.hpp"
#include "repnet/index.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace fs = std::filesystem;
namespace {

std::string line_of(const AuditRecord& record) {
  constexpr std::size_t max_text_bytes = 300;
  const auto second = std::chrono::floor<std::chrono::seconds>(record.time);
  nlohmann::ordered_json line{
      {"time",
       fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(std::chrono::system_clock::to_time_t(second)),
                   (record.time - second) / std::chrono::milliseconds{1})}};
  const auto add = [&line](const char* key, const std::string& text) {
    if (!text.empty()) line[key] = text.substr(0, max_text_bytes);
  };
  add("action", record.action);
  add("who", record.who);
  add("address", record.address);
  add("checksum", record.checksum ? to_string(*record.checksum) : "");
  add("name", record.name);
  add("detail", record.detail);
  // In ASCII, so that no character of a name can end a line or steer a terminal.
  return line.dump(-1, ' ', /*ensure_ascii=*/true, nlohmann::json::error_handler_t::replace) + "\n";
}

std::string local_user() {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> buffer{};
  ::getpwuid_r(::getuid(), &entry, buffer.data(), buffer.size(), &found);
  const std::string name = found != nullptr ? found->pw_name : fmt::format("uid {}", ::getuid());
  const char* caller = std::getenv("SUDO_USER");
  return caller != nullptr ? fmt::format("{} (sudo from {})", name, caller) : name;
}

void rotate(const fs::path& file) {
  const auto older = [&](int age) {
    return age == 0 ? file : fs::path{fmt::format("{}.{}", file.string(), age)};
  };
  std::error_code absent;
  for (int age = AuditLog::kept_files; age > 0; --age)
    fs::rename(older(age - 1), older(age), absent);
}

}  // namespace

Result<> AuditLog::enable() const {
  return make_folder(folder_);
}

bool AuditLog::is_enabled() const {
  std::error_code unreadable;
  return fs::exists(folder_, unreadable) || unreadable;
}

Result<> AuditLog::append(std::span<const AuditRecord> records) const {
  constexpr std::array file_names{"changes.jsonl", "pulls.jsonl", "links.jsonl"};
  std::map<AuditRecord::Topic, std::string> lines;
  for (const AuditRecord& record : records) lines[record.topic] += line_of(record);
  REPNET_CHECK(enable());
  REPNET_TRY(const FolderLock lock, FolderLock::take(folder_));
  for (const auto& [topic, text] : lines)
    REPNET_CHECK(append(folder_ / file_names[at(topic)], text));
  return {};
}

Result<> AuditLog::append(const fs::path& file, std::string_view lines) const {
  const Result<FileStatus> status = status_of(file);
  // A command that was run as root may have made a file that the server cannot write.
  if (status &&
      (status->size >= max_file_bytes_ || (::access(file.c_str(), W_OK) != 0 && errno == EACCES)))
    rotate(file);
  const Descriptor out{
      ::open(file.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0644)};
  if (!out) return file_error(file, "write it", errno);
  const off_t before = ::lseek(out.number(), 0, SEEK_END);
  const ssize_t written = ::write(out.number(), lines.data(), lines.size());
  if (written == std::ssize(lines)) return {};
  const int failure = written < 0 ? errno : ENOSPC;
  // Half a line would spoil the next one too.
  if (::ftruncate(out.number(), before) != 0) return file_error(file, "mend it", errno);
  return file_error(file, "write it", failure);
}

Result<> AuditLog::note_local(std::string action, Checksum checksum, std::string name,
                              std::string detail) const {
  if (!is_enabled()) return {};
  const AuditRecord record{.action = std::move(action),
                           .who = local_user(),
                           .checksum = checksum,
                           .name = std::move(name),
                           .detail = std::move(detail)};
  return append({&record, 1});
}

}  // namespace repnet
