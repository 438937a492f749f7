#include "support/checks.hpp"

#include <runlens/trace/idle_class.hpp>
#include <runlens/trace/interval.hpp>
#include <runlens/trace/kernel_type.hpp>
#include <runlens/trace/short_name.hpp>
#include <runlens/trace/symbol_table.hpp>

#include <bitset>
#include <range/v3/range/conversion.hpp>
#include <range/v3/view/filter.hpp>
#include <range/v3/view/iota.hpp>
#include <range/v3/view/take.hpp>
#include <range/v3/view/transform.hpp>

namespace {

using intervals = std::vector<runlens::interval>;
using coverage = std::bitset<64>;

intervals random_intervals(test::dice& dice) {
    intervals made(dice.below(8U));
    for (auto& span : made) {
        span.start = dice.below(50);
        span.end = span.start + dice.below(12);
    }
    return made;
}

coverage covered(intervals const& spans) {
    coverage bits;
    for (auto const span : spans) {
        for (auto time = span.start; time < span.end; ++time) {
            bits.set(static_cast<std::size_t>(time));
        }
    }
    return bits;
}

/// Walks the time line one unit at a time.
intervals gaps_by_brute_force(intervals const& spans) {
    intervals found;
    std::optional<runlens::nanoseconds> previous;
    for (runlens::nanoseconds time = 0; time < 64; ++time) {
        if (std::none_of(spans.begin(), spans.end(),
                         [&](auto s) { return s.start <= time && time <= s.end; })) {
            continue;
        }
        if (previous && !covered(spans)[static_cast<std::size_t>(*previous)]) {
            found.push_back({*previous, time});
        }
        previous = time;
    }
    return found;
}

} // namespace

TEST_CASE("the interval algebra agrees with brute force") {
    test::dice dice{2};
    for (int round = 0; round < 2000; ++round) {
        auto const left = random_intervals(dice);
        auto const right = random_intervals(dice);
        auto const merged = left | runlens::merge_intervals;

        REQUIRE(covered(merged) == covered(left));
        REQUIRE(std::adjacent_find(merged.begin(), merged.end(), [](auto a, auto b) {
                    return a.end >= b.start;
                }) == merged.end());
        REQUIRE(runlens::union_length(left) == covered(left).count());
        REQUIRE(covered(runlens::intersection(left, right)) == (covered(left) & covered(right)));
        REQUIRE(runlens::gaps(left) == gaps_by_brute_force(left));
    }
}

TEST_CASE("intervals merge from any range of any shape") {
    struct timed {
        int start;
        int duration;
    };
    CHECK((std::vector<timed>{{0, 10}, {1, 1}, {5, 1}, {10, 2}} | runlens::merge_intervals) ==
          intervals{{0, 12}});
    std::vector<std::pair<int, int>> const pairs{{7, 9}, {5, 2}, {1, 3}, {20, 30}};
    auto early = pairs | ranges::views::filter([](auto pair) { return pair.first < 10; });
    CHECK((early | runlens::merge_intervals) == intervals{{1, 3}, {7, 9}});
}

TEST_CASE("sorted intervals merge lazily, even those of an endless range") {
    namespace views = ranges::views;
    auto const threes = [](std::int64_t i) {
        return runlens::interval{i * 10, i * 10 + (i % 3 == 2 ? 5 : 10)};
    };
    intervals first;
    for (auto const span : views::iota(std::int64_t{0}) | views::transform(threes) |
                               runlens::merge_sorted_intervals | views::take(2)) {
        first.push_back(span);
    }
    CHECK(first == intervals{{0, 25}, {30, 55}});
}

TEST_CASE("the lazy merge refuses to lose an interval that is out of order") {
    intervals const unsorted{{50, 60}, {0, 10}};
    CHECK_THROWS_AS(static_cast<void>(runlens::merge_sorted_intervals(unsorted).begin()),
                    runlens::error);
}

