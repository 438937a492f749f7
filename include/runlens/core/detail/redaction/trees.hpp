#pragma once

// Replaces the secrets in a config or another tree of values.

#include <runlens/core/detail/redaction/find_secrets.hpp>

#include <boost/json/value.hpp>

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

namespace runlens::detail {

/// Keeps apart the names that redaction has made alike, by numbering all but the first.
class name_redactor {
public:
    std::string operator()(std::string_view name, bool is_secret = false);

private:
    std::map<std::string, std::size_t> counts_;
};

/// Where a value stands in its tree.
struct tree_place {
    std::string_view key{};
    std::string_view secret_name{}; ///< The nearest name above that stands for a secret, if any.
    text_kind kind = text_kind::settings;
};

/// A secret is hidden wherever the tree repeats it, as a YAML alias or a resolved reference does.
void redact_value(boost::json::value& value, tree_place const& place = {});

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/core/detail/redaction/trees.ipp>
#endif
