#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

namespace repnet {

/// What kind of thing went wrong. The numbers are stable.
enum class Errc {
  invalid_argument = 1,  ///< An option, address or setting that cannot be used.
  not_found = 2,
  io = 3,               ///< The system refused a read or a write.
  malformed = 4,        ///< Truncated, or not the format that it claims to be.
  digest_mismatch = 5,  ///< Content differs from the digest that names it.
  unsupported = 6,      ///< Well formed, but of a newer version or an unknown kind.
  limit_exceeded = 7,
  conflict = 8,  ///< Other content is already known by this name.
  network = 9,
  refused = 10,  ///< Not permitted: untrusted, unauthorised or outside the allowed folders.
  importer_failed = 11,
};

/// The enumerator's name, for JSON and metrics.
[[nodiscard]] std::string_view to_string(Errc code) noexcept;

/// A code for programs; file, cause and remedy for people.
struct Error {
  Errc code = Errc::invalid_argument;
  std::string file;  ///< A path, "path:line" or an address. Empty if the caller must supply it.
  std::string cause;
  std::string remedy;

  /// "file: cause; remedy", on one line and safe to print.
  [[nodiscard]] std::string message() const;

  /// This error, blamed on `culprit` unless it already names a file.
  [[nodiscard]] Error in(std::string culprit) const;
};

/// A value, or the reason that there is none. `Result<>` carries success alone.
template <class T = std::monostate>
class [[nodiscard]] Result {
 public:
  Result()
    requires std::is_same_v<T, std::monostate>
  = default;

  template <class U = T>
    requires(std::is_convertible_v<U, T> && !std::is_same_v<std::remove_cvref_t<U>, Result>)
  Result(U&& value) : state_{std::in_place_index<0>, std::forward<U>(value)} {}

  Result(Error error) : state_{std::in_place_index<1>, std::move(error)} {}

  explicit operator bool() const noexcept { return state_.index() == 0; }

  /// @pre There is a value; otherwise these throw std::bad_variant_access.
  T& operator*() & { return std::get<0>(state_); }
  const T& operator*() const& { return std::get<0>(state_); }
  T operator*() && { return std::get<0>(std::move(state_)); }
  T* operator->() { return &std::get<0>(state_); }
  const T* operator->() const { return &std::get<0>(state_); }

  /// @pre There is no value.
  [[nodiscard]] const Error& error() const { return std::get<1>(state_); }

  /// This result, with any error blamed on `culprit` unless it already names a file.
  Result in(std::string culprit) && {
    if (*this) return std::move(*this);
    return error().in(std::move(culprit));
  }

 private:
  std::variant<T, Error> state_;
};

}  // namespace repnet
