// A feed-forward network of dense layers. With classes, a softmax follows the last.
import type { ModelOf } from '../../../protocol/models.js';
import type { Path } from '../compiler/mind-error.js';
import { checkLength, likeliest, type Model, normalise } from './model.js';

/** Below this power, e to it is lost beside 1. */
const MIN_POWER = -40;
/** These two keep the relative error of `exponential` under 1e-13. */
const HALVINGS = 7;
const TERMS = 12;

const ACTIVATIONS = {
  linear: (sum: number): number => sum,
  relu: (sum: number): number => Math.max(0, sum),
  sigmoid,
  tanh: (sum: number): number => 2 * sigmoid(2 * sum) - 1,
};

export function network({ inputs, classes, layers }: ModelOf<'network'>, path: Path): Model {
  const scaled = new Float64Array(inputs.length);
  const dense = layers.map(({ activation, weights, biases }, index) => {
    const at = [...path, 'layers', index];
    const width = index === 0 ? inputs.length : layers[index - 1].weights.length;
    const each = `a weight for each ${index === 0 ? 'input' : 'unit of the layer before'}`;
    for (const [unit, row] of weights.entries()) checkLength(row, width, each, [...at, 'weights', unit]);
    checkLength(biases, weights.length, 'a bias for each row of weights', [...at, 'biases']);
    if (index === layers.length - 1)
      checkLength(weights, classes?.length ?? 1, `a row for each ${classes ? 'class' : 'output'}`, [...at, 'weights']);
    return {
      activate: ACTIVATIONS[activation],
      weights: Float64Array.from(weights.flat()),
      biases: Float64Array.from(biases),
      outputs: new Float64Array(biases.length),
    };
  });
  return {
    classes,
    steps: dense.reduce((sum, { weights }) => sum + weights.length, 0),
    evaluate(given) {
      for (let index = 0; index < scaled.length; index++) scaled[index] = scaleInput(given[index], inputs[index].range);
      let values = scaled;
      for (const { activate, weights, biases, outputs } of dense) {
        for (let unit = 0, weight = 0; unit < outputs.length; unit++) {
          let sum = biases[unit];
          for (let index = 0; index < values.length; index++) sum += weights[weight++] * values[index];
          outputs[unit] = activate(sum);
        }
        values = outputs;
      }
      return classes ? softmax(values) : values;
    },
  };
}

/** From -1 to 1. A value beyond the range counts as its end, so the distance to nobody does not swamp the rest. */
export function scaleInput(value: number, range: readonly [number, number]): number {
  return value >= range[1] ? 1 : value > range[0] ? (2 * (value - range[0])) / (range[1] - range[0]) - 1 : -1;
}

function softmax(values: Float64Array): Float64Array {
  const most = values[likeliest(values)];
  for (let index = 0; index < values.length; index++) values[index] = exponential(values[index] - most);
  return normalise(values);
}

function sigmoid(sum: number): number {
  const small = exponential(-Math.abs(sum));
  return (sum < 0 ? small : 1) / (1 + small);
}

/** Of a power of 0 or less, by Taylor's series and squaring. `Math.exp` may differ between engines. */
function exponential(power: number): number {
  if (power < MIN_POWER) return 0;
  const small = power / (1 << HALVINGS);
  let result = 1;
  for (let term = TERMS; term > 0; term--) result = 1 + (result * small) / term;
  for (let round = 0; round < HALVINGS; round++) result *= result;
  return result;
}
