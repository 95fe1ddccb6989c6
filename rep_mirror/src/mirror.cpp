#include "repnet/mirror/mirror.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "folder.hpp"
#include "repnet/detail/catching.hpp"
#include "repnet/detail/file_system.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "warnings.hpp"

namespace repnet::mirror {
namespace {

using namespace std::chrono_literals;

/// Between looks at the files, in case somebody has removed one.
constexpr Duration examination_interval = 5s;
/// While many models are being written, the tables catch up this often.
constexpr Duration listing_interval = 2s;
constexpr Duration retry_interval = 30s;

/// Whether trying the same model again could end otherwise. An untrusted one may yet be signed.
bool may_pass(const Error& error) {
  return error.code != Errc::malformed && error.code != Errc::unsupported &&
         error.code != Errc::limit_exceeded;
}

}  // namespace

class Mirror::State {
 public:
  State(MirrorOptions options, Folder folder, Ledger ledger)
      : options_{std::move(options)},
        folder_{std::move(folder)},
        ledger_{std::move(ledger)},
        warnings_{options_.log},
        is_report_due_{ledger_.is_change_unreported} {}

  [[nodiscard]] const Folder& folder() const { return folder_; }

  Result<> check_tables() const {
    std::set<std::string> names;
    for (const Table& table : options_.tables) {
      if (!names.insert(to_lower(table.file)).second) {
        return Error{Errc::invalid_argument, to_text(folder_.path_of(table.file)),
                     "two tables would have this name", "rename the template"};
      }
      REPNET_CHECK(own_digest_of(table));
    }
    return {};
  }

  void update(Source& source, Time now) {
    if (now >= next_examination_) {
      next_examination_ = now + examination_interval;
      forget_damaged_models();
      is_listing_due_ = true;
    }
    const Candidates candidates = source.candidates(ledger_.rows, now);
    const Rows before = ledger_.rows;
    std::erase_if(ledger_.rows, [&](const auto& row) {
      return !candidates.contains(row.first) || find(row.second.checksum) == nullptr;
    });
    wanted_faults_.clear();
    Time next_listing = Clock::now() + listing_interval;
    for (const auto& [type, matches] : candidates) {
      const auto best = std::ranges::find_if(
          matches, [&](const Match& match) { return obtain(match.checksum, source, now); });
      if (best != matches.end()) ledger_.rows[type] = *best;
      if (Clock::now() < next_listing) continue;
      publish();
      next_listing = Clock::now() + listing_interval;
    }
    std::erase_if(faults_,
                  [&](const auto& entry) { return !wanted_faults_.contains(entry.first); });
    log_changes(before);
    if (!cut_short_.empty()) report_early_stop(source);
    if (!is_listing_due_ && ledger_.rows == before) return;
    publish();
    // Until the product has been told, it may be using the old table.
    if (options_.prune && listing_ && !ledger_.is_change_unreported) note(pruning_, prune());
  }

  Result<> outcome() const {
    for (const Result<>* step : {&listing_, &reporting_, &pruning_, &finishing_})
      REPNET_CHECK(*step);
    std::vector<std::string> unwritten;
    for (const auto& [checksum, fault] : faults_) {
      if (!fault.is_untrusted) unwritten.push_back(to_string(checksum));
    }
    if (unwritten.empty()) return {};
    return Error{Errc::io, to_text(options_.folder),
                 fmt::format("these models could not be written: {}", fmt::join(unwritten, " ")),
                 "see the warning about each"};
  }

 private:
  struct Fault {
    Time retry_at;
    bool is_untrusted = false;
  };

  [[nodiscard]] std::pair<Checksum, std::string> key_of(Checksum checksum) const {
    const bool has_faces =
        options_.format == "flt" && options_.geometry == scene::FltGeometry::faces;
    return {checksum, options_.format + (has_faces ? " faces" : "")};
  }

  /// Null unless it is in the folder, in our format, and from a vendor whom we trust now.
  [[nodiscard]] const WrittenModel* find(Checksum checksum) const {
    const auto found = ledger_.models.find(key_of(checksum));
    const bool is_fit =
        found != ledger_.models.end() && options_.trust.accepts(found->second.signers);
    return is_fit ? &found->second : nullptr;
  }

  /// Whether the folder has the model, once it has been written if it can be.
  bool obtain(Checksum checksum, Source& source, Time now) {
    if (find(checksum) != nullptr) return true;
    if (const auto fault = faults_.find(checksum); fault != faults_.end()) {
      wanted_faults_.insert(checksum);
      if (now < fault->second.retry_at) return false;
    }
    const std::optional<Root> root = source.root_of(checksum);
    if (!root) return false;
    if (is_cut_short(checksum)) return false;
    const Result<> trusted = options_.trust.check(*root);
    const Result<> written = trusted ? catching([&] { return write(*root, source); }) : trusted;
    if (written) {
      faults_.erase(checksum);
      return true;
    }
    if (is_cut_short(checksum)) return false;
    Error error = written.error();
    if (error.file == to_string(checksum)) error.file.clear();
    warnings_.give({error.code, label_of(*root),
                    fmt::format("it is left out: {}{}{}", error.file,
                                error.file.empty() ? "" : ": ", error.cause),
                    error.remedy});
    faults_[checksum] = {may_pass(error) ? now + retry_interval : never, !trusted};
    wanted_faults_.insert(checksum);
    return false;
  }

