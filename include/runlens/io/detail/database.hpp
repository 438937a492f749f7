#pragma once

// Reads the tables of a SQLite file that may come from anywhere. Nothing that the file defines is
// run: no view, trigger, virtual table or generated column. Nothing is written, in it or beside it.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/io/byte_source.hpp>
#include <runlens/io/detail/read_all.hpp>
#include <runlens/io/detail/sqlite_magic.hpp>

#include <sqlite3.h>

#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace runlens::detail {

/// Columns are counted as they were asked for.
class database_row {
public:
    explicit database_row(sqlite3_stmt* statement) : statement_{statement} {}

    /// Nothing for a value that is no integer.
    [[nodiscard]] std::optional<std::int64_t> number(int column) const {
        auto* const value = sqlite3_column_value(statement_, column);
        return sqlite3_value_type(value) == SQLITE_INTEGER
                   ? std::optional{sqlite3_value_int64(value)}
                   : std::nullopt;
    }

    /// Nothing for a value that is no number.
    [[nodiscard]] std::optional<double> real(int column) const {
        auto const type = sqlite3_column_type(statement_, column);
        return type == SQLITE_FLOAT || type == SQLITE_INTEGER
                   ? std::optional{sqlite3_column_double(statement_, column)}
                   : std::nullopt;
    }

    /// Valid until the next row.
    [[nodiscard]] std::string_view text(int column) const {
        auto const* const bytes =
            reinterpret_cast<char const*>(sqlite3_column_text(statement_, column));
        return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
    }

private:
    sqlite3_stmt* statement_;
};

/// The size of the write-ahead log beside the file, in which its newest changes may wait.
inline std::uint64_t write_ahead_bytes(std::filesystem::path const& path) {
    std::error_code absent;
    auto const size =
        std::filesystem::file_size(std::filesystem::canonical(path, absent) += "-wal", absent);
    return absent ? 0 : size;
}

class database {
public:
    /// A plain file is read where it lies. Any other is held in memory, up to `profile_bytes`.
    database(std::string name, std::optional<std::filesystem::path> const& path, byte_source& bytes,
             limits const& bounds)
        : name_{std::move(name)} {
        constexpr std::uint64_t checks_for_any_file = 1000;
        constexpr std::uint64_t bytes_per_check = 50;
        constexpr int steps_per_check = 1000;
        bool const is_plain = path && is_plain_database(*path);
        auto const log_bytes = path ? write_ahead_bytes(*path) : 0;
        has_unread_log_ = log_bytes > 0 && !is_plain;
        open(is_plain ? address_of(*path, log_bytes > 0) : ":memory:");
        if (is_plain && log_bytes > 0) {
            // SQLite then indexes the log in memory, and needs no `-shm` file.
            for_each_row("PRAGMA locking_mode = EXCLUSIVE", [](database_row) {});
        }
        if (!is_plain) {
            load(read_all(bytes, "profile_bytes", bounds.profile_bytes, name_));
        }
        auto const size = is_plain ? std::filesystem::file_size(*path) : contents_.size();
        // In a damaged file pages may be reached many times over, so the work is bounded by the
        // size.
        checks_left_ = checks_for_any_file + (size + log_bytes) / bytes_per_check;
        sqlite3_progress_handler(handle_.get(), steps_per_check, is_out_of_work, this);
        sqlite3_limit(handle_.get(), SQLITE_LIMIT_LENGTH,
                      static_cast<int>(std::min<std::size_t>(bounds.record_bytes, INT_MAX)));
        for_each_row("PRAGMA cell_size_check = ON", [](database_row) {});
        // SQLite notices a missing page, but fills the rest of a cut one with zeros.
        for_each_row("PRAGMA page_size", [&](database_row row) {
            check(static_cast<std::int64_t>(size) % row.number(0).value_or(1) == 0
                      ? SQLITE_OK
                      : SQLITE_CORRUPT);
        });
        for_each_row(
            "SELECT name, type = 'table' AND rootpage > 0 FROM sqlite_master WHERE type IN "
            "('table', 'view')",
            [&](database_row row) { is_stored_[std::string{row.text(0)}] = row.number(1) == 1; });
    }

    database(database const&) = delete;
    database& operator=(database const&) = delete;
    ~database() = default;

    /// A write-ahead log is read only beside a plain file.
    [[nodiscard]] bool has_unread_log() const { return has_unread_log_; }

    /// By name: whether it is a stored table, and no view or virtual table.
    [[nodiscard]] std::map<std::string, bool> const& tables() const { return is_stored_; }

    /// Calls `visit(row)` with the columns of `needed` and then of `optional`, which are null if
    /// the table lacks them. A table that is not there has no rows.
    template <class Visit>
    void select(std::string const& table, word_list needed, word_list optional,
                Visit const& visit) {
        if (auto const query = query_for(table, needed, optional)) {
            for_each_row(*query, visit);
        }
    }

