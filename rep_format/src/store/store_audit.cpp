#include <fmt/format.h>

#include <algorithm>

#include "repnet/check.hpp"
#include "repnet/detail/mappings.hpp"
#include "repnet/detail/push_log.hpp"
#include "repnet/store.hpp"
#include "repnet/try.hpp"

namespace repnet {
using namespace store_layout;
namespace {

/// Reads a store that may be in use, so a file that has gone since it was listed is no fault.
class Auditor {
 public:
  Auditor(const Store& store, const Limits& limits) : store_{store}, limits_{limits} {}

  Result<Store::Audit> run() && {
    // The choices first: they are written last, so what they name is already there.
    REPNET_TRY(const PushLog::Tags tags, log_.tags());
    REPNET_TRY(const std::vector<Choice> pushed, log_.choices());
    REPNET_TRY(const std::vector<Choice> pinned, pins_in(store_.folder()));
    const Result<Mappings> mappings = read_mappings(store_.folder());
    REPNET_TRY(const std::vector<Checksum> listed, store_.list());
    REPNET_TRY(files_, blob_files(store_.folder()));
    held_ = {listed.begin(), listed.end()};

    check_blobs();
    for (const Choice& push : pushed) check_choice(push, "pushed");
    if (!mappings) note(mappings.error());
    for (const auto& [type, checksum] : mappings ? *mappings : Mappings{})
      check_choice({.checksum = checksum}, "mapped");
    for (const Choice& pin : pinned) check_choice(pin, "pinned");
    for (const Checksum checksum : listed) check_representation(checksum);
    REPNET_CHECK(check_pushes(tags));
    return std::move(audit_);
  }

 private:
  void note(const Error& fault) {
    if (blamed_.insert(fault.file).second) audit_.faults.push_back(fault);
  }

  void check_blobs() {
    audit_.blobs = files_.size();
    for (const auto& [digest, file] : files_) {
      const Result<Digest> actual = digest_of_file(store_.blob_path(digest));
      if (actual && *actual != digest) note(damaged_blob(store_.blob_path(digest)));
      if (!actual && actual.error().code != Errc::not_found) note(actual.error());
    }
  }

  void check_choice(const Choice& choice, std::string_view how) {
    chosen_[choice.checksum] = how;
    if (choice.source == Choice::Rank::unreadable) {
      note({Errc::malformed, to_text(choice.file),
            fmt::format("it does not say when the model was {}, which decides its precedence", how),
            "restore it from a backup, or pin or push the model again"});
    }
    if (held_.contains(choice.checksum)) return;
    // Release 1's `repnet rm` left the record of a push behind.
    if (how == "pushed" && !has_description(files_, choice.checksum)) return;
    note({Errc::not_found, to_text(store_.manifest_path(choice.checksum)),
          fmt::format("the manifest of a {} model is missing", how),
          fmt::format("restore it from a backup, push the model again, or give it up with "
                      "'repnet rm --force {}'",
                      to_string(choice.checksum))});
  }

  Result<Root> read_root(Checksum checksum) const {
    const std::filesystem::path file = store_.manifest_path(checksum);
    REPNET_TRY(const Manifest manifest, read_manifest(file, checksum, limits_));
    const Digest& digest = manifest.description.digest;
    Result<Blob> description = read_blob(store_.blob_path(digest), digest, limits_);
    if (!description && description.error().code == Errc::not_found) {
      return missing(digest, fmt::format("the description of {}", to_string(checksum)));
    }
    REPNET_CHECK(description);
    return manifest.open(*std::move(description), limits_).in(to_text(file));
  }

  [[nodiscard]] Error missing(const Digest& digest, std::string_view what) const {
    return {Errc::not_found, to_text(store_.blob_path(digest)), fmt::format("{} is missing", what),
            "restore it from a backup, or push or publish the model again"};
  }

  void check_representation(Checksum checksum) {
    const Result<Root> root = read_root(checksum);
    std::vector<Digest> absent;
    for (const BlobEntry& entry : root ? root->description().blobs : std::vector<BlobEntry>{}) {
      if (!store_.has(entry)) absent.push_back(entry.digest);
    }
    if (const auto is_held = is_present(store_.manifest_path(checksum)); is_held && !*is_held)
      return;
    if (!root) return note(root.error());
    ++(absent.empty() ? audit_.whole : audit_.partial);
    if (!chosen_.contains(checksum)) return;
    for (const Digest& digest : absent) {
      note(missing(digest, fmt::format("a blob of the {} model {} ({})", chosen_.at(checksum),
                                       to_string(checksum), root->description().name)));
    }
  }

  Result<> check_pushes(const PushLog::Tags& tags) {
    REPNET_TRY(const std::vector<PushLog::Push> pushes, log_.pushes());
    for (const PushLog::Push& push : pushes) {
      const Result<Blob> manifest = log_.manifest(push);
      if (!manifest && manifest.error().code != Errc::not_found) note(manifest.error());
    }
    for (const Error& fault : tags.faults) note(fault);
    for (const PushLog::Tag& tag : tags.readable) {
      REPNET_TRY(const bool is_on_record, is_present(log_.path_of(tag.push)));
      REPNET_TRY(const bool is_tagged, is_present(log_.path_of(tag.name)));
      if (is_on_record || !is_tagged) continue;
      note({Errc::not_found, to_text(log_.path_of(tag.name)),
            fmt::format("the push that the tag {} names is missing", tag.name),
            "push the model under that tag again, or delete this file"});
    }
    return {};
  }

  const Store& store_;
  const Limits& limits_;
  PushLog log_{store_.folder()};
  BlobFiles files_;
  std::set<Checksum> held_;
  std::map<Checksum, std::string_view> chosen_;  ///< "pinned", "mapped" or "pushed".
  std::set<std::string> blamed_;
  Store::Audit audit_;
};

}  // namespace

Result<Store::Audit> Store::audit() const {
  return Auditor{*this, limits_}.run();
}

}  // namespace repnet
