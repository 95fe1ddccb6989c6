#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "repnet/convert/pack.hpp"

namespace repnet::convert {

/// The kinds of Warning.
namespace loss {
inline constexpr std::string_view missing_texture = "missing_texture";
inline constexpr std::string_view missing_file = "missing_file";
inline constexpr std::string_view scaled_texture = "scaled_texture";
inline constexpr std::string_view dropped_node = "dropped_node";
inline constexpr std::string_view dropped_lines = "dropped_lines";
inline constexpr std::string_view dropped_frames = "dropped_frames";
/// An extension, record, animation, light, map or the like that the format cannot hold.
inline constexpr std::string_view dropped_feature = "dropped_feature";
inline constexpr std::string_view doubtful_joint = "doubtful_joint";
inline constexpr std::string_view bad_geometry = "bad_geometry";
inline constexpr std::string_view implausible_size = "implausible_size";
inline constexpr std::string_view doubtful_axes = "doubtful_axes";
inline constexpr std::string_view unused_setting = "unused_setting";
inline constexpr std::string_view unlisted_type = "unlisted_type";
inline constexpr std::array all{missing_texture, missing_file,   scaled_texture,  dropped_node,
                                dropped_lines,   dropped_frames, bad_geometry,    implausible_size,
                                doubtful_axes,   unused_setting, dropped_feature, doubtful_joint,
                                unlisted_type};
}  // namespace loss

/// One import's only way to its files, and the record of what it read and lost. It finds files
/// as modellers name them, and never outside the folders that it was given.
class Workspace {
 public:
  /// Paths in messages are relative to the first folder.
  Workspace(const std::vector<std::filesystem::path>& folders, const Limits& limits);

  /// The file that a model in the folder `from` means by `name`: the one at that path, or else
  /// the one of that name, in any case and any subfolder, whose path is most like it.
  Result<std::filesystem::path> find(std::string_view name, const std::filesystem::path& from);

  /// Fails unless `file`, with its links followed, lies in one of the folders.
  Result<> permit(const std::filesystem::path& file) const;

  /// @pre The user named `file`, or find() or permit() passed it.
  Result<Bytes> read(const std::filesystem::path& file);

  /// The text of a file that may turn out not to belong to the source. If it does, pass it to
  /// depend_on(). @pre As for read().
  Result<std::string> peek_text(const std::filesystem::path& file) const;
  void depend_on(const std::filesystem::path& file) { read_.insert(file); }

  [[nodiscard]] const std::vector<std::filesystem::path>& folders() const { return folders_; }
  [[nodiscard]] std::string shown(const std::filesystem::path& file) const;
  [[nodiscard]] const Limits& limits() const noexcept { return limits_; }

  // Neither records the same thing twice.
  void warn(std::string_view kind, const std::filesystem::path& file, std::string cause,
            std::string remedy);
  void note(std::string text);

  /// Sets the report's notes, warnings and files.
  void fill(PackReport& report) const;

 private:
  const std::multimap<std::string, std::filesystem::path>& files_by_name();

  std::vector<std::filesystem::path> folders_;
  Limits limits_;
  std::optional<std::multimap<std::string, std::filesystem::path>> files_by_name_;
  std::set<std::filesystem::path> read_;
  std::vector<Warning> warnings_;
  std::vector<std::string> notes_;
};

/// `file`, absolute and with the links among its folders followed.
[[nodiscard]] std::filesystem::path located(const std::filesystem::path& file);

/// By their names alone. @pre Neither has a trailing slash.
[[nodiscard]] bool lies_in(const std::filesystem::path& file, const std::filesystem::path& folder);

/// In lower case and without the dot.
[[nodiscard]] std::string extension_of(const std::filesystem::path& file);

/// The folder's entries, sorted. None if it cannot be read.
[[nodiscard]] std::vector<std::filesystem::directory_entry> list_folder(
    const std::filesystem::path& folder);

}  // namespace repnet::convert