    [[noreturn]] void refuse(std::string const& why) const {
        throw error{error_code::wrong_format, why, {.file = name_}};
    }

private:
    static bool is_plain_database(std::filesystem::path const& path) {
        std::error_code ignored;
        std::string magic(sqlite_magic.size(), ' ');
        return std::filesystem::is_regular_file(path, ignored) &&
               std::ifstream{path, std::ios::binary}.read(magic.data(), std::ssize(magic)) &&
               magic == sqlite_magic;
    }

    /// `immutable` keeps SQLite from taking locks, and from making or replaying a journal. It would
    /// hide a write-ahead log too, so that is read through the file system that has no locks.
    static std::string address_of(std::filesystem::path const& path, bool has_log) {
        std::string address = "file:";
        for (char const c : path.string()) {
            address += is_identifier_char(c) ? std::string{c}
                                             : '%' + to_hex(static_cast<unsigned char>(c), 2);
        }
        return address + (has_log ? "?vfs=unix-none" : "?immutable=1");
    }

    static int is_out_of_work(void* self) {
        return static_cast<database*>(self)->checks_left_-- == 0 ? 1 : 0;
    }

    static std::string quoted(std::string_view name) {
        std::string text = "\"";
        for (char const c : name) {
            text.append(c == '"' ? 2 : 1, c);
        }
        return text + '"';
    }

    void open(std::string const& address) {
        sqlite3* handle = nullptr;
        auto const status =
            sqlite3_open_v2(address.c_str(), &handle,
                            SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
        handle_.reset(handle);
        check(status);
        check(sqlite3_db_config(handle, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr));
        check(sqlite3_db_config(handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr));
        for (int const feature : {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_VIEW,
                                  SQLITE_DBCONFIG_ENABLE_TRIGGER}) {
            check(sqlite3_db_config(handle, feature, 0, nullptr));
        }
    }

    void load(std::string contents) {
        // A database in memory can have no write-ahead log, which a version of 2 asks for.
        constexpr std::size_t format_versions = 18;
        contents_ = std::move(contents);
        contents_.replace(std::min(format_versions, contents_.size()), 2, "\1\1");
        check(sqlite3_deserialize(
            handle_.get(), "main", reinterpret_cast<unsigned char*>(contents_.data()),
            std::ssize(contents_), std::ssize(contents_), SQLITE_DESERIALIZE_READONLY));
    }

    void check(int status) const {
        switch (status) {
        case SQLITE_OK:
        case SQLITE_DONE:
            return;
        case SQLITE_NOMEM:
            throw std::bad_alloc{};
        case SQLITE_CORRUPT:
        case SQLITE_NOTADB:
        case SQLITE_INTERRUPT:
            refuse("the database is damaged or cut short; copy or export it again");
        default:
            refuse(std::string{"the database cannot be read: "} + sqlite3_errmsg(handle_.get()));
        }
    }

    template <class Visit>
    void for_each_row(std::string const& query, Visit const& visit) {
        sqlite3_stmt* prepared = nullptr;
        check(sqlite3_prepare_v2(handle_.get(), query.c_str(), -1, &prepared, nullptr));
        std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> const statement{
            prepared, sqlite3_finalize};
        auto status = sqlite3_step(prepared);
        for (; status == SQLITE_ROW; status = sqlite3_step(prepared)) {
            visit(database_row{prepared});
        }
        check(status);
    }

    /// `table_info` leaves generated columns out, so none is ever asked for.
    std::optional<std::string> query_for(std::string const& table, word_list needed,
                                         word_list optional) {
        auto const known = is_stored_.find(table);
        if (known == is_stored_.end()) {
            return std::nullopt;
        }
        if (!known->second) {
            refuse(table + " is a view or a virtual table, and only stored tables are read");
        }
        std::set<std::string> present;
        for_each_row("PRAGMA table_info(" + quoted(table) + ')',
                     [&](database_row row) { present.insert(to_lower(row.text(1))); });
        std::string columns;
        for (auto const& names : {needed, optional}) {
            for (auto const name : names) {
                bool const is_there = present.contains(to_lower(name));
                if (!is_there && is_any_of(name, needed)) {
                    refuse(fmt::format("the table {} has no column {}", table, name));
                }
                columns += (columns.empty() ? "" : ", ") + (is_there ? quoted(name) : "NULL");
            }
        }
        return "SELECT " + columns + " FROM " + quoted(table);
    }

    std::string name_;
    std::string contents_; // SQLite reads it until the handle is closed.
    std::unique_ptr<sqlite3, decltype(&sqlite3_close)> handle_{nullptr, sqlite3_close};
    std::uint64_t checks_left_ = 0;
    bool has_unread_log_ = false;
    std::map<std::string, bool> is_stored_;
};

} // namespace runlens::detail
