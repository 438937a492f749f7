#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/device/device_peaks.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace runlens {
namespace detail {

struct peak_row {
    std::string_view words;        ///< The device's name must have each of them, as a whole word.
    std::int64_t multiprocessors;  ///< Or compute units.
    std::array<double, 8> figures; ///< In the order of `device_peaks`, with 0 for none.
    std::string_view source;
};

/// The first row that fits is taken. Where a vendor prints figures with sparsity, these are half.
/// GeForce cards have those for accumulating in FP32, as PyTorch does.
// clang-format off
inline constexpr auto peak_table = std::to_array<peak_row>({
    //                 SMs   fp64   fp32   tf32    fp16    bf16    fp8     int8    GB/s
    {"v100s",          80,  {8.2,   16.4,  0,      130,    0,      0,      0,      1134}, "NVIDIA V100 datasheet, V100S"},
    {"v100 pcie",      80,  {7,     14,    0,      112,    0,      0,      0,      900},  "NVIDIA V100 datasheet, PCIe"},
    {"v100",           80,  {7.8,   15.7,  0,      125,    0,      0,      0,      900},  "NVIDIA V100 datasheet, SXM2"},
    {"t4",             40,  {0,     8.1,   0,      65,     0,      0,      130,    320},  "NVIDIA T4 datasheet"},
    {"a100 80gb pcie", 108, {19.5,  19.5,  156,    312,    312,    0,      624,    1935}, "NVIDIA A100 datasheet, 80 GB PCIe"},
    {"a100 80gb",      108, {19.5,  19.5,  156,    312,    312,    0,      624,    2039}, "NVIDIA A100 datasheet, 80 GB SXM"},
    {"a100",           108, {19.5,  19.5,  156,    312,    312,    0,      624,    1555}, "NVIDIA A100 datasheet, 40 GB"},
    {"a10",            72,  {0,     31.2,  62.5,   125,    125,    0,      250,    600},  "NVIDIA A10 datasheet"},
    {"a10g",           80,  {0,     35,    35,     70,     70,     0,      140,    600},  "NVIDIA A10G datasheet"},
    {"a30",            56,  {10.3,  10.3,  82,     165,    165,    0,      330,    933},  "NVIDIA A30 datasheet"},
    {"a40",            84,  {0,     37.4,  74.8,   149.7,  149.7,  0,      299.3,  696},  "NVIDIA A40 datasheet"},
    {"l4",             58,  {0,     30.3,  60,     121,    121,    242.5,  242.5,  300},  "NVIDIA L4 datasheet"},
    {"l40",            142, {0,     90.5,  90.5,   181,    181,    362,    362,    864},  "NVIDIA L40 datasheet"},
    {"l40s",           142, {0,     91.6,  183,    362,    362,    733,    733,    864},  "NVIDIA L40S datasheet"},
    {"h100 pcie",      114, {51,    51,    378,    756,    756,    1513,   1513,   2000}, "NVIDIA H100 datasheet, PCIe"},
    {"h100 nvl",       132, {60,    60,    417,    835,    835,    1670,   1670,   3900}, "NVIDIA H100 datasheet, NVL"},
    {"h100",           132, {67,    67,    494.5,  989.5,  989.5,  1979,   1979,   3350}, "NVIDIA H100 datasheet, SXM"},
    {"h200 nvl",       132, {60,    60,    417,    835,    835,    1670,   1670,   4800}, "NVIDIA H200 datasheet, NVL"},
    {"h200 pcie",      132, {60,    60,    417,    835,    835,    1670,   1670,   4800}, "NVIDIA H200 datasheet, NVL"},
    {"h200",           132, {67,    67,    494.5,  989.5,  989.5,  1979,   1979,   4800}, "NVIDIA H200 datasheet, SXM"},
    {"gh200 144gb",    132, {67,    67,    494.5,  989.5,  989.5,  1979,   1979,   4900}, "NVIDIA GH200 datasheet, 144 GB"},
    {"gh200",          132, {67,    67,    494.5,  989.5,  989.5,  1979,   1979,   4000}, "NVIDIA GH200 datasheet, 96 GB"},
    {"h800 pcie",      114, {0.8,   51,    378,    756,    756,    1513,   1513,   2000}, "NVIDIA H800 datasheet, PCIe"},
    {"h800",           132, {1,     67,    494.5,  989.5,  989.5,  1979,   1979,   3350}, "NVIDIA H800 datasheet, SXM"},
    {"h20 144gb",      78,  {1,     44,    74,     148,    148,    296,    296,    4800}, "NVIDIA H20 specifications, 141 GB"},
    {"h20",            78,  {1,     44,    74,     148,    148,    296,    296,    4000}, "NVIDIA H20 specifications, 96 GB"},
    {"b200",           148, {37,    75,    1100,   2250,   2250,   4500,   4500,   7700}, "NVIDIA Blackwell datasheet, HGX B200"},
    {"gb200",          152, {40,    80,    1250,   2500,   2500,   5000,   5000,   8000}, "NVIDIA Blackwell datasheet, one GPU of GB200"},
    {"b300",           148, {1.2,   75,    1100,   2250,   2250,   4500,   153,    7700}, "NVIDIA Blackwell Ultra datasheet, HGX B300"},
    {"gb300",          152, {1.3,   80,    1250,   2500,   2500,   5000,   165,    8000}, "NVIDIA Blackwell Ultra datasheet, one GPU of GB300"},
    {"rtx a6000",      84,  {0,     38.7,  77.4,   154.8,  154.8,  0,      309.7,  768},  "NVIDIA GA102 whitepaper, RTX A6000"},
    {"rtx 6000 ada",   142, {0,     91.1,  182.1,  364.2,  364.2,  728.5,  728.5,  960},  "NVIDIA RTX 6000 Ada datasheet"},
    {"rtx 3090",       82,  {0,     35.6,  35.6,   71,     71,     0,      284,    936},  "NVIDIA GA102 whitepaper, RTX 3090"},
    {"rtx 4090",       128, {0,     82.6,  82.6,   165.2,  165.2,  330.3,  660.6,  1008}, "NVIDIA Ada whitepaper, RTX 4090"},
    {"rtx 5080",       84,  {0,     56.3,  56.3,   112.6,  112.6,  225.1,  450.2,  960},  "NVIDIA RTX Blackwell whitepaper, RTX 5080"},
    {"rtx 5090",       170, {0,     104.8, 104.8,  209.5,  209.5,  419,    838,    1792}, "NVIDIA RTX Blackwell whitepaper, RTX 5090"},
    {"mi210",          104, {45.3,  45.3,  0,      181,    181,    0,      181,    1638}, "AMD MI210 specifications"},
    {"mi250x",         110, {47.9,  47.9,  0,      191.5,  191.5,  0,      191.5,  1638}, "AMD MI250X specifications, one of its two devices"},
    {"mi250",          104, {45.3,  45.3,  0,      181,    181,    0,      181,    1638}, "AMD MI250 specifications, one of its two devices"},
    {"mi300a",         228, {122.6, 122.6, 490.3,  980.6,  980.6,  1961.2, 1961.2, 5300}, "AMD MI300A specifications"},
    {"mi300x",         304, {163.4, 163.4, 653.7,  1307.4, 1307.4, 2614.9, 2614.9, 5300}, "AMD MI300X specifications"},
    {"mi325x",         304, {163.4, 163.4, 653.7,  1307.4, 1307.4, 2614.9, 2614.9, 6000}, "AMD MI325X specifications"},
    {"mi350x",         256, {72.1,  144.2, 0,      2300,   2300,   4600,   4600,   8000}, "AMD MI350X specifications"},
    {"mi355x",         256, {78.6,  157.3, 0,      2500,   2500,   5000,   5000,   8000}, "AMD MI355X specifications"},
});
// clang-format on

/// In small letters, with a space on each side of each word. Not every name tells the memory's
/// size.
inline std::string words_of_device(device_info const& device) {
    constexpr std::int64_t least_of_80_gb = std::int64_t{70} << 30U;
    auto words = ' ' + to_lower(device.name.value_or("")) + ' ';
    std::replace_if(
        words.begin(), words.end(), [](char c) { return !is_letter(c) && !is_digit(c); }, ' ');
    constexpr std::int64_t least_of_144_gb = std::int64_t{120} << 30U;
    if (device.memory_bytes > least_of_144_gb || contains_any_of(words, {" 144g ", " 3e "})) {
        return words + "144gb ";
    }
    return device.memory_bytes > least_of_80_gb ? words + "80gb " : words;
}

inline bool has_all_words(std::string_view text, std::string_view wanted) {
    while (!wanted.empty()) {
        auto const word = wanted.substr(0, wanted.find(' '));
        if (!contains(text, ' ' + std::string{word} + ' ')) {
            return false;
        }
        wanted.remove_prefix(std::min(word.size() + 1, wanted.size()));
    }
    return true;
}

/// How much of the row's card the device is; 0 if its count of multiprocessors shows another card.
/// Drivers differ by a few on Blackwell. AMD divides a card into equal partitions under one name.
inline double share_of_card(device_info const& device, peak_row const& row) {
    constexpr std::int64_t most_partitions = 8;
    constexpr std::int64_t blackwell_margin = 12;
    auto const count = device.multiprocessors.value_or(row.multiprocessors);
    auto const margin = contains(row.source, "NVIDIA Blackwell") ? blackwell_margin : 0;
    if (count <= 0 ||
        (count >= row.multiprocessors - margin && count <= row.multiprocessors + margin)) {
        return 1;
    }
    bool const is_partition = row.words.starts_with("mi3") && row.multiprocessors % count == 0 &&
                              row.multiprocessors / count <= most_partitions;
    return is_partition ? static_cast<double>(count) / static_cast<double>(row.multiprocessors) : 0;
}

} // namespace detail

