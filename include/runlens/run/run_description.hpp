#pragma once

// What ran, and on what. The key names are those of Ludwig's description.json.

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/version.hpp>
#include <runlens/device/device_info.hpp>
#include <runlens/format/detail/absent_fields.hpp>

#include <boost/json/value.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace runlens {

struct gpu_description {
    std::optional<std::string> gpu_type{};
    std::optional<std::array<int, 2>> device_capability{};
    /// Ludwig's own files hold PyTorch's text here.
    std::variant<device_info, std::string> device_properties{};
};

struct node_description {
    std::string host{};
    std::optional<std::string> cuda_driver_version{};
    std::vector<device_info> devices{};
};

struct compute_description {
    std::optional<std::int64_t> num_nodes{};
    std::optional<std::int64_t> world_size{}; ///< Under a launcher.
    std::optional<std::int64_t> gpus_per_node{};
    std::optional<std::vector<std::string>> arch_list{};
    std::optional<std::string> gencode_flags{};
    std::optional<std::string> cuda_driver_version{};
    std::optional<std::string> cuda_runtime_version{};
    std::optional<std::map<std::int64_t, gpu_description>> devices{};
    std::optional<std::vector<node_description>> nodes{}; ///< From `describe_nodes`.
};

/// The version of the stored format.
inline constexpr int description_schema = 1;

/// Every format leaves out the fields that are empty.
struct run_description {
    int schema = description_schema;
    std::optional<std::string> runlens_version{}; ///< Absent in a file that Ludwig wrote.
    std::optional<std::string> command{};         ///< Quoted, so that it can be pasted.
    std::optional<std::string> commit_hash{};     ///< 12 characters.
    std::optional<bool> commit_dirty{};
    std::optional<std::string> repository{}; ///< The folder that the commit is of.
    std::optional<std::int64_t> random_seed{};
    std::optional<std::string> dataset{};
    std::optional<std::string> training_set{};
    std::optional<std::string> validation_set{};
    std::optional<std::string> test_set{};
    std::optional<boost::json::value> training_set_metadata{};
    std::optional<std::string> data_format{};
    std::optional<boost::json::value> config{};
    std::map<std::string, std::string> frameworks{}; ///< Name and version.
    std::optional<std::string> compiler{};
    std::optional<std::string> host{};
    compute_description compute{};
    std::optional<boost::json::value> extra{}; ///< The keys of a loaded file that have no field.
    std::vector<diagnostic> diagnostics{};
};

template <>
inline constexpr bool detail::omits_absent_fields<run_description> = true;

} // namespace runlens
