#pragma once

// What one training step of a small transformer does in one pipeline stage, as a list of
// instructions.

#include "process_groups.hpp"
#include "simulator.hpp"

#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace simulator {

inline constexpr std::int64_t us = 1000;

enum class action {
    begin_step,       ///< Draws the pace of the step.
    enter,            ///< Opens a host range.
    leave,            ///< Closes the innermost one.
    host_work,        ///< Passes time on the host.
    load_data,        ///< The same, in the data loader.
    kernel,           ///< Launches a kernel on the compute stream.
    copy,             ///< Launches a copy on the compute stream.
    collective,       ///< Launches a collective, a send or a receive on the communication stream.
    join_collectives, ///< Makes the compute stream wait for the communication stream.
    synchronize,      ///< Blocks the host until the compute stream is empty.
    switch_thread,    ///< Hands over between the main and the autograd thread.
};

struct instruction {
    action what;
    std::string name{};
    std::int64_t duration = 0;
    std::string_view category{};
    std::string_view shapes{};
    std::int64_t bytes = 0;
    group_kind group = group_kind::data;
    std::string_view collective{}; ///< As PyTorch names it.
    int peer_stage = 0;            ///< How many stages on the other end of a send or a receive is.
};

struct operation {
    std::string_view name;
    std::string_view backward_name;
    std::string_view kernel;
    std::string_view shapes;
    std::int64_t duration;
};

inline constexpr std::string_view elementwise_add =
    "void at::native::vectorized_elementwise_kernel<4, at::native::CUDAFunctor_add<c10::BFloat16>, "
    "std::array<char*, 3ul> >(int, at::native::CUDAFunctor_add<c10::BFloat16>, std::array<char*, "
    "3ul>)";

inline std::vector<operation> layer_operations() {
    return {
        {"aten::layer_norm", "NativeLayerNormBackward0",
         "void at::native::(anonymous namespace)::vectorized_layer_norm_kernel<c10::BFloat16, "
         "float>(int, float, c10::BFloat16 const*, float*, float*, c10::BFloat16*)",
         "[[8, 1024, 2048], [], [2048], [2048]]", 48 * us},
        {"aten::addmm", "AddmmBackward0", "ampere_bf16_s16816gemm_bf16_128x256_ldg8_f2f_tn",
         "[[6144], [8192, 2048], [2048, 6144]]", 310 * us},
        {"aten::_flash_attention_forward", "FlashAttentionBackward0",
         "void pytorch_flash::flash_kernel<Flash_traits<128, 128, 64, 4>, true>(Flash_params)",
         "[[8, 1024, 16, 128], [8, 1024, 16, 128], [8, 1024, 16, 128]]", 220 * us},
        {"aten::mm", "MmBackward0",
         "void cutlass::Kernel2<cutlass_80_tensorop_bf16_s16816gemm_256x128_64x3_nn_align8>("
         "cutlass_80_tensorop_bf16_s16816gemm_256x128_64x3_nn_align8::Params)",
         "[[8192, 2048], [2048, 8192]]", 420 * us},
        {"aten::add", "AddBackward0", elementwise_add, "[[8, 1024, 2048], [8, 1024, 2048], []]",
         36 * us},
    };
}

struct collective_names {
    std::string_view range;
    std::string_view argument;
    std::string_view kernel;
};

inline constexpr collective_names all_reduce{"nccl:all_reduce", "allreduce",
                                             "AllReduce_Sum_bf16_RING_LL"};
inline constexpr collective_names all_gather{"nccl:_all_gather_base", "_allgather_base",
                                             "AllGather_RING_LL"};
inline constexpr collective_names reduce_scatter{
    "nccl:_reduce_scatter_base", "_reduce_scatter_base", "ReduceScatter_Sum_bf16_RING_LL"};
inline constexpr collective_names send{"nccl:send", "send", "SendRecv"};
inline constexpr collective_names receive{"nccl:recv", "recv", "SendRecv"};

class step_program {
public:
    step_program(job_spec const& spec, int stage) : spec_{spec}, stage_{stage} {
        int const micro_batches = spec.pp > 1 ? spec.micro_batches : 1;
        load_batch();
        for (int i = 0; i < micro_batches; ++i) {
            pass_along(receive, -1);
            forward();
            pass_along(send, +1);
        }
        for (int i = 0; i < micro_batches; ++i) {
            pass_along(receive, +1);
            backward(i + 1 == micro_batches);
            pass_along(send, -1);
        }
        if (spec.pp > 1) { // The gradients' norm, at which the first stage is last by design.
            communicate(all_reduce, 20 * us, 4, group_kind::world);
            add({.what = action::join_collectives});
        }
        optimize();
        read_scalar();
    }

    [[nodiscard]] std::vector<instruction> const& instructions() const { return list_; }

private:
    void add(instruction next) { list_.push_back(std::move(next)); }

    template <class Body>
    void range(std::string_view category, std::string name, Body body,
               std::string_view shapes = {}) {
        bool const recorded = spec_.python_frames || category != "python_function";
        if (recorded) {
            add({.what = action::enter,
                 .name = std::move(name),
                 .duration = 1 * us,
                 .category = category,
                 .shapes = shapes});
        }
        body();
        if (recorded) {
            add({.what = action::leave});
        }
    }

    void work(std::int64_t duration) { add({.what = action::host_work, .duration = duration}); }

