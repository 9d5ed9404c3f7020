import type { Analysis } from '../../workspace/analysis';
import type { Step } from '../../workspace/files/memo';

/** Values that `load` brings in from outside the memoised steps. A step that reads one depends on it. */
export class Loaded<Value> {
  private readonly inputs = new WeakMap<Analysis, Input<Value>>();

  get(analysis: Analysis, key: string): Value | undefined {
    return this.inputOf(analysis).step(key);
  }

  /** Never call it from within a step. */
  set(analysis: Analysis, key: string, value: Value | undefined): void {
    const { values, step } = this.inputOf(analysis);
    if (values.get(key) === value) return;
    values.set(key, value);
    if (step.isCurrent(key)) step.forget(key);
  }

  private inputOf(analysis: Analysis): Input<Value> {
    const known = this.inputs.get(analysis);
    if (known) return known;
    const values = new Map<string, Value | undefined>();
    const input = { values, step: analysis.host.memo((key: string) => values.get(key)) };
    this.inputs.set(analysis, input);
    return input;
  }
}

interface Input<Value> {
  readonly values: Map<string, Value | undefined>;
  readonly step: Step<string, Value | undefined>;
}
