#pragma once

// Paths into a document: `model.layers[2].dim`, `tags."a.b"`, `tags["a.b"]`.

#include <runlens/core/detail/build_mode.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// A key that is a number also serves as an index, where the value turns out to be a list.
struct path_step {
    std::string key;
    bool is_index = false;
};

using key_path = std::vector<path_step>;
using key_path_view = std::span<path_step const>;

std::string path_with_key(std::string path, std::string_view key);

std::string path_with_index(std::string const& path, std::size_t index);

std::string path_text(key_path_view steps, std::string path = {});

class key_path_parser {
public:
    explicit key_path_parser(std::string_view text) : text_{text}, rest_{text} {}

    /// Reads up to the end, or up to the first `=` outside quotes if `stop_at_equals`.
    key_path parse(bool stop_at_equals);

    [[nodiscard]] std::string_view rest() const { return rest_; }

private:
    void expect(bool found, char const* what) const;

    bool take(char wanted);

    [[nodiscard]] bool at_quote() const {
        return rest_.starts_with('"') || rest_.starts_with('\'');
    }

    std::string quoted();

    std::string bare(std::string_view enders);

    std::string index();

    std::string_view text_;
    std::string_view rest_;
};

/// The empty path is the whole document.
key_path parse_key_path(std::string_view text);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/format/detail/key_path.ipp>
#endif
