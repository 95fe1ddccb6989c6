#pragma once

// What differs between systems in timers, memory, and the running of a program.

#include <chrono>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace repnet::platform {

/// While the result lives, the process's timers are good to about a millisecond.
[[nodiscard]] std::shared_ptr<void> ask_for_fine_timers();
/// For waits of under a millisecond.
void sleep_briefly_until(std::chrono::steady_clock::time_point time);

/// Holds a name among all the processes of this machine while the result lives, or until this one
/// dies. Null if the name is taken.
[[nodiscard]] std::shared_ptr<void> claim_name(const std::string& name);

/// Gives the pages of an array that is about to be freed back to the system, if the allocator would
/// keep them. Its content is lost.
void discard_pages(void* start, std::size_t bytes) noexcept;

/// Has the console show UTF-8, and returns the program's name and arguments in it.
[[nodiscard]] std::vector<std::string> start_program(std::span<char* const> main_arguments);
[[nodiscard]] std::filesystem::path program_path();
/// Runs another program in place of this one. It returns only on failure, with errno's number.
[[nodiscard]] int become_program(const std::filesystem::path& program,
                                 std::vector<std::string> arguments);
/// `handler` is called at the first request to stop, such as Ctrl-C. The second ends the process.
void on_stop_request(void (*handler)(int));

}  // namespace repnet::platform
