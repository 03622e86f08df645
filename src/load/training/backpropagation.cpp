#include "load/training/backpropagation.hpp"

#include <cmath>

namespace animac::locomotion {
namespace {

struct Strided {
  const float* first;
  std::size_t stride;
};

// Adds `count` rows, each times its gain, to `sum`.
void add_products(std::span<float> sum, Strided gains, Strided rows, std::size_t count) {
  for (std::size_t i = 0; i < count; i += 4) {
    const auto gain = [&](std::size_t n) { return n < count ? gains.first[n * gains.stride] : 0; };
    const auto row = [&](std::size_t n) {
      return rows.first + std::min(n, count - 1) * rows.stride;
    };
    add_rows(sum, {gain(i), gain(i + 1), gain(i + 2), gain(i + 3)},
             {row(i), row(i + 1), row(i + 2), row(i + 3)});
  }
}

}  // namespace

double Backpropagation::add_gradient(double phase, std::span<const float> inputs,
                                     std::span<const float> wanted, std::span<float> gradient) {
  const auto [offsets, shares] = network_.blend_at(phase);
  const float* points = network_.weights.data();
  weights_.assign(network_.point_size(), 0);
  slopes_.assign(network_.point_size(), 0);
  add_rows(weights_, shares,
           {points + offsets[0], points + offsets[1], points + offsets[2], points + offsets[3]});

  const std::size_t in = network_.widths.front(), out = network_.widths.back();
  const std::size_t count = inputs.size() / in;
  values_.front().assign(count * (in + 1), 1);
  for (std::size_t n = 0; n < count; ++n)
    std::copy_n(&inputs[n * in], in, &values_.front()[n * (in + 1)]);
  for (std::size_t layer = 0; layer < PhaseNetwork::layers; ++layer) run_forward(layer, count);

  double loss = 0;
  errors_.back().resize(count * out);
  for (std::size_t n = 0; n < count; ++n) {
    for (std::size_t i = 0; i < out; ++i) {
      const float error = values_.back()[n * (out + 1) + i] - wanted[n * out + i];
      errors_.back()[n * out + i] = error;
      loss += error * error / 2;
    }
  }
  for (std::size_t layer = PhaseNetwork::layers; layer-- > 0;) run_backward(layer, count);
  for (std::size_t point = 0; point < offsets.size(); ++point) {
    const float share = shares[point];
    float* sum = &gradient[offsets[point]];
    for (const float slope : slopes_) *sum++ += share * slope;
  }
  return loss;
}

void Backpropagation::run_forward(std::size_t layer, std::size_t count) {
  const std::size_t in = network_.widths[layer] + 1, out = network_.widths[layer + 1];
  const float* weights = &weights_[network_.layer_offset(layer)];
  std::vector<float>& values = values_[layer + 1];
  values.assign(count * (out + 1), 0);
  for (std::size_t n = 0; n < count; ++n) {
    add_products({&values[n * (out + 1)], out}, {&values_[layer][n * in], 1}, {weights, out}, in);
    values[n * (out + 1) + out] = 1;
  }
  if (layer + 1 == PhaseNetwork::layers) return;
  for (float& value : values) value = activate(value);
}

void Backpropagation::run_backward(std::size_t layer, std::size_t count) {
  const std::size_t in = network_.widths[layer], out = network_.widths[layer + 1];
  const std::size_t offset = network_.layer_offset(layer);
  const float* values = values_[layer].data();
  const float* errors = errors_[layer + 1].data();
  for (std::size_t i = 0; i <= in; ++i)
    add_products({&slopes_[offset + i * out], out}, {values + i, in + 1}, {errors, out}, count);
  if (layer == 0) return;

  transposed_.resize(in * out);
  for (std::size_t i = 0; i < in; ++i) {
    for (std::size_t j = 0; j < out; ++j) transposed_[j * in + i] = weights_[offset + i * out + j];
  }
  errors_[layer].assign(count * in, 0);
  for (std::size_t n = 0; n < count; ++n) {
    const std::span<float> earlier(&errors_[layer][n * in], in);
    add_products(earlier, {errors + n * out, 1}, {transposed_.data(), in}, out);
    for (std::size_t i = 0; i < in; ++i) earlier[i] *= activation_slope(values[n * (in + 1) + i]);
  }
}

void Adam::step(std::span<float> weights, std::span<float> gradient, double rate) {
  constexpr float mean_decay = 0.9F, square_decay = 0.995F;
  constexpr double weight_decay = 0.02;
  constexpr float tiny = 1e-12F;  // keeps the means from becoming denormal
  ++steps_;
  const auto stride = static_cast<float>(rate * std::sqrt(1 - std::pow(square_decay, steps_)) /
                                         (1 - std::pow(mean_decay, steps_)));
  const auto kept = static_cast<float>(1 - rate * weight_decay);
  float* __restrict const means = means_.data();
  float* __restrict const squares = squares_.data();
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const float slope = gradient[i] + tiny;
    means[i] = mean_decay * means[i] + (1 - mean_decay) * slope;
    squares[i] = square_decay * squares[i] + (1 - square_decay) * slope * slope;
    weights[i] = kept * weights[i] - stride * means[i] / (std::sqrt(squares[i]) + 1e-6F);
  }
  std::ranges::fill(gradient, 0.0F);
}

}  // namespace animac::locomotion
