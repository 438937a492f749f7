#pragma once

/// @file
/// Every failure is an `error`, with a code and a place.

#include <runlens/core/detail/build_mode.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

namespace runlens {

/// Where in an input something was found. Parts that are not known are empty.
struct location {
    std::string file{};                    ///< A path or a URL, or a name such as `standard input`.
    std::optional<std::uint64_t> line{};   ///< From 1.
    std::optional<std::uint64_t> column{}; ///< From 1.
    std::optional<std::uint64_t> byte{};   ///< From 0, in the text after decompression.
    std::string key_path{}; ///< The place within a config, such as `model.layers[2].dim`.
};

/// `file:line:column: key.path` or `file: byte N`, with the unknown parts left out.
std::string to_string(location const& where);

/// `message`, led by its location if there is one.
std::string located(location const& where, std::string const& message);

namespace detail {

location redact_location(location where);

} // namespace detail

/// The kinds of failure, by which a program can tell them apart without reading their messages.
enum class error_code {
    io,               ///< A file could not be opened, read or written.
    wrong_format,     ///< The input is not the kind of file that was asked for.
    unsupported,      ///< This build, or the output format, cannot handle it.
    limit_exceeded,   ///< See `limits`.
    invalid_argument, ///< The caller asked for something that makes no sense.
    syntax,           ///< The text is not valid JSON, YAML or TOML.
    missing_key,      ///< A key path or a reference leads nowhere.
    wrong_type,       ///< A value does not fit its C++ type; see `binding_error`.
    invalid_layout,   ///< The degrees and batch sizes of a parallel layout do not fit together.
    not_ready,        ///< A rank table that is still being filled in.
    malformed_entry,  ///< An entry of a rank table.
    duplicate_rank,   ///< A rank table gives one rank to two devices.
    duplicate_device, ///< A rank table gives one device to two ranks.
    unknown_rank,     ///< No device or trace has the rank that was asked for.
    unknown_device,   ///< No rank has the device that was asked for.
    ambiguous_device, ///< A device id that several servers have.
    strict,           ///< A diagnostic, in strict mode.
};

/// The root of every exception that runlens throws. `what()` includes the location, and no
/// secret.
class error : public std::runtime_error {
public:
    /// `message` should leave out the place, which is put before it.
    error(error_code code, std::string const& message, location where = {});

    /// Branch on this, and not on the wording of `what()`.
    [[nodiscard]] error_code code() const noexcept { return code_; }
    /// The place in an input, whose parts are empty where the failure has none.
    [[nodiscard]] location const& where() const noexcept { return parts_->where; }
    /// The message without its place.
    [[nodiscard]] std::string const& reason() const noexcept { return parts_->reason; }

private:
    struct parts {
        location where;
        std::string reason;
    };

    error_code code_;
    std::shared_ptr<parts const> parts_; // Shared, so that copying an error cannot throw.
};

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/core/error.ipp>
#endif
