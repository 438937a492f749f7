// A real, small trainer that uses runlens from the inside: train [CONFIG] [KEY=VALUE]... | --help
//
// The program teaches a two-layer network to tell two spirals apart. `runlens report out` explains
// the folder that it leaves, and `runlens diff` what another setting changed.

#include <runlens/config/arguments.hpp>
#include <runlens/config/save.hpp>
#include <runlens/logging/metric_log.hpp>
#include <runlens/logging/scope_log.hpp>
#include <runlens/run/describe_run.hpp>

#include <array>
#include <chrono>
#include <cmath>
#include <iostream>
#include <numbers>
#include <random>
#include <thread>
#include <variant>
#include <vector>

struct sgd {
    double lr = 0.5;
};

struct adam {
    double lr = 0.02;
    std::array<double, 2> betas{0.9, 0.999};
};

struct training {
    std::filesystem::path out = "out";
    std::uint32_t seed = 1;
    int steps = 200;
    std::size_t batch_size = 64;
    std::size_t hidden = 32;
    std::variant<sgd, adam> optim = adam{};
    std::chrono::microseconds loader_delay{0}; // Stands in for a slow disk.
};

struct example {
    std::array<double, 2> point;
    double label;
};

struct scores {
    double loss = 0;
    double accuracy = 0;
};

/// A hidden unit's two input weights, its bias and its output weight; or their gradients.
using unit = std::array<double, 4>;
using network = std::vector<unit>;

std::vector<example> load_batch(training const& settings, std::mt19937& random) {
    std::this_thread::sleep_for(settings.loader_delay);
    std::uniform_real_distribution<double> along{0.1, 1};
    std::vector<example> batch(settings.batch_size);
    for (auto& [point, label] : batch) {
        label = static_cast<double>(random() % 2);
        double const radius = along(random);
        double const angle = std::numbers::pi * (2 * radius + label);
        point = {2 * radius * std::cos(angle), 2 * radius * std::sin(angle)};
    }
    return batch;
}

double activation(unit const& weights, example const& input) {
    return std::tanh(weights[0] * input.point[0] + weights[1] * input.point[1] + weights[2]);
}

/// For each example, the chance that its label is 1.
std::vector<double> forward(network const& model, std::vector<example> const& batch) {
    std::vector<double> chances;
    for (auto const& input : batch) {
        double logit = 0;
        for (auto const& weights : model) {
            logit += weights[3] * activation(weights, input);
        }
        chances.push_back(1 / (1 + std::exp(-logit)));
    }
    return chances;
}

scores score(std::vector<example> const& batch, std::vector<double> const& chances) {
    scores mean;
    auto const count = static_cast<double>(batch.size());
    for (std::size_t i = 0; i < batch.size(); ++i) {
        double const of_label = batch[i].label == 1 ? chances[i] : 1 - chances[i];
        mean.loss -= std::log(of_label) / count;
        mean.accuracy += of_label > 0.5 ? 1 / count : 0;
    }
    return mean;
}

network backward(network const& model, std::vector<example> const& batch,
                 std::vector<double> const& chances) {
    network gradients(model.size());
    for (std::size_t i = 0; i < batch.size(); ++i) {
        double const error = (chances[i] - batch[i].label) / static_cast<double>(batch.size());
        for (std::size_t u = 0; u < model.size(); ++u) {
            double const output = activation(model[u], batch[i]);
            double const inner = error * model[u][3] * (1 - output * output);
            gradients[u][0] += inner * batch[i].point[0];
            gradients[u][1] += inner * batch[i].point[1];
            gradients[u][2] += inner;
            gradients[u][3] += error * output;
        }
    }
    return gradients;
}

/// Adam's running means of a gradient and of its square.
struct moments {
    double first = 0;
    double second = 0;
};

double change_by(sgd const& optim, double gradient, moments& /*unused*/, int /*step*/) {
    return optim.lr * gradient;
}

double change_by(adam const& optim, double gradient, moments& mean, int step) {
    auto const [beta1, beta2] = optim.betas;
    mean = {std::lerp(gradient, mean.first, beta1),
            std::lerp(gradient * gradient, mean.second, beta2)};
    return optim.lr * mean.first / (1 - std::pow(beta1, step)) /
           (std::sqrt(mean.second / (1 - std::pow(beta2, step))) + 1e-8);
}

/// Runs `work` as a scope of the trace.
auto timed(runlens::scope_log& trace, std::string_view name, auto work) {
    auto const scope = trace.scope(name);
    return work();
}

scores train(training const& settings, runlens::metric_log& metrics, runlens::scope_log& trace) {
    std::mt19937 random{settings.seed};
    std::normal_distribution<double> normal;
    network model(settings.hidden);
    for (auto& weights : model) {
        weights = {2 * normal(random), 2 * normal(random), normal(random), 0};
    }
    std::vector<std::array<moments, 4>> means(model.size());
    scores latest;
    for (int step = 1; step <= settings.steps; ++step) {
        auto const whole_step = trace.step(step);
        auto const batch = timed(trace, "load_batch", [&] { return load_batch(settings, random); });
        auto const chances = timed(trace, "forward", [&] { return forward(model, batch); });
        auto const slope =
            timed(trace, "backward", [&] { return backward(model, batch, chances); });
        auto const update = [&](auto const& optim) {
            for (std::size_t u = 0; u < model.size(); ++u) {
                for (std::size_t w = 0; w < model[u].size(); ++w) {
                    model[u][w] -= change_by(optim, slope[u][w], means[u][w], step);
                }
            }
        };
        timed(trace, "optimizer", [&] { std::visit(update, settings.optim); });
        latest = score(batch, chances);
        metrics.add(step, latest);
    }
    return latest;
}

int main(int argc, char** argv) {
    auto const warn = [](std::vector<runlens::diagnostic> const& diagnostics) {
        for (auto const& found : diagnostics) {
            std::cerr << "warning: " << to_string(found) << '\n';
        }
    };
    try {
        auto const [settings, help, diagnostics] = runlens::parse_arguments<training>(argc, argv);
        if (!help.empty()) {
            std::cout << help;
            return 0;
        }
        warn(diagnostics);
        runlens::save(settings.out / "description.json",
                      runlens::describe_run(argc, argv, settings, {.random_seed = settings.seed}));
        runlens::metric_log metrics{settings.out};
        runlens::scope_log trace{settings.out};
        std::cout << runlens::to_json(train(settings, metrics, trace),
                                      {.indent = 0, .non_finite_as_null = true})
                  << '\n';
        metrics.flush();
        trace.flush();
        warn(metrics.diagnostics());
        warn(trace.diagnostics());
    } catch (std::exception const& failure) {
        std::cerr << failure.what() << '\n';
        return 2;
    }
}
