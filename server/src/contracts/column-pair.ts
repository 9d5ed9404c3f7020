import type { Provenance, SummaryColumn } from '../facts/facts';
import { columnFinder } from '../facts/names';
import type { Side } from './change';
import { termsIn, UNKNOWN, type Term } from './term';

/** A column that both sides have. */
export interface Pair {
  readonly name: string;
  readonly before: View;
  readonly after: View;
  readonly redefined: boolean;
}

/** A column on one side. */
interface View {
  /** By the SQL alone, and with the model's YAML. */
  readonly own: SummaryColumn;
  readonly all: SummaryColumn;
  readonly definition: Term | undefined;
  readonly provenance: Provenance;
  readonly hazy: boolean;
}

export function viewOf({ contract, hazy }: Side): (name: string) => View | undefined {
  const [own, all] = [columnFinder(contract.own.columns), columnFinder(contract.summary.columns)];
  return (name) => {
    const column = all(name);
    if (!column) return undefined;
    const definition = contract.definitions.get(name.toLowerCase());
    const { provenance } = column.lineage;
    return {
      own: own(name) ?? column,
      all: column,
      definition,
      provenance: provenance === 'from_source' ? 'carried' : provenance,
      hazy: hazy || (!!definition && termsIn(definition).includes(UNKNOWN)),
    };
  };
}