RUNLENS_INLINE device_peaks peaks_of(device_info const& device) {
    auto const words = detail::words_of_device(device);
    auto const* const row = std::ranges::find_if(detail::peak_table, [&](auto const& one) {
        return detail::has_all_words(words, one.words) && detail::share_of_card(device, one) > 0;
    });
    device_peaks peaks;
    if (row == detail::peak_table.end() ||
        detail::contains_any_of(words, {" mig ", " laptop ", " ti ", " super ", " d "})) {
        return peaks;
    }
    auto const share = detail::share_of_card(device, *row);
    for (std::size_t i = 0; i < row->figures.size(); ++i) {
        if (row->figures.at(i) > 0) {
            peaks.*detail::peak_fields.at(i) = row->figures.at(i) * share;
        }
    }
    peaks.source = row->source;
    if (share < 1) {
        peaks.bandwidth.reset(); // Partitions may share all of the memory.
        peaks.source += ", for a partition's compute units";
    }
    return peaks;
}

/// Where GeForce and other cards share a capability, the GeForce one stands for both: its matrix
/// units gain least. AMD's capabilities are numbered in another way.
RUNLENS_INLINE device_peaks detail::peaks_of_architecture(device_info const& device) {
    struct architecture {
        std::int64_t major;
        std::int64_t minor;
        char const* model;
    };
    constexpr auto architectures = std::to_array<architecture>({{7, 0, "V100"},
                                                                {7, 5, "T4"},
                                                                {8, 0, "A100"},
                                                                {8, 6, "RTX 3090"},
                                                                {8, 9, "RTX 4090"},
                                                                {9, 0, "H100"},
                                                                {10, 0, "B200"},
                                                                {12, 0, "RTX 5090"}});
    if (!device.compute_capability || contains(words_of_device(device), " amd ")) {
        return {};
    }
    for (auto const& [major, minor, model] : architectures) {
        if (device.compute_capability->front() == major &&
            device.compute_capability->back() == minor) {
            return peaks_of({.name = model});
        }
    }
    return {};
}

RUNLENS_INLINE bool detail::predates_matrix_units(device_info const& device) {
    constexpr int volta = 7;
    return device.compute_capability && device.compute_capability->front() < volta;
}

} // namespace runlens