TEST_CASE("microseconds are read exactly") {
    using runlens::parse_microseconds;
    CHECK(parse_microseconds("1700000000000000.137") == 1700000000000000137);
    CHECK(parse_microseconds("12") == 12'000);
    CHECK(parse_microseconds("0.5") == 500);
    CHECK(parse_microseconds("-1.25") == -1250);
    CHECK(parse_microseconds("840.07675") == 840'077);
    CHECK(parse_microseconds("0.0004999") == 0);
    CHECK(parse_microseconds("0.9995") == 1000);
    CHECK(parse_microseconds("1.7E+15") == 1700000000000000000);
    CHECK(parse_microseconds("15e-4") == 2);
    CHECK(parse_microseconds("1e-300") == 0);
    for (char const* bad : {"", "-", ".", "1e", "1x", "nan", "1.2.3", "1e300", "9999999999999999",
                            "18446744073709551.615"}) {
        CHECK_FALSE(parse_microseconds(bad));
    }

    test::dice dice{3};
    for (int round = 0; round < 5000; ++round) {
        auto const time = dice.below(runlens::greatest_time) >> dice.below(62);
        auto const text =
            std::to_string(time / 1000) + "." + std::to_string(1000 + time % 1000).substr(1);
        REQUIRE(parse_microseconds(text) == time);
        REQUIRE(parse_microseconds(std::to_string(time) + "e-3") == time);
    }
}

TEST_CASE("kernels are typed by name") {
    using runlens::classify_kernel, runlens::kernel_type;
    for (char const* name :
         {"ncclDevKernel_Generic(x)", "mscclKernel_Sum_half_LL", "rccl_main", "hccl::allreduce",
          "hcom_allReduce__1", "void ncclKernel<1>()", "void multimem_all_reduce_kernel<bf16>()",
          "one_shot_all_reduce", "two_shot_all_reduce", "vllm::cross_device_reduce_1stage",
          "void deep_ep::intranode::dispatch<8>()", "dpsk::ep::internode_ll::combine",
          "ncclMemcpy"}) {
        CHECK_MESSAGE(classify_kernel(name) == kernel_type::communication, name);
    }
    for (char const* name :
         {"hipblasLtGemm_kernel", "moe_dispatch<padmask>", "SyncGemm",
          "deep_ep::layout::get_dispatch_layout", "memcpy128", "Conv_MemSet", ""}) {
        CHECK_MESSAGE(classify_kernel(name) == kernel_type::computation, name);
    }
    CHECK(classify_kernel("hipMemcpyAsync") == kernel_type::memory);
    CHECK(classify_kernel("my_ring_Memset", {{"my_ring"}}) == kernel_type::communication);
    CHECK(classify_kernel("gemm", {{""}}) == kernel_type::computation);

    CHECK(runlens::copy_kind("Memset (Device)") == "Memset");
    CHECK(runlens::copy_kind("Memcpy DtoH (Device -> Pinned)") == "Memcpy DtoH");
    CHECK(runlens::copy_kind("dma_request") == "Memcpy Unknown");
}

TEST_CASE("a gap divides into the idle classes") {
    using runlens::idle_split, runlens::split_gap;
    CHECK(split_gap({0, 100'000}, 90'000) == idle_split{90'000, 10'000, 0});
    CHECK(split_gap({0, 100'000}, 70'000) == idle_split{70'000, 0, 30'000});
    CHECK(split_gap({0, 100'000}, 200'000) == idle_split{100'000, 0, 0});
    CHECK(split_gap({10, 30'009}, -5) == idle_split{0, 29'999, 0});
    CHECK(split_gap({0, 100}, std::nullopt, 50) == idle_split{0, 0, 100});
}

TEST_CASE("names are shortened") {
    for (auto const& [name, expected] : std::vector<std::pair<std::string, std::string>>{
             {"void at::native::foo<4, bar<float>>(int, float*)", "at::native::foo"},
             {"void at::native::(anonymous namespace)::cat<float>(int)", "at::native::cat"},
             {"void (anonymous namespace)::softmax<float, (Mode)1>(float*)", "softmax"},
             {"(anonymous namespace)::f(int)", "f"},
             {"std::enable_if<!(false), void>::type internal::gemvx::kernel<int>(P<int>)",
              "internal::gemvx::kernel"},
             {"std::enable_if<(1)>(2), void>::type (anonymous namespace)::k<int>()", "k"},
             {"auto f<int>(int) -> decltype(a->b)", "f"},
             {"decltype (a->b) g<T>(T)", "g"},
             {"void k<a->b>(int)", "k"},
             {"void Functor<int>::operator()(int) const", "Functor::operator()"},
             {"bool ns::operator< <int>(A, A)", "ns::operator<"},
             {"bool ns::operator<(A, A)", "ns::operator<"},
             {"A* A::operator->()", "A::operator->"},
             {"void k<&A::operator> >(int)", "k"},
             {"void* operator new(unsigned long)", "operator new"},
             {"void k<f(int)::{lambda(float)#1}>(int)", "k"},
             {"f(int)::{lambda()#3}::operator()() const::{lambda(int)#1}::operator()(int) const",
              "f::{lambda#3}::operator()::{lambda#1}::operator()"},
             {"float *f(int)", "f"},
             {"void f<int> (int) [clone .kd]", "f"},
             {"void cut<4, bar<flo", "cut"},
             {"void cut(int, fl", "cut"},
             {"void plain", "plain"},
             {"_ZN2at6native12_GLOBAL__N_13fooIDF16bEEvPT_", "at::native::foo"},
             {"_Z6kernelPfi", "kernel"},
             {"_ZL4gemmv", "gemm"},
             {"hcom_allReduce__586_0_1", "hcom_allReduce"},
             {"", "(unnamed)"},
         }) {
        CHECK(runlens::short_name(name) == expected);
    }
    for (std::string const name :
         {"Memcpy HtoD (Pageable -> Device)", "Memset (Device)", "ampere_sgemm_128x64_nn",
          "<backward op>", "## forward ##", "autograd::engine::evaluate_function: AddBackward0",
          "enumerate(DataLoader)#_Iter.__next__", "module.py(15): forward", "a > b)", "(", "<>",
          "_Z99short", " "}) {
        CHECK(runlens::short_name(name) == name);
    }
    test::strings const names{"void a<1>()", "b"};
    CHECK((names | runlens::shorten_names | ranges::to<std::vector>()) == test::strings{"a", "b"});
}

TEST_CASE("no name shortens to nothing") {
    test::dice dice{4};
    test::strings const pieces{
        "<",        ">",       "(",     ")",   " ", "::", "->",
        "operator", "f",       "void ", "_ZN", "3", "#1", "(anonymous namespace)::",
        "decltype", " const::"};
    for (int round = 0; round < 5000; ++round) {
        std::string name;
        for (int count = dice.below(8); count > 0; --count) {
            name += dice.pick(pieces);
        }
        REQUIRE_MESSAGE(!runlens::short_name(name).empty(), name);
    }
}

TEST_CASE("symbols are interned, and a copy stands alone") {
    auto original = std::make_unique<runlens::symbol_table>();
    auto const id = original->intern("gemm");
    auto const text = (*original)[id];
    for (int i = 0; i < 5000; ++i) {
        original->intern(std::to_string(i));
    }
    CHECK(text == "gemm");
    CHECK(original->intern("gemm") == id);
    CHECK(original->intern("") == 0);
    CHECK_FALSE(original->find("absent"));

    auto const copy = *original;
    original.reset();
    CHECK(copy[id] == "gemm");
    CHECK(copy.find("gemm") == id);
    CHECK(copy.size() == 5002);
}
