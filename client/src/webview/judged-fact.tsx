import type { ContractJudgment } from '../../../shared/src/protocol';

/** What sets a judged fact apart from one that is declared or derived. */
export function JudgedMark({ fact }: { readonly fact: ContractJudgment }) {
  return (
    <span class="judged" title="A judging model's answer, with its probability. It proves nothing.">
      judged {fact.probability.toFixed(2)}
    </span>
  );
}