  bool is_cut_short(Checksum checksum) {
    if (options_.is_over()) cut_short_.insert(checksum);
    return cut_short_.contains(checksum);
  }

  /// An exercise may be left at any moment, but a replay or one reading is to be finished.
  void report_early_stop(const Source& source) {
    const Error error{
        Errc::io, to_text(options_.folder),
        fmt::format("the mirror stopped with {} of its models still to write", cut_short_.size()),
        "run it again, or for longer"};
    warnings_.give(error);
    if (source.has_ended()) finishing_ = error;
  }

  [[nodiscard]] static std::string label_of(const Root& root) {
    constexpr std::size_t longest_name = 80;
    return fmt::format("{} ({})", to_string(root.checksum()),
                       root.description().name.substr(0, longest_name));
  }

  Result<> write(const Root& root, Source& source) {
    constexpr int most_copies = 9;
    constexpr std::size_t longest_name = 24;

    REPNET_TRY(const Representation representation, source.fetch(root));
    const std::string name = to_lower(plain_name(root.description().name, longest_name));
    for (int copy = 1;; ++copy) {
      // The number goes early, since the names of a .flt's images take only the start of its own.
      const std::string file =
          fmt::format("{}{}_{}.{}", name, copy == 1 ? "" : fmt::format("_{}", copy),
                      to_string(root.checksum()), options_.format);
      Result<> written = write_as(file, representation);
      if (written || written.error().code != Errc::conflict || copy == most_copies) return written;
    }
  }

  Result<> write_as(const std::string& file, const Representation& representation) {
    const Description& description = representation.description();
    REPNET_TRY(scene::Draft draft,
               scene::draft_export(representation, file, {}, options_.limits, options_.geometry));
    draft.beside.push_back({file, std::move(draft.content)});
    WrittenModel model{description.name, signers_of(representation.root)};
    for (const scene::SideFile& one : draft.beside) {
      REPNET_TRY(model.files.emplace_back(), folder_.add(one.name, one.content));
    }
    ledger_.models[key_of(representation.checksum())] = std::move(model);
    note_change();

    const scene::Omissions omissions = scene::omissions_of(description, file);
    std::vector<std::string> lacks;
    lacks.reserve(omissions.visible.size() + 1);
    for (const scene::Omissions::Visible& one : omissions.visible) lacks.push_back(one.what);
    if (!omissions.other.empty()) lacks.push_back(fmt::to_string(fmt::join(omissions.other, ", ")));
    options_.log(omissions.visible.empty() ? Severity::info : Severity::warning,
                 fmt::format("wrote {}{}{}", file, lacks.empty() ? "" : ", which leaves out ",
                             fmt::join(lacks, "; ")));
    return {};
  }

  void forget_damaged_models() {
    for (auto entry = ledger_.models.begin(); entry != ledger_.models.end();) {
      const auto is_damaged = std::bind_front(&State::is_damaged, this);
      entry = std::ranges::any_of(entry->second.files, is_damaged) ? ledger_.models.erase(entry)
                                                                   : std::next(entry);
    }
  }

  bool is_damaged(WrittenFile& file) {
    const Result<Folder::Condition> condition = folder_.examine(file);
    if (!condition) warnings_.give(condition.error());
    if (condition && *condition == Folder::Condition::changed) {
      warnings_.give({Errc::conflict, to_text(folder_.path_of(file.name)),
                      "somebody has changed it, so it is left alone and no longer listed",
                      "to have a changed model listed, pack it and publish it"});
    }
    return condition && *condition != Folder::Condition::intact;
  }

  /// That of the table as it is on disk, if it is there. Fails unless a mirror wrote it.
  Result<std::optional<Digest>> own_digest_of(const Table& table) const {
    REPNET_TRY(const std::optional<Digest> digest, folder_.digest_of(table.file));
    const auto known = ledger_.tables.find(table.file);
    if (!digest || (known != ledger_.tables.end() && known->second.contains(*digest)))
      return digest;
    return Error{
        Errc::conflict, to_text(folder_.path_of(table.file)),
        "the mirror did not write this file, or somebody has changed it, so it is left alone",
        "move it away, or give another folder"};
  }

  void publish() {
    is_listing_due_ = false;
    note(listing_, write_tables());
    if (!is_report_due_ || !listing_) return;
    is_report_due_ = false;
    // Each run of the command is an event of its own, so each failure is logged.
    reporting_ = options_.on_change ? options_.on_change() : Result<>{};
    if (!reporting_) return options_.log(Severity::warning, reporting_.error().message());
    ledger_.is_change_unreported = false;
    note(listing_, folder_.write_ledger(ledger_));
  }

