#include "repnet/audit_log.hpp"

#include <sstream>

#include "rep_server/served.hpp"
#include "repnet/network.hpp"
#include "support/ballast.hpp"
#include "support/process.hpp"

namespace repnet::test {
namespace {

namespace fs = std::filesystem;

class Audit : public testing::Test {
 protected:
  /// Chosen fields of each line, as jq reads them.
  std::string rows(const char* file, const std::string& fields) const {
    const Outcome read = run(
        {"jq", "-r", "[" + fields + R"(] | map(. // "-") | join("|"))", store / "audit" / file});
    EXPECT_EQ(read.status, 0) << read.err;
    return read.out;
  }

  TempFolder folder;
  fs::path store = folder / "store";
  Representation tank = ballasted_tank({}, "1.1.222.1.2.1.0", "T-72\", \"who\":\"root");
  std::string checksum = to_string(tank.checksum());
};

TEST_F(Audit, NamesWhoPushedPulledPinnedAndRemovedAndHoldsNoSecret) {
  REPNET_REQUIRE(is_installed("jq"), "jq");
  const NetworkOptions network = must(NetworkOptions::private_loopback());
  const std::string address = "127.0.0.1:" + std::to_string(network.dis->port);
  const auto writers =
      folder.write("writers", "\xEF\xBB\xBF#Name : Acme\r\n\r\nsecret-one\r\nsecret-two\r\n");
  Process server{program(
      "repnet", {"serve", "--store", store, "--audit", "--http", address, "--token-file", writers,
                 "--dis", to_string(*network.dis), "--transfer", to_string(*network.transfer)})};
  ASSERT_TRUE(server.wait_for("serving 0"));
  const std::string url = "http://" + address + "/site/models:t72";

  must(must(Registry::open({url, "secret-one"})).push(tank));
  for (int i = 0; i < 3; ++i) must(pull({url, "secret-two"}));
  must(pull({url}));
  // "secret-user:secret-two"
  ASSERT_EQ(ask(network.dis->port, "GET", manifest_path("t72"),
                "Authorization: Basic c2VjcmV0LXVzZXI6c2VjcmV0LXR3bw==\r\n")
                .status,
            200);
  ASSERT_EQ(run(program("repnet", {"pin", "--store", store, checksum})).status, 0);
  // As logrotate would.
  fs::rename(store / "audit/changes.jsonl", store / "audit/old");
  ASSERT_EQ(run(program("repnet", {"rm", "--store", store, checksum, "--force"})).status, 0);
  ASSERT_EQ(server.stop(), 0);

  EXPECT_TRUE(contains(
      rows("old", ".action, .who, .address, .checksum, .name, .detail"),
      "push|Acme|127.0.0.1|" + checksum + "|" + tank.description().name + "|site/models:t72\n"));
  EXPECT_TRUE(rows("old", ".action, .checksum").ends_with("pin|" + checksum + "\n"));
  EXPECT_EQ(rows("changes.jsonl", ".action, .checksum, (.who | length > 0)"),
            "remove|" + checksum + "|true\n");
  std::string pullers;
  const std::string pulls = rows("pulls.jsonl", ".action, .who, .checksum");
  std::istringstream lines{pulls};
  for (std::string row; std::getline(lines, row);) {
    if (row.starts_with("pull|")) (pullers += row) += " ";
  }
  EXPECT_EQ(pullers, "pull|write token 2|" + checksum + " pull|-|" + checksum + " ");
  EXPECT_TRUE(contains(pulls, "pull-blob|write token 2"));
  for (const auto& file : fs::directory_iterator{store / "audit"})
    EXPECT_FALSE(contains(read_text(file), "secret"));
}

TEST_F(Audit, AFloodOfPullsStaysWithinItsFilesAndLeavesTheChanges) {
  constexpr std::uint64_t max_bytes = 2'000;
  const AuditLog log{store, max_bytes};
  must(log.enable());
  must(log.note_local("pin", tank.checksum(), "T-72"));
  const AuditRecord pulled{
      .topic = AuditRecord::Topic::pulls, .action = "pull", .name = std::string(5'000, '\n')};
  for (int i = 0; i < 100; ++i) must(log.append({&pulled, 1}));

  std::uint64_t bytes = 0;
  for (const auto& file : fs::directory_iterator{store / "audit"}) bytes += file.file_size();
  EXPECT_LT(bytes, (AuditLog::kept_files + 1) * (max_bytes + 1'000));
  EXPECT_TRUE(contains(read_text(store / "audit/changes.jsonl"), checksum));
}

TEST_F(Audit, WhatTheDiskRefusesIsWarnedOfAndWrittenLater) {
  const Served server{{.store = store, .http = {.is_open = true}, .audit = true}};
  fs::create_symlink("/dev/full", store / "audit/changes.jsonl");
  must(must(Registry::open({server.url()})).push(tank));
  EXPECT_TRUE(contains(server.log(), "the audit log is behind"));

  fs::remove(store / "audit/changes.jsonl");
  EXPECT_TRUE(eventually([&] {
    return fs::exists(store / "audit/changes.jsonl") &&
           contains(read_text(store / "audit/changes.jsonl"), checksum);
  }));
}

TEST_F(Audit, IsNotKeptUnlessItIsAskedFor) {
  const Served server{{.store = store, .http = {.is_open = true}}};
  must(must(Registry::open({server.url()})).push(tank));
  ASSERT_EQ(run(program("repnet", {"pin", "--store", store, checksum})).status, 0);

  EXPECT_FALSE(fs::exists(store / "audit"));
}

}  // namespace
}  // namespace repnet::test
