// Any plain struct becomes JSON, a text table or CSV, with no macro and no registration.

#include <runlens/format/csv.hpp>
#include <runlens/format/json.hpp>
#include <runlens/format/text_table.hpp>

#include <iostream>
#include <optional>
#include <string>
#include <vector>

enum class precision { fp32, bf16 };

struct scores {
    double loss = 0;
    std::optional<double> accuracy;
};

struct trial {
    std::string name;
    precision dtype = precision::fp32;
    scores validation;
};

int main() {
    std::vector<trial> const trials{{"baseline", precision::fp32, {0.42, 0.871}},
                                    {"mixed", precision::bf16, {0.4, std::nullopt}}};
    auto const table = runlens::to_table(trials);
    std::cout << runlens::to_json(trials.front()) << "\n\n"
              << table << '\n'
              << runlens::to_csv(table);
}