  /// A table that cannot be written does not hold up the others.
  Result<> write_tables() {
    std::vector<TableRow> rows;
    for (const auto& [type, match] : ledger_.rows) {
      const WrittenModel& model = *find(match.checksum);
      rows.push_back({type, model.files.back().name, model.name, match.checksum,
                      match.kind == Match::Kind::stand_in});
    }
    Result<> outcome;
    for (const Table& table : options_.tables) {
      Result<> written = write_table(table, table.render(rows));
      if (outcome) outcome = std::move(written);
    }
    REPNET_CHECK(folder_.write_ledger(ledger_));
    return outcome;
  }

  Result<> write_table(const Table& table, const std::string& text) {
    REPNET_TRY(const std::optional<Digest> old, own_digest_of(table));
    const Digest digest = Digest::of(as_bytes(text));
    if (old == digest) return {};
    ledger_.tables[table.file] = {digest, old.value_or(digest)};
    note_change();
    REPNET_CHECK(folder_.write_ledger(ledger_));
    if (old) return folder_.replace(table.file, as_bytes(text));
    REPNET_CHECK(folder_.add(table.file, as_bytes(text)));
    return {};
  }

  Result<> prune() {
    std::set<const WrittenModel*> listed;
    std::set<std::string> needed;
    for (const auto& [type, match] : ledger_.rows) listed.insert(find(match.checksum));
    for (const WrittenModel* model : listed) {
      for (const WrittenFile& file : model->files) needed.insert(file.name);
    }
    for (auto entry = ledger_.models.begin(); entry != ledger_.models.end();) {
      std::vector<WrittenFile>& files = entry->second.files;
      if (listed.contains(&entry->second)) {
        ++entry;
        continue;
      }
      next_examination_ = long_ago;  // In case only some of its files can be removed.
      for (auto file = files.rbegin(); file != files.rend(); ++file) {
        REPNET_TRY(const Folder::Condition condition, folder_.examine(*file));
        if (condition == Folder::Condition::intact && !needed.contains(file->name))
          REPNET_CHECK(remove_file(folder_.path_of(file->name)));
      }
      options_.log(Severity::info, "removed " + printable(files.back().name));
      entry = ledger_.models.erase(entry);
    }
    return folder_.write_ledger(ledger_);
  }

  void log_changes(const Rows& before) const {
    for (const auto& [type, match] : before) {
      if (!ledger_.rows.contains(type))
        options_.log(Severity::info, to_string(type) + " has no model any longer");
    }
    for (const auto& [type, match] : ledger_.rows) {
      if (const auto was = before.find(type); was != before.end() && was->second == match) continue;
      options_.log(
          Severity::info,
          fmt::format("{} is {}{}", to_string(type), find(match.checksum)->files.back().name,
                      match.kind == Match::Kind::stand_in ? ", a stand-in" : ""));
    }
  }

  void note_change() { is_listing_due_ = is_report_due_ = ledger_.is_change_unreported = true; }

  /// Keeps the latest outcome of a step that is done again and again.
  void note(Result<>& step, Result<> latest) {
    if (!latest) warnings_.give(latest.error());
    if (latest && !step) warnings_.withdraw(step.error());
    step = std::move(latest);
  }

  MirrorOptions options_;
  Folder folder_;
  Ledger ledger_;  ///< After the start of an update, find() has the model of each of its rows.
  Warnings warnings_;
  std::map<Checksum, Fault> faults_;
  std::set<Checksum> wanted_faults_;  ///< Those that the latest update came upon.
  std::set<Checksum> cut_short_;      ///< Not written, because the program is stopping.
  Time next_examination_ = long_ago;
  bool is_listing_due_ = false;
  bool is_report_due_;
  Result<> listing_;
  Result<> reporting_;
  Result<> pruning_;
  Result<> finishing_;
};

Mirror::Mirror(std::unique_ptr<State> state) : state_{std::move(state)} {}
Mirror::Mirror(Mirror&&) noexcept = default;
Mirror::~Mirror() = default;

Result<Mirror> Mirror::open(MirrorOptions options) {
  REPNET_TRY(Folder folder, Folder::open(options.folder));
  REPNET_TRY(Ledger ledger, folder.read_ledger());
  auto state = std::make_unique<State>(std::move(options), std::move(folder), std::move(ledger));
  REPNET_CHECK(state->check_tables());
  return Mirror{std::move(state)};
}

std::filesystem::path Mirror::cache_folder() const {
  return state_->folder().own_path_of("cache");
}

void Mirror::update(Source& source, Time now) {
  state_->update(source, now);
}

Result<> Mirror::outcome() const {
  return state_->outcome();
}

}  // namespace repnet::mirror