    void launch(std::string_view op, std::string_view kernel, std::int64_t duration,
                std::string_view shapes) {
        if (kernel.find("flash_kernel") != std::string_view::npos) {
            duration += std::llround(static_cast<double>(duration) * spec_.slower_attention);
        }
        auto const body = [&] {
            work(9 * us);
            add({.what = action::kernel, .name = std::string{kernel}, .duration = duration});
            work(2 * us);
        };
        range("cpu_op", std::string{op}, body, shapes);
    }

    void load_batch() {
        range("user_annotation", "enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__",
              [&] {
                  add({.what = action::load_data, .duration = (180 + spec_.loader_stall_us) * us});
              });
        range("cpu_op", "aten::copy_", [&] {
            work(8 * us);
            add({.what = action::copy,
                 .name = spec_.pageable_copy_us > 0 ? "Memcpy HtoD (Pageable -> Device)"
                                                    : "Memcpy HtoD (Pinned -> Device)",
                 .duration = (spec_.pageable_copy_us > 0 ? spec_.pageable_copy_us : 170) * us,
                 .bytes = 4 << 20});
        });
    }

    void forward() {
        for (int i = 0; i < spec_.tiny_kernels; ++i) {
            launch("aten::add", elementwise_add, 2 * us, "[[8], [8], []]");
        }
        for (int layer = 0; layer < spec_.layers; ++layer) {
            if (spec_.blocking_item_us > 0) {
                read_scalar();
                work(spec_.blocking_item_us * us);
            }
            range("python_function", "nn.Module: Block_" + std::to_string(layer), [&] {
                gather_weights();
                for (auto const& op : layer_operations()) {
                    launch(op.name, op.kernel, op.duration, op.shapes);
                }
                if (spec_.tp > 1) {
                    communicate(all_reduce, 120 * us, 32 << 20, group_kind::tensor);
                    add({.what = action::join_collectives});
                }
            });
        }
    }

    void backward(bool reduces_gradients) {
        auto const operations = layer_operations();
        add({.what = action::switch_thread});
        for (int layer = spec_.layers - 1; layer >= 0; --layer) {
            gather_weights();
            for (auto op = operations.rbegin(); op != operations.rend(); ++op) {
                range("cpu_op",
                      "autograd::engine::evaluate_function: " + std::string{op->backward_name},
                      [&] { launch(op->backward_name, op->kernel, 2 * op->duration, op->shapes); });
            }
            if (has_replicas() && spec_.sharded) {
                reduce_gradients(reduce_scatter, 550 * us, 100 << 20);
            } else if (has_replicas() && reduces_gradients && layer % 2 == 0) {
                reduce_gradients(all_reduce, 2200 * us, 200 << 20);
            }
        }
        add({.what = action::switch_thread});
        add({.what = action::join_collectives});
    }

    /// From the hook that runs once a gradient is ready, as in PyTorch.
    void reduce_gradients(collective_names const& names, std::int64_t transfer,
                          std::int64_t bytes) {
        add({.what = action::enter,
             .name = "autograd::engine::evaluate_function: torch::autograd::AccumulateGrad",
             .category = "cpu_op"});
        communicate(names, transfer, bytes, group_kind::data);
        add({.what = action::leave});
    }

    [[nodiscard]] bool has_replicas() const { return ranks_per_stage(spec_) > spec_.tp; }

    void communicate(collective_names const& names, std::int64_t transfer, std::int64_t bytes,
                     group_kind group, int peer_stage = 0) {
        range("user_annotation", std::string{names.range}, [&] {
            work(25 * us);
            add({.what = action::collective,
                 .name = "ncclDevKernel_" + std::string{names.kernel} +
                         "(ncclDevKernelArgsStorage<4096ul>)",
                 .duration = transfer,
                 .bytes = bytes,
                 .group = group,
                 .collective = names.argument,
                 .peer_stage = peer_stage});
        });
    }

    void gather_weights() {
        if (has_replicas() && spec_.sharded) {
            communicate(all_gather, 550 * us, 100 << 20, group_kind::data);
            add({.what = action::join_collectives});
        }
    }

    /// Sends to, or receives from, the neighbouring stage, if there is one.
    void pass_along(collective_names const& names, int peer_stage) {
        if (stage_ + peer_stage >= 0 && stage_ + peer_stage < spec_.pp) {
            communicate(names, 150 * us, 32 << 20, group_kind::pipeline, peer_stage);
            add({.what = action::join_collectives});
        }
    }

    void optimize() {
        range("user_annotation", "Optimizer.step#AdamW.step", [&] {
            launch("aten::_fused_adamw_",
                   "void at::native::(anonymous namespace)::multi_tensor_apply_kernel<"
                   "FusedOptimizerTensorListMetadata<4>, FusedAdamMathFunctor<float, 4> >(int, "
                   "float*)",
                   130 * us * spec_.layers, "[[], [], [], []]");
        });
    }

    /// `loss.item()`
    void read_scalar() {
        range("cpu_op", "aten::item", [&] {
            add({.what = action::copy,
                 .name = "Memcpy DtoH (Device -> Pinned)",
                 .duration = 2 * us,
                 .bytes = 4});
            add({.what = action::synchronize});
        });
    }

    job_spec spec_;
    int stage_;
    std::vector<instruction> list_;
};

} // namespace simulator
