#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <functional>
#include <mutex>

#include "assemble/poor_levels.hpp"
#include "import/import.hpp"
#include "pack/job.hpp"
#include "repnet/first_picture.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "source/archive.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;

/// Bounds this process's address space for as long as it lasts.
class MemoryLimit {
 public:
  explicit MemoryLimit(std::uint64_t bytes) {
    ::getrlimit(RLIMIT_AS, &before_);
    const rlimit lowered{std::min<rlim_t>(bytes, before_.rlim_cur), before_.rlim_max};
    ::setrlimit(RLIMIT_AS, &lowered);
  }
  MemoryLimit(const MemoryLimit&) = delete;
  MemoryLimit& operator=(const MemoryLimit&) = delete;
  ~MemoryLimit() { ::setrlimit(RLIMIT_AS, &before_); }

 private:
  rlimit before_{};
};

/// The importers follow a file's nesting by recursion, before repnet can count it. This tells that
/// crash from others, by the address of the fault.
void exit_on_stack_overflow() {
  constexpr std::uintptr_t largest_frame_bytes = 1U << 20;
  static std::array<char, 1U << 16> spare_stack;
  static const auto top = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  static rlimit stack{};
  if (::getrlimit(RLIMIT_STACK, &stack) != 0 || stack.rlim_cur == RLIM_INFINITY) return;
  const stack_t spare{.ss_sp = spare_stack.data(), .ss_size = spare_stack.size()};
  ::sigaltstack(&spare, nullptr);

  struct sigaction action{};
  action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
  action.sa_sigaction = [](int signal, siginfo_t* fault, void*) {
    const std::uintptr_t depth = top - reinterpret_cast<std::uintptr_t>(fault->si_addr);
    if (depth < stack.rlim_cur + largest_frame_bytes) ::_exit(worker_out_of_stack);
    static_cast<void>(::raise(signal));
  };
  ::sigaction(SIGSEGV, &action, nullptr);
}

Result<fs::path> only_source(const fs::path& folder) {
  REPNET_TRY(std::vector<fs::path> sources, find_sources(folder));
  const auto is_toml = [](const fs::path& file) { return extension_of(file) == "toml"; };
  if (std::ranges::any_of(sources, is_toml)) std::erase_if(sources, std::not_fn(is_toml));
  if (sources.size() == 1) return sources.front();
  if (sources.empty()) {
    return Error{.code = Errc::not_found,
                 .cause = "it holds no model and no vehicle.toml",
                 .remedy = "check that it is the right archive, and not one inside another"};
  }
  Words names;
  for (const fs::path& source : sources) names.push_back(source.lexically_relative(folder));
  return Error{.cause = fmt::format("it holds several vehicles: {}", quoted_list(names)),
               .remedy = "pack them all with 'repnet convert', or add a vehicle.toml"};
}

Result<Import> import_archive(const Job& job) {
  const fs::path folder = located(job.scratch / "_").parent_path();
  REPNET_CHECK(extract_archive(job.source, folder, job.options.assemble.limits));
  REPNET_TRY(const fs::path source, only_source(folder));
  Result<Import> imported = import_vehicle(source, folder, job.options);
  if (!imported) {
    Error error = imported.error();
    if (error.file.starts_with(folder.native()))
      error.file.replace(0, folder.native().size(), job.source);
    return error;
  }
  std::vector<fs::path>& files = imported->report.files_read;
  std::erase_if(files,
                [&](const fs::path& file) { return file.native().starts_with(folder.native()); });
  files.push_back(located(job.source));
  std::ranges::sort(files);
  return imported;
}

Result<Import> import_within_limits(const Job& job) {
  const std::uint64_t bytes = job.options.assemble.limits.importer_bytes;
  try {
    const MemoryLimit limit{bytes};
    if (!job.scratch.empty()) return import_archive(job);
    return import_vehicle(job.source, located(job.source).parent_path(), job.options);
  } catch (const std::bad_alloc&) {
    if (rlimit given{}; ::getrlimit(RLIMIT_AS, &given) == 0 && given.rlim_cur < bytes) {
      return Error{.code = Errc::limit_exceeded,
                   .cause = fmt::format("the importer needs more memory than the {} that this "
                                        "process may take",
                                        format_bytes(given.rlim_cur)),
                   .remedy = "export the model again or, if it is just large, raise 'ulimit -v'"};
    }
    return Error{.code = Errc::limit_exceeded,
                 .cause = fmt::format("the importer needs more memory than the limit "
                                      "importer_bytes, {}",
                                      format_bytes(bytes)),
                 .remedy =
                     "export the model again or, if it is just large, give "
                     "--limit importer_bytes=N"};
  } catch (const std::exception& error) {
    return Error{.code = Errc::importer_failed,
                 .cause = fmt::format("the importer failed ({})", error.what()),
                 .remedy = "export it again, or in another format"};
  }
}

void send_step(std::string_view step) {
  static std::mutex sending;
  const std::lock_guard lock{sending};
  send_all(worker_socket, as_bytes(printable(step) + '\n'));
}

Result<Reply> finish(const Job& job, Import imported) {
  if (job.task == Job::Task::draft) {
    return Reply{.draft = describe_in_toml(imported, job.options, job.output)};
  }
  PackReport& report = imported.report;
  if (std::ranges::count(report.files_read, located(job.output)) > 0) {
    return Error{.file = job.output,
                 .cause = "the output would replace one of the model's own files",
                 .remedy = "give -o another name, ending in .rep"};
  }
  AssembleOptions options = job.options.assemble;
  options.on_progress = send_step;
  send_step("comparing levels");
  if (!job.options.keep_levels && options.level_shares.empty())
    std::ranges::move(drop_poor_levels(imported.vehicle), std::back_inserter(report.notes));
  REPNET_TRY(const Representation packed, assemble(imported.vehicle, options));
  send_step("writing the file");
  REPNET_CHECK(write_rep(job.output, packed));
  const Description& description = packed.description();
  const glm::vec3 size = description.bounds.size();
  report.checksum = packed.checksum();
  report.bytes = packed.root.total_bytes();
  report.extent_m = {size.z, size.x, size.y};
  for (std::size_t i = 0; i < report.states.size(); ++i) {
    const std::vector<Level>& levels = description.states[i].levels;
    report.states[i].triangles = levels.front().triangles;
    report.states[i].levels = static_cast<std::uint32_t>(levels.size());
  }
  const Blob& coarsest = packed.blob(first_picture_mesh(description, 0));
  if (const std::size_t bytes = encode_first_picture({packed.root, coarsest}).size();
      bytes > first_picture_goal) {
    report.notes.push_back(
        fmt::format("the first picture takes {} bytes, not {} or fewer, since so many parts, "
                    "lights and switches are described; it is slower to appear over a slow link",
                    bytes, first_picture_goal));
  }
  return Reply{.report = std::move(report)};
}

}  // namespace

std::optional<int> serve_as_worker(int argc, char** argv) {
  if (argc != 2 || argv[1] != worker_argument) return std::nullopt;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);  // A hung importer must not outlive a killed parent.
  const rlimit no_core{};
  ::setrlimit(RLIMIT_CORE, &no_core);
  exit_on_stack_overflow();

  Bytes request;
  receive_all(worker_socket, request);
  const std::optional<Job> job = decode_job(request);
  if (!job) return 2;
  Result<Import> imported = import_within_limits(*job);
  const Result<Reply> reply = imported ? finish(*job, *std::move(imported)) : imported.error();
  send_step("");
  return send_all(worker_socket, encode(reply)) ? 0 : 1;
}

}  // namespace repnet::convert
