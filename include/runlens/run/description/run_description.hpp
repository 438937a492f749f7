#pragma once

/// @file
/// What ran, and on what. The key names are those of Ludwig's description.json.

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/version.hpp>
#include <runlens/device/device_info.hpp>
#include <runlens/format/detail/binding/absent_fields.hpp>

#include <boost/json/value.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace runlens {

/// One GPU under Ludwig's keys.
struct gpu_description {
    std::optional<std::string> gpu_type{}; ///< The model's name.
    /// The major and the minor compute capability.
    std::optional<std::array<int, 2>> device_capability{};
    /// Ludwig's own files hold PyTorch's text here.
    std::variant<device_info, std::string> device_properties{};
};

/// One host, with the GPUs that any of its processes sees.
struct node_description {
    std::string host{}; ///< Processes with the same host name are one node.
    /// The newest CUDA that the node's driver supports.
    std::optional<std::string> cuda_driver_version{};
    std::vector<device_info> devices{}; ///< A GPU that several processes see is listed once.
};

/// The hardware. The GPU fields are unknown unless a GPU was given.
struct compute_description {
    /// The number of nodes, from the launcher unless `describe_nodes` counted the hosts.
    std::optional<std::int64_t> num_nodes{};
    std::optional<std::int64_t> world_size{}; ///< Under a launcher.
    /// The number of GPUs that the describing process sees.
    std::optional<std::int64_t> gpus_per_node{};
    /// The program was compiled for these, such as `sm_90a`.
    std::optional<std::vector<std::string>> arch_list{};
    std::optional<std::string> gencode_flags{}; ///< These flags make nvcc build `arch_list`.
    /// The newest CUDA that the driver supports.
    std::optional<std::string> cuda_driver_version{};
    std::optional<std::string> cuda_runtime_version{}; ///< The program uses this version of CUDA.
    /// The describing process's own GPUs, by id.
    std::optional<std::map<std::int64_t, gpu_description>> devices{};
    std::optional<std::vector<node_description>> nodes{}; ///< From `describe_nodes`.
};

/// The version of the stored format.
inline constexpr int description_schema = 1;

/// Every format leaves out the fields that are empty.
struct run_description {
    int schema = description_schema;              ///< A file with a newer one is refused.
    std::optional<std::string> runlens_version{}; ///< Absent in a file that Ludwig wrote.
    std::optional<std::string> command{};         ///< Quoted, so that it can be pasted.
    std::optional<std::string> commit_hash{};     ///< 12 characters.
    /// Whether a tracked file differed from the commit, if git could tell.
    std::optional<bool> commit_dirty{};
    std::optional<std::string> repository{};   ///< The folder that the commit is of.
    std::optional<std::int64_t> random_seed{}; ///< The seed that the caller gave.
    /// The path or URL of unsplit data, by default with secrets redacted.
    std::optional<std::string> dataset{};
    std::optional<std::string> training_set{};   ///< The path or URL of the split to learn from.
    std::optional<std::string> validation_set{}; ///< The path or URL of the split to tune on.
    std::optional<std::string> test_set{};       ///< The path or URL of the split that is held out.
    /// A path, or the metadata itself.
    std::optional<boost::json::value> training_set_metadata{};
    /// Unless it was given, it is the one format that the datasets' names tell.
    std::optional<std::string> data_format{};
    /// The run's settings, by default with secrets redacted.
    std::optional<boost::json::value> config{};
    std::map<std::string, std::string> frameworks{}; ///< Name and version.
    /// The name and the version of the compiler that built the describing program.
    std::optional<std::string> compiler{};
    std::optional<std::string> host{}; ///< The describing process ran on the machine of this name.
    compute_description
        compute{}; ///< The hardware. Covers the whole job only after `describe_nodes`.
    std::optional<boost::json::value> extra{}; ///< The keys of a loaded file that have no field.
    /// What could not be found out, stored or read.
    std::vector<diagnostic> diagnostics{};
};

/// @cond
template <>
inline constexpr bool detail::omits_absent_fields<run_description> = true;
/// @endcond

} // namespace runlens
